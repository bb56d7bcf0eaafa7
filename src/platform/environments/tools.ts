import { z } from 'zod';
import { BUILT_IN_DOMAIN } from '../../egress/bindings.ts';
import { toolSessionSettingsSchema } from '../../engine/tool-sessions/settings.ts';
export const WORKBENCH_TOOLS = ['COMPOSIO_REMOTE_WORKBENCH', 'COMPOSIO_REMOTE_BASH_TOOL'];

/** The name under which the harness sees Tollgate's own compute. */
export const VERI_SERVER = 'veri';
/** The name under which a sandbox with `tools.veri` reaches this server. */
export const VERI_HOST = `${VERI_SERVER}.${BUILT_IN_DOMAIN}`;
export const VERI_MCP_PATH = '/mcp';
export const VERI_VARIABLES = { url: 'VERI_API_URL', key: 'VERI_API_KEY' } as const;

/** The `[tools]` table of environment.toml. */
export const toolsSchema = z.strictObject({
  veri: z.boolean().optional().describe('Lets the agent launch training jobs and deployments'),
  composio: toolSessionSettingsSchema
    .extend({
      workbench: z.boolean().default(false).describe('Adds a Python workbench that can call tools'),
    })
    .optional()
    .describe("Tools in the workspace's connected apps"),
});

export type ToolsConfig = z.output<typeof toolsSchema>;
