import { z } from 'zod';
import { type User, workspaceUser } from '../../engine/accounts/accounts.ts';
import { toolSessionSettingsSchema } from '../../engine/tool-sessions/settings.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { personalUser } from '../../tenancy/people/personal-access.ts';

/** The `[tools.composio]` table of environment.toml. */
export const toolSettingsSchema = toolSessionSettingsSchema.extend({
  workbench: z.boolean().default(false).describe('Adds a Python workbench that can call tools'),
  accounts: z
    .enum(['workspace', 'personal'])
    .optional()
    .describe('"personal" acts as whoever started the session. The default is "workspace"'),
});

export type ToolSettings = z.output<typeof toolSettingsSchema>;

export function usesPersonalAccounts(config: {
  tools?: { composio?: ToolSettings | undefined } | undefined;
}): boolean {
  return config.tools?.composio?.accounts === 'personal';
}

/** Whose accounts these settings give the caller. Personal ones throw for a key of nobody, or a barred one. */
export function userFor(caller: Caller, settings: ToolSettings | undefined): User {
  if (settings?.accounts !== 'personal') return workspaceUser(caller.workspaceId);
  return personalUser(caller, 'This environment acts through the personal accounts of whoever uses it');
}
