import { ReadableStream } from 'node:stream/web';
import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { isLoopbackName } from '../../base/hosts.ts';
import type { Caller } from '../../tenancy/keys.ts';
import type { MetaToolParts } from '../meta-tools/meta-tool.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { lazily } from '../toolkit/schema.ts';
import { statelessMcp } from './handler.ts';

/** Well under the time within which a client expects a stream's first bytes. */
const QUICK_MS = 250;

/** What the POST route of each MCP server declares. */
export const MCP_MESSAGE = {
  method: 'POST',
  body: z.unknown().describe('A JSON-RPC message'),
  reply: { mediaType: 'text/event-stream', description: 'The JSON-RPC reply, as JSON or as an event stream' },
} as const;

/** What its GET and DELETE routes declare. */
export const MCP_STATELESS = {
  summary: 'Answers 405, which tells an MCP client that the server is stateless',
  reply: { mediaType: 'application/json', description: 'A JSON-RPC error' },
} as const;

type Serve = (
  caller: Caller,
  request: Request,
  parsedBody: unknown,
  find: () => Promise<ToolSession>,
) => Promise<Response>;

/** Answers an MCP request for a tool session. It keeps no state between requests, for old clients and new alike. */
export function toolSessionMcp(parts: MetaToolParts): Serve {
  const handle = statelessMcp(parts.log);
  const load = lazily(() => import('./server.ts'));
  return async (caller, request, parsedBody, find) => {
    // A client in a browser may be on any site, since a person has let that very client in.
    if (caller.kind !== 'mcp_client') refuseForeignPages(request.headers.get('origin'), parts.publicUrl);
    const session = { ...(await find()), request };
    if ([parsedBody].flat().filter((message) => Object(message).method === 'tools/call').length > 1) {
      // Each call could be a full batch, which would multiply the limit on a batch.
      throw new TollgateError(
        'invalid_request',
        'Send one tools/call in a request. COMPOSIO_MULTI_EXECUTE_TOOL runs several tools at once.',
      );
    }
    const { serverFor } = await load();
    const idempotencyKey = request.headers.get('idempotency-key') ?? undefined;
    return wholeIfQuick(await handle(request, parsedBody, () => serverFor(parts, session, idempotencyKey)));
  };
}

/** MCP requires this check, against DNS rebinding. Only a browser sends an Origin. */
export function refuseForeignPages(origin: string | null, publicUrl: string): void {
  const host = URL.parse(origin ?? publicUrl)?.hostname ?? '';
  if (host === new URL(publicUrl).hostname || isLoopbackName(host)) return;
  throw new TollgateError(
    'permission_denied',
    'A page of another site may not call this MCP server. Call it from a program.',
  );
}

/** Sends an event stream that ends quickly as one piece, which takes one write and not three. A slow one stays a stream. */
async function wholeIfQuick(response: Response): Promise<Response> {
  if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream'))
    return response;
  const reader = response.body.getReader();
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), QUICK_MS);
  const chunks: Uint8Array[] = [];
  let reading = reader.read();
  for (;;) {
    const read = await Promise.race([reading, late.promise]);
    if (!read) break;
    if (read.done) {
      clearTimeout(timer);
      const body = Buffer.concat(chunks);
      const whole = new Response(body, response);
      whole.headers.set('content-length', String(body.length));
      return whole;
    }
    chunks.push(read.value);
    reading = reader.read();
  }
  const rest = new ReadableStream<Uint8Array>({
    start: (stream) => chunks.forEach((chunk) => void stream.enqueue(chunk)),
    async pull(stream) {
      const read = await reading;
      if (read.done) return stream.close();
      stream.enqueue(read.value);
      reading = reader.read();
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(rest, response);
}
