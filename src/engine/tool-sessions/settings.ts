import { z } from 'zod';
import { callbackUrl } from '../../base/wire.ts';
import { type ApprovalRule, approvalRuleSchema } from './approval-rule.ts';
import { type Filters, filtersSchema } from './filters.ts';

const connectionsSchema = z.strictObject({
  enable: z.boolean().describe('Switches it on or off'),
  callback_url: callbackUrl.optional().describe('Where the browser goes after a Connect Link'),
  enable_wait_for_connections: z.boolean().describe('Adds a tool that waits until a link is used'),
  enable_connection_removal: z.boolean().describe('Lets the agent disconnect an account'),
});

const workbenchSchema = z.strictObject({
  enable: z.boolean(),
  enable_proxy_execution: z.boolean(),
  auto_offload_threshold: z.int().positive().optional(),
  sandbox_size: z.enum(['standard', 'medium', 'large', 'xlarge']).optional(),
});

const multiAccountSchema = z.strictObject({
  enable: z.boolean().describe('Switches it on or off'),
  max_accounts_per_toolkit: z.int().min(2).max(10).describe('The most that may be connected'),
  require_explicit_selection: z.boolean().describe('Each call must name its account'),
});

const preloadedSchema = z.union([z.array(z.string()).max(1000), z.literal('all')], {
  error: 'must be a list of tool slugs, or "all".',
});

/** A tool session's settings as people write them, in a request or under `[tools.composio]`. */
export const toolSessionSettingsSchema = filtersSchema.extend({
  connected_accounts: z
    .record(
      z.string(),
      z.union([z.string(), z.array(z.string()).min(1).max(10)], {
        error: "must be an account's id or alias.",
      }),
    )
    .optional()
    .describe('For each toolkit, the ids or aliases of the only accounts that may be used'),
  auth_configs: z
    .record(z.string(), z.string())
    .optional()
    .describe('For each toolkit, the auth config that makes its Connect Links'),
  manage_connections: connectionsSchema
    .partial()
    .optional()
    .describe('Whether and how the agent may ask for an account to be connected'),
  workbench: z
    .union([z.boolean(), workbenchSchema.partial()], { error: 'must be true or false.' })
    .optional()
    .describe('Adds a Python workbench that can call tools'),
  multi_account: multiAccountSchema.partial().optional().describe('Several accounts in one app'),
  preload: z
    .strictObject({ tools: preloadedSchema.optional().describe('Their slugs, or "all"') })
    .optional()
    .describe('Tools that are listed directly, with no search'),
  search: z
    .strictObject({ enable: z.boolean().optional().describe('Switches it on or off') })
    .optional()
    .describe('The tool that finds other tools'),
  execute: z
    .strictObject({
      enable_multi_execute: z.boolean().optional().describe('Offers the tool that runs a batch of tools'),
    })
    .optional()
    .describe('How tools are run'),
  require_approval: approvalRuleSchema
    .optional()
    .describe('Calls that wait for a person. Any of the three lists is enough'),
  preset: z
    .literal('direct_tools')
    .optional()
    .describe('"direct_tools" lists every allowed tool, and switches the meta tools off'),
});

export type ToolSessionSettings = z.output<typeof toolSessionSettingsSchema>;

/** All but the filters and the pins, with every default filled in. */
export interface Options {
  auth_configs: Record<string, string>;
  manage_connections: z.output<typeof connectionsSchema>;
  workbench: z.output<typeof workbenchSchema>;
  multi_account: z.output<typeof multiAccountSchema>;
  preload: { tools: string[] | 'all' };
  search: { enable: boolean };
  execute: { enable_multi_execute: boolean };
  require_approval: ApprovalRule;
}

export interface ToolSessionConfig {
  filters: Filters;
  /** From a toolkit's slug to the ids of the only accounts that may be used for it. */
  pins: Record<string, string[]>;
  options: Options;
}

/** The preset lists every allowed tool, and switches the meta tools off. What is set beside it wins. */
export function optionsOf(settings: ToolSessionSettings): Options {
  const hasMetaTools = settings.preset !== 'direct_tools';
  const workbench =
    typeof settings.workbench === 'boolean' ? { enable: settings.workbench } : settings.workbench;
  return {
    auth_configs: settings.auth_configs ?? {},
    manage_connections: {
      ...{ enable: hasMetaTools, enable_wait_for_connections: false, enable_connection_removal: true },
      ...settings.manage_connections,
    },
    workbench: { enable: hasMetaTools, enable_proxy_execution: true, ...workbench },
    multi_account: {
      ...{ enable: false, max_accounts_per_toolkit: 5, require_explicit_selection: false },
      ...settings.multi_account,
    },
    preload: { tools: settings.preload?.tools ?? (hasMetaTools ? [] : 'all') },
    search: { enable: hasMetaTools, ...settings.search },
    execute: { enable_multi_execute: hasMetaTools, ...settings.execute },
    require_approval: settings.require_approval ?? { toolkits: [], tools: [], tags: [] },
  };
}
