import type { Parts } from '../../../base/parts.ts';
import { workspaceUser } from '../../../engine/accounts/accounts.ts';
import type { ToolBackend } from '../tool-backend.ts';
import { type BuiltInAccountParts, builtInAccounts } from './accounts.ts';
import { checkBuiltIn } from './check-settings.ts';
import { toolConfigOf } from './config.ts';

export type BuiltInBackendParts = BuiltInAccountParts & Parts<'toolSessions' | 'vault'>;

const keyPlace = (sessionId: string): string => `sessions/${sessionId}/tool_key`;

/** Tollgate's own engine. Each tool session has a key that opens its MCP endpoint alone. */
export function builtInBackend(parts: BuiltInBackendParts): ToolBackend {
  const { toolSessions, vault } = parts;
  return {
    check: (workspaceId, settings) => checkBuiltIn(parts, workspaceId, settings),

    async open({ id, workspace_id }, settings) {
      const user = workspaceUser(workspace_id);
      const config = await toolConfigOf(parts, workspace_id, settings);
      const toolSession = await toolSessions.create(user, config, id);
      const key = await toolSessions.createKey(toolSession).catch(async (error) => {
        await toolSessions.delete({ owner_id: id });
        throw error;
      });
      return {
        tool_session_id: toolSession.id,
        sealed_tool_key: vault.seal(key, keyPlace(id)),
        hosted_mcp_url: null,
      };
    },

    keyOf: ({ id, sealed_tool_key }) => vault.open(sealed_tool_key ?? '', keyPlace(id)),

    close: ({ id }) => toolSessions.delete({ owner_id: id }),

    accountsOf: (workspaceId) => builtInAccounts(parts, workspaceId),
  };
}
