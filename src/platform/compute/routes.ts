import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { statelessMcp } from '../../engine/mcp/handler.ts';
import { refuseForeignPages } from '../../engine/mcp/serve.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { type Route, route } from '../../tenancy/route.ts';
import { tenancyRoutes } from '../../tenancy/routes.ts';
import type { SessionKeyRoute } from '../sessions/session-key.ts';
import { ADMINS_AND_AGENTS } from './access.ts';
import { artifactRoutes } from './artifacts/routes.ts';
import type { InferenceParts } from './deployments/inference.ts';
import { deploymentRoutes } from './deployments/routes.ts';
import { hardwareRoutes } from './hardware/routes.ts';
import { jobRoutes } from './jobs/routes.ts';
import { toolOf } from './mcp/route-tool.ts';
import { TOOLS, toolName } from './mcp/tools.ts';

export function computeRoutes(parts: InferenceParts & Parts<'publicUrl'>) {
  const routes = [
    ...hardwareRoutes(parts),
    ...artifactRoutes(parts),
    ...jobRoutes(parts),
    ...deploymentRoutes(parts),
  ];
  // Of tenancy's routes, only /v1/me has a tool.
  return [...routes, ...mcpRoutes(parts, [...tenancyRoutes(parts), ...routes])];
}

/** The routes that declare themselves open to session keys. */
export function sessionKeyRoutesIn(routes: Route[]): SessionKeyRoute[] {
  return routes
    .filter(({ keys }) => keys !== 'none needed' && keys.includes('session_key'))
    .map(({ method, path, name }) => ({
      method,
      // The server reads a backslash as a slash, and nothing after a "#".
      path: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/\\\\#]+')}$`),
      tool: name in TOOLS ? toolName(name) : undefined,
    }));
}

/** `/mcp`, with a tool for each of `routes` that TOOLS names. It keeps no state between requests. */
function mcpRoutes(parts: Parts<'limits' | 'log' | 'publicUrl'>, routes: Route[]) {
  const tools = routes.flatMap((each) => {
    const notes = TOOLS[each.name];
    return notes ? toolOf(each, notes, parts.limits) : [];
  });
  const handle = statelessMcp(parts.log);

  async function serve(caller: Caller, request: Request, parsedBody: unknown): Promise<Response> {
    refuseForeignPages(request.headers.get('origin'), parts.publicUrl);
    // A batch of calls would count as one request against the key's rate.
    if ([parsedBody].flat().filter((message) => Object(message).method === 'tools/call').length > 1) {
      throw new TollgateError('invalid_request', 'Send one tools/call in a request.');
    }
    const { serverFor } = await import('./mcp/server.ts');
    return handle(request, parsedBody, () => serverFor(parts, tools, caller, request));
  }

  return (['POST', 'GET', 'DELETE'] as const).map((method) =>
    route({
      method,
      path: '/mcp',
      name: `${method.toLowerCase()}ComputeMcp`,
      summary:
        method === 'POST'
          ? 'Send a message to the MCP server for datasets, jobs, models and deployments (streamable HTTP)'
          : 'Answers 405, since this MCP server has no sessions',
      keys: ADMINS_AND_AGENTS,
      body: method === 'POST' ? z.unknown().describe('A JSON-RPC message') : undefined,
      reply: {
        mediaType: 'text/event-stream',
        description: 'The JSON-RPC reply, as JSON or as an event stream',
      },
      handle: ({ caller, request, body }) => serve(caller, request, body),
    }),
  );
}
