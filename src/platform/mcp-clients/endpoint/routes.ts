import { MCP_MESSAGE, MCP_STATELESS, toolSessionMcp } from '../../../engine/mcp/serve.ts';
import type { MetaToolParts } from '../../../engine/meta-tools/meta-tool.ts';
import { MEMBERS, route } from '../../../tenancy/route.ts';
import { oauthAccess } from '../authorization/access.ts';
import { type EndpointSessionParts, endpointSession } from './tool-session.ts';

/** A member key of nobody is let in, since it can already use the same tools from a session of the environment. */
const ENDPOINT = {
  path: '/environments/{name}/mcp',
  keys: [...MEMBERS, 'mcp_client'],
  allowsOtherSites: true,
} as const;

/** One URL that gives an environment's tools to any MCP client. */
export function endpointRoutes(parts: MetaToolParts & EndpointSessionParts) {
  const serve = toolSessionMcp(parts);
  const oauth = oauthAccess(parts);
  return [
    route({
      ...ENDPOINT,
      ...MCP_MESSAGE,
      oauth,
      name: 'postEnvironmentMcpMessage',
      summary: "Send a message to an environment's MCP server (streamable HTTP)",
      handle: ({ caller, params, request, body }) =>
        serve(caller, request, body ?? null, () => endpointSession(parts, caller, params.name)),
    }),
    ...(['GET', 'DELETE'] as const).map((method) =>
      route({
        ...ENDPOINT,
        ...MCP_STATELESS,
        oauth,
        method,
        name: `${method.toLowerCase()}EnvironmentMcpSession`,
        handle: ({ caller, params, request }) =>
          serve(caller, request, undefined, () => endpointSession(parts, caller, params.name)),
      }),
    ),
  ];
}
