import { notFound } from '../../base/errors.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import type { MetaToolParts } from '../meta-tools/meta-tool.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { MCP_MESSAGE, MCP_STATELESS, toolSessionMcp } from './serve.ts';

/** A tool session's MCP endpoint. */
export function mcpRoutes(parts: MetaToolParts) {
  const serve = toolSessionMcp(parts);

  async function find(caller: Caller, id: string): Promise<ToolSession> {
    if (caller.kind === 'tool_session' && caller.subjectId !== id) throw notFound('tool session', id);
    return parts.toolSessions.get(caller, id);
  }

  const endpoint = { path: '/tool_router/{id}/mcp', keys: [...ADMINS, 'tool_session'] } as const;
  return [
    route({
      ...endpoint,
      ...MCP_MESSAGE,
      name: 'postMcpMessage',
      summary: "Send a message to a tool session's MCP server (streamable HTTP)",
      handle: ({ caller, params, request, body }) =>
        serve(caller, request, body ?? null, () => find(caller, params.id)),
    }),
    ...(['GET', 'DELETE'] as const).map((method) =>
      route({
        ...endpoint,
        ...MCP_STATELESS,
        method,
        name: `${method.toLowerCase()}McpSession`,
        handle: ({ caller, params, request }) =>
          serve(caller, request, undefined, () => find(caller, params.id)),
      }),
    ),
  ];
}
