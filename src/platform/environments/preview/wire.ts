import { z } from 'zod';
import { bindingSchema } from '../../../egress/bindings.ts';
import { environmentConfigSchema } from '../config.ts';

const names = z.array(z.string());

const toolkitSchema = z.object({
  slug: z.string(),
  name: z.string(),
  needs_account: z
    .boolean()
    .describe('The workspace has no active account for it yet. Never true with personal accounts'),
  tools_left_out: z.int(),
  tools: z.array(z.object({ slug: z.string(), tags: names, needs_approval: z.boolean() })),
});

const grantsSchema = z.object({
  name: z.string(),
  harness: z.string(),
  image: z.string().nullable().describe("The sandbox's root. Null for the server's own programs"),
  image_secret: z.string().nullable().describe('The login for its registry, which only the server uses'),
  repositories: z.array(
    z.object({
      name: z.string(),
      access: z.string().describe('With which token, and what it may push, in words'),
    }),
  ),
  setup: names.describe('Commands that run before the agent, with the same grants'),
  keep_alive: z.string().nullable().describe('For how long its processes outlive a run, in words'),
  accounts: z
    .enum(['workspace', 'personal'])
    .nullable()
    .describe('Whose accounts its tools use. "personal" is those of whoever starts a session'),
  toolkits: z.array(toolkitSchema).describe('Those that the file names'),
  other_toolkits: z
    .object({ slugs: names, with_tags: names.nullable(), without_tags: names })
    .nullable()
    .describe('With no list of toolkits, the rest of the catalog. Its tools are filtered by tag alone'),
  meta_tools: names,
  daily_tool_call_cap: z
    .int()
    .nullable()
    .describe('For each person at its MCP URL. Null if that serves nothing'),
  toolchains: z
    .array(z.object({ name: z.string(), version: z.string().nullable() }))
    .describe('The version that each would get. Null if the server lacks it'),
  compute: z.boolean().describe('Whether it may launch training jobs and deployments'),
  mcp_servers: z.array(
    z.object({ name: z.string(), url: z.string().optional(), command: z.string().optional() }),
  ),
  agent_setup: names.describe('What [agent_setup] turns on, in words'),
  hosts: z.array(z.object({ host: z.string(), reason: z.string() })),
  secrets: z.array(
    z.object({
      name: z.string(),
      is_stored: z.boolean(),
      bindings: z.array(bindingSchema).describe('Where the gate swaps its value in'),
    }),
  ),
  permissions: z.object({ allow: names.optional(), deny: names.optional() }),
});

export const previewSchema = z
  .object({
    object: z.literal('environment_preview'),
    problem: z
      .object({
        code: z.string(),
        message: z.string(),
        param: z.string().nullable(),
        line: z.int().nullable(),
      })
      .nullable()
      .describe('The first thing that saving it would refuse'),
    config: environmentConfigSchema
      .nullable()
      .describe('The file as it was read. Null if it has a problem other than a missing secret'),
    grants: grantsSchema.nullable().describe('Null without a config, or if it was not asked for'),
  })
  .meta({ id: 'EnvironmentPreview' });

export type Preview = z.infer<typeof previewSchema>;
export type Grants = z.infer<typeof grantsSchema>;
