import { MCP_MESSAGE, MCP_STATELESS, toolSessionMcp } from '../../../engine/mcp/serve.ts';
import type { MetaToolParts } from '../../../engine/meta-tools/meta-tool.ts';
import { MEMBERS, route } from '../../../tenancy/route.ts';
import { type EndpointSessionParts, endpointSession } from './tool-session.ts';

/** A member key of nobody is let in, since it can already use the same tools from a session of the environment. */
const ENDPOINT = { path: '/environments/{name}/mcp', keys: MEMBERS } as const;

/** One URL that gives an environment's tools to any MCP client. */
export function endpointRoutes(parts: MetaToolParts & EndpointSessionParts) {
  const serve = toolSessionMcp(parts);
  return [
    route({
      ...ENDPOINT,
      ...MCP_MESSAGE,
      name: 'postEnvironmentMcpMessage',
      summary: "Send a message to an environment's MCP server (streamable HTTP)",
      handle: ({ caller, params, request, body }) =>
        serve(request, body ?? null, () => endpointSession(parts, caller, params.name)),
    }),
    ...(['GET', 'DELETE'] as const).map((method) =>
      route({
        ...ENDPOINT,
        ...MCP_STATELESS,
        method,
        name: `${method.toLowerCase()}EnvironmentMcpSession`,
        handle: ({ caller, params, request }) =>
          serve(request, undefined, () => endpointSession(parts, caller, params.name)),
      }),
    ),
  ];
}
