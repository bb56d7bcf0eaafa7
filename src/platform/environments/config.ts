import { z } from 'zod';
import { HOST_PATTERN_HELP, hostPattern, isHostPattern } from '../../base/hosts.ts';
import { displayName } from '../../base/wire.ts';
import { HARNESS_NAMES } from '../harnesses/index.ts';
import { imageSchema } from '../images/reference.ts';
import { toolCallCap } from '../ledger/pricing.ts';
import { variableName } from '../secrets/secrets.ts';
import { agentSetupSchema } from './agent-setup.ts';
import { mcpServerSchema, toolsSchema } from './mcp-servers.ts';
import { processText, variableValue } from './process-text.ts';
import { mirrorsSchema, registriesSchema } from './registries.ts';
import { repositorySchema } from './repositories.ts';
import { FIXED_VARIABLES } from './runtimes.ts';
import { toolchainsSchema } from './toolchains/wanted.ts';

export const commandSchema = z
  .array(processText, {
    error: ({ input }) =>
      input === undefined ? undefined : 'must be a list of words, such as ["node", "agent.mjs"].',
  })
  .min(1)
  .max(1000);

const freeVariable = variableName.refine(
  (name) => !Object.hasOwn(FIXED_VARIABLES, name),
  'is set by Tollgate, so that the sandbox can reach the proxy. Remove it.',
);

const rules = z
  .array(
    z
      .string()
      .regex(
        /^[\w*-]+(\(\P{Cc}+\))?$/u,
        'must be a rule such as "Bash", "Bash(git log:*)" or "mcp__composio__*".',
      ),
  )
  .max(500);

export const allowedHost = z
  .string()
  .refine((text) => text === '*' || isHostPattern(text), HOST_PATTERN_HELP);

/** More than a person's work takes, and soon reached by an agent in a loop. */
const DAILY_TOOL_CALL_CAP = 1000;

/** environment.toml. */
export const environmentConfigSchema = z
  .strictObject({
    name: displayName.describe('Saving a known name makes a new version of it'),
    harness: z.enum(HARNESS_NAMES).describe('The agent program'),
    command: commandSchema
      .optional()
      .describe('For the harnesses "acp" and "command": the program and its arguments'),
    model: displayName.optional().describe('The model that the harness asks for'),
    max_turns: z.int().positive().optional().describe('The most model turns in one run'),
    run_timeout_minutes: z
      .number()
      .positive()
      .optional()
      .describe("The time limit of one run, up to the operator's"),
    keep_alive_minutes: z
      .number()
      .positive()
      .optional()
      .describe('Runs and commands share one sandbox, until it has been idle for this long'),
    image: imageSchema.optional().describe('An OCI image to use as the root, such as "node:22"'),
    image_secret: variableName
      .optional()
      .describe("The stored secret that holds USER:PASSWORD for the image's registry"),
    toolchains: toolchainsSchema.optional(),
    setup: z
      .array(processText.regex(/\S/, 'must not be empty.'), {
        error: 'must be a list of shell commands, such as ["npm ci"].',
      })
      .max(100)
      .optional()
      .describe('Shell commands that run once. Later sessions start from their result'),
    secrets: z
      .array(freeVariable)
      .max(100)
      .default([])
      .describe('Stored secrets. Each becomes a variable that holds a placeholder'),
    env: z
      .record(freeVariable, variableValue)
      .refine((env) => Object.keys(env).length <= 500, 'must have at most 500 variables.')
      .default({})
      .describe('Plain variables. The agent can read these, so put no secret here'),
    network: z
      .strictObject({
        allow: z
          .array(allowedHost)
          .max(1000)
          .default([])
          .describe('Hosts besides those of its secrets and tools. "*" is any public host'),
        registries: registriesSchema.optional(),
        mirrors: mirrorsSchema.optional(),
        tunnel: z
          .array(hostPattern)
          .max(1000)
          .default([])
          .describe('Allowed hosts whose connections pass unopened, for gRPC and pinned certificates'),
      })
      .prefault({})
      .describe('Where the sandbox may connect'),
    repositories: z
      .array(repositorySchema, {
        error: 'must be a list of tables. In TOML, start each with [[repositories]], and put its url below.',
      })
      .max(20)
      .optional()
      .describe('Cloned when no folder is copied in, as for a trigger'),
    permissions: z
      .strictObject({
        allow: rules.optional().describe('With no list, all that is not denied is allowed'),
        deny: rules.optional().describe('Always outranks allow'),
      })
      .default({})
      .describe("Which of the harness's and the MCP servers' tools may be used"),
    agent_setup: agentSetupSchema
      .optional()
      .describe("Parts of the project's and the user's set-up that are off by default"),
    tools: toolsSchema.optional().describe('The built-in MCP servers'),
    mcp_clients: z
      .strictObject({
        daily_tool_call_cap: toolCallCap
          .optional()
          .describe(
            `The app tools that each person can send in a UTC day. The default is ${DAILY_TOOL_CALL_CAP}`,
          ),
      })
      .optional()
      .describe("For clients of the environment's MCP URL, outside any sandbox"),
    mcp_servers: z
      .array(mcpServerSchema)
      .max(50)
      .default([])
      .describe('Other MCP servers: remote ones, and programs that run in the sandbox'),
  })
  .meta({ id: 'EnvironmentConfig' });

export type EnvironmentConfig = z.output<typeof environmentConfigSchema>;

export function dailyCapOf({ mcp_clients }: EnvironmentConfig): number {
  return mcp_clients?.daily_tool_call_cap ?? DAILY_TOOL_CALL_CAP;
}
