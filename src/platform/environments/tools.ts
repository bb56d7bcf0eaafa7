import { z } from 'zod';
import { unsupported } from '../../base/validation.ts';
import { toolSessionSettingsSchema } from '../../engine/tool-sessions/settings.ts';

/** The name under which the harness sees the tool engine. */
export const COMPOSIO_SERVER = 'composio';
export const COMPOSIO_PLACE = 'tools.composio.';
export const WORKBENCH_TOOLS = ['COMPOSIO_REMOTE_WORKBENCH', 'COMPOSIO_REMOTE_BASH_TOOL'];

/** The `[tools]` table of environment.toml. */
export const toolsSchema = z.strictObject({
  veri: unsupported('Remove it.', false),
  composio: toolSessionSettingsSchema
    .extend({
      workbench: z.boolean().default(false),
    })
    .optional(),
});

export type ToolsConfig = z.output<typeof toolsSchema>;
