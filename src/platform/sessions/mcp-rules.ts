import { TAKES_NEW_SESSION, TollgateError } from '../../base/errors.ts';
import { isSameSite } from '../../base/hosts.ts';
import { isJsonObject } from '../../base/json.ts';
import type { BoundSecret } from '../../egress/bound-secrets.ts';
import type { McpInspector } from '../../egress/mcp/inspector.ts';
import { isMessage, toolCalledBy } from '../../egress/mcp/messages.ts';
import { unreadable } from '../../egress/mcp/request.ts';
import { isUnder, mayTraverseUp, normalizeLoosely } from '../../egress/paths.ts';
import type { EgressRequest } from '../../egress/request.ts';
import { limitsMcpServer, type Permissions, permitsMcpTool } from '../harnesses/permissions.ts';
import type { McpServer } from './placeholders.ts';

/**
 * Checks requests to MCP servers against the permission rules. The harness applies them too, but a shell in the
 * sandbox can call a server directly.
 */
export function inspectorFor(
  permissions: Permissions,
  servers: McpServer[],
  request: EgressRequest,
  credentials: BoundSecret[],
): McpInspector | undefined {
  const onHost = servers.filter(({ url }) => isSameSite(request.endpoint, url));
  if (onHost.length === 0) return undefined;
  const meant = serversMeant(onHost, request, credentials);
  const limited = meant.filter(({ name }) => limitsMcpServer(permissions, name));
  const denierOf = (tool: string): McpServer | undefined =>
    limited.find(({ name }) => !permitsMcpTool(permissions, name, tool));

  const path = normalizeLoosely(request.path);
  const isAtServer =
    mayTraverseUp(request.path) || onHost.some(({ url }) => isUnder(path, normalizeLoosely(url.pathname)));
  // The rest of the host may be another API, or the same server under another path. JSON sent there is checked too.
  if (!isAtServer && !(limited.length > 0 && declaresJson(request))) return undefined;

  return (body) => {
    const messages = body === undefined ? [] : [body].flat();
    if (isAtServer && !messages.every(isMessage)) throw unreadable('Send a JSON-RPC message.');
    for (const tool of messages.filter(isJsonObject).flatMap(toolCalledBy)) {
      const server = denierOf(tool);
      if (server) throw toolDenied(server.name, tool);
    }
    // Every reply is read: a server may take another spelling of tools/list, or answer it on another stream.
    if (limited.length === 0) return {};
    return { mapMessage: (message) => withoutTools(message, (tool) => denierOf(tool) !== undefined) };
  };
}

export function toolDenied(server: string, tool: string): TollgateError {
  return new TollgateError(
    'mcp_tool_denied',
    `This session may not call mcp__${server}__${tool.slice(0, 100)}. permissions.allow and permissions.deny in its environment decide that. ${TAKES_NEW_SESSION}`,
  );
}

/** The servers whose exact URL and key the request has. Failing that, it could mean any server on the host. */
export function serversMeant(
  servers: McpServer[],
  { endpoint, target }: EgressRequest,
  credentials: BoundSecret[],
): McpServer[] {
  const onHost = servers.filter(({ url }) => isSameSite(endpoint, url));
  const exact = onHost.filter(({ url, placeholder }) => {
    const hasKey = placeholder
      ? credentials.some((credential) => credential.placeholder === placeholder)
      : credentials.length === 0;
    return hasKey && target === url.pathname + url.search;
  });
  return exact.length > 0 && exact.length >= credentials.length ? exact : onHost;
}

function declaresJson({ headers }: EgressRequest): boolean {
  return headers.some(([name, value]) => name === 'content-type' && /application\/json\s*(;|$)/i.test(value));
}

/** Goes by the shape of the result, since a resumed stream does not show which request it answers. */
function withoutTools(message: unknown, isDenied: (tool: string) => boolean): unknown {
  if (!isJsonObject(message) || !isJsonObject(message.result) || !Array.isArray(message.result.tools))
    return message;
  const tools = message.result.tools.filter((tool) => !isDenied(String(tool?.name)));
  if (tools.length === message.result.tools.length) return message;
  return { ...message, result: { ...message.result, tools } };
}
