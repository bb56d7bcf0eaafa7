import type { SessionRow } from '../../base/database/tables.ts';
import { newPlaceholder } from '../../egress/placeholders.ts';
import { BUILT_IN_DOMAIN, type Credential } from '../../egress/policy.ts';
import { mcpPathOf } from '../../engine/tool-sessions/tool-sessions.ts';
import type { EnvironmentConfig } from '../environments/config.ts';
import { COMPOSIO_SERVER } from '../environments/tools.ts';
import type { Platform } from '../platform.ts';

export const COMPOSIO_HOST = `${COMPOSIO_SERVER}.${BUILT_IN_DOMAIN}`;
const COMPOSIO_HEADER = 'x-api-key';

/** A session's placeholders, by the name of the secret or the MCP server that each stands in for. */
interface Placeholders {
  secrets: Record<string, string>;
  mcp: Record<string, string>;
}

export const NO_PLACEHOLDERS = JSON.stringify({ secrets: {}, mcp: {} } satisfies Placeholders);

export function newPlaceholders({ secrets, tools }: EnvironmentConfig): Placeholders {
  return {
    secrets: Object.fromEntries(secrets.map((name) => [name, newPlaceholder()])),
    mcp: tools?.composio ? { [COMPOSIO_SERVER]: newPlaceholder() } : {},
  };
}

export function placeholdersOf(session: SessionRow): Placeholders {
  return JSON.parse(session.placeholders);
}

export function environmentOf(session: SessionRow): EnvironmentConfig {
  return JSON.parse(session.environment);
}

export function toolKeyPlace(sessionId: string): string {
  return `sessions/${sessionId}/tool_key`;
}

/** The sandbox's side of its MCP servers, in Claude Code's format. */
export function mcpConfigOf(session: SessionRow): object {
  if (!session.tool_session_id) return { mcpServers: {} };
  const composio = {
    type: 'http',
    url: `https://${COMPOSIO_HOST}${mcpPathOf(session.tool_session_id)}`,
    headers: { [COMPOSIO_HEADER]: placeholdersOf(session).mcp[COMPOSIO_SERVER] },
  };
  return { mcpServers: { [COMPOSIO_SERVER]: composio } };
}

/** The proxy's side: what each placeholder stands for, and where. */
export async function credentialsOf(
  { secrets, vault }: Platform,
  session: SessionRow,
): Promise<Credential[]> {
  const placeholders = placeholdersOf(session);
  const opened = await secrets.open(session.workspace_id, Object.keys(placeholders.secrets));
  const credentials: Credential[] = opened.flatMap((secret) => {
    const placeholder = placeholders.secrets[secret.name];
    return placeholder ? { ...secret, placeholder } : [];
  });

  const placeholder = placeholders.mcp[COMPOSIO_SERVER];
  if (placeholder && session.tool_session_id && session.sealed_tool_key) {
    credentials.push({
      name: `the MCP server "${COMPOSIO_SERVER}"`,
      placeholder,
      value: vault.open(session.sealed_tool_key, toolKeyPlace(session.id)),
      bindings: [{ host: COMPOSIO_HOST, path: mcpPathOf(session.tool_session_id), header: COMPOSIO_HEADER }],
      isBuiltIn: true,
    });
  }
  return credentials;
}
