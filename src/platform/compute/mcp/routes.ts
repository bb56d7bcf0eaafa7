import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { statelessMcp } from '../../../engine/mcp/handler.ts';
import { refuseForeignPages } from '../../../engine/mcp/routes.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { type Route, route } from '../../../tenancy/route.ts';
import { ADMINS_AND_AGENTS } from '../access.ts';
import { toolOf } from './route-tool.ts';
import { TOOLS } from './tools.ts';

/** `/mcp`, with a tool for each of `routes` that TOOLS names. It keeps no state between requests. */
export function mcpRoutes(parts: Parts<'limits' | 'log' | 'publicUrl'>, routes: Route[]) {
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
    const { serverFor } = await import('./server.ts');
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
