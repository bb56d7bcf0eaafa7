import { z } from 'zod';
import { HOST_PATTERN_HELP, hostPattern, isHostPattern } from '../../base/hosts.ts';
import { displayName } from '../../base/wire.ts';
import { HARNESS_NAMES } from '../harnesses/index.ts';
import { variableName } from '../secrets/secrets.ts';
import { mcpServerSchema } from './mcp-servers.ts';
import { toolsSchema } from './tools.ts';
import { FIXED_VARIABLES } from './variables.ts';

/** Text that goes to a process as an argument or a variable, within what Linux takes for one. */
export const processText = z
  .string()
  .max(32_000)
  .refine((text) => !text.includes('\0'), 'must not hold a NUL character.');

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

/** environment.toml. */
export const environmentConfigSchema = z
  .strictObject({
    name: displayName,
    harness: z.enum(HARNESS_NAMES),
    command: commandSchema.optional(),
    model: displayName.optional(),
    max_turns: z.int().positive().optional(),
    run_timeout_minutes: z.number().positive().optional(),
    secrets: z.array(freeVariable).max(100).default([]),
    env: z
      .record(freeVariable, z.union([processText, z.number(), z.boolean()], { error: 'must be text.' }))
      .refine((env) => Object.keys(env).length <= 500, 'must have at most 500 variables.')
      .default({}),
    network: z
      .strictObject({
        allow: z.array(allowedHost).max(1000).default([]),
        tunnel: z.array(hostPattern).max(1000).default([]),
      })
      .prefault({}),
    permissions: z.strictObject({ allow: rules.optional(), deny: rules.optional() }).default({}),
    tools: toolsSchema.optional(),
    mcp_servers: z.array(mcpServerSchema).max(50).default([]),
  })
  .meta({ id: 'EnvironmentConfig' });

export type EnvironmentConfig = z.output<typeof environmentConfigSchema>;
