import type { Server } from '@modelcontextprotocol/server';
import type { Log } from '../../base/log.ts';
import { lazily } from '../toolkit/schema.ts';

type Handler = (request: Request, parsedBody: unknown, newServer: () => Server) => Promise<Response>;

/** Answers each MCP request from a new server. The SDK would add a tenth to the start-up time, so it loads lazily. */
export function statelessMcp(log: Log): Handler {
  const handler = lazily(async () => {
    const { createMcpHandler } = await import('@modelcontextprotocol/server');
    return createMcpHandler(({ authInfo }) => (Object(authInfo?.extra).newServer as () => Server)(), {
      onerror: (err) => log.debug({ err }, 'MCP request rejected'),
    });
  });
  return async (request, parsedBody, newServer) => {
    // Only `authInfo` reaches the SDK's factory from here.
    const authInfo = { token: '', clientId: '', scopes: [], extra: { newServer } };
    return (await handler()).fetch(request, { authInfo, parsedBody });
  };
}
