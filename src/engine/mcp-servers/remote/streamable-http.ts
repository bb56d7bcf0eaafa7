import { ReadableStream } from 'node:stream/web';
import { TollgateError } from '../../../base/errors.ts';
import { isJsonObject, readJson } from '../../../base/json.ts';
import type { AppEvent } from '../../../credentials/app-messages.ts';
import { AppRefusal, type AppReply, type AppRequest } from '../../toolkit/app.ts';
import { type Call, currentCall, WrongTransport } from './call.ts';
import { isAnswer, messagesIn, shortened } from './messages.ts';

/** The `fetch` of the MCP client's streamable HTTP. It has one address, the toolkit's base URL. */
export async function fetchThroughApp(_url: string | URL, init: RequestInit = {}): Promise<Response> {
  const call = currentCall();
  const headers = Object.fromEntries(new Headers(init.headers));
  const method = init.method as AppRequest['method'];
  // Tollgate listens for nothing between calls. It asks for a stream only to resume a reply.
  const isListening = method === 'GET' && (!headers['last-event-id'] || call?.isOver);
  if (!call || isListening) return new Response(null, { status: 405 });

  const body = typeof init.body === 'string' ? new Blob([init.body]) : undefined;
  const sent = typeof init.body === 'string' ? readJson(init.body) : {};
  const awaitsAnswer = method === 'GET' || ('method' in sent && 'id' in sent);
  const request = new AbortController();
  // Other messages, such as the notice that the call is cancelled, outlive the call.
  if (awaitsAnswer) call.requests.add(request);
  try {
    const reply = await call.use.app({ method, path: '', headers, body, eventsUntil: request.signal });
    call.failure = undefined;
    call.hasCalled ||= sent.method === 'tools/call';
    if (reply.events && awaitsAnswer)
      return responseOf(reply, ReadableStream.from(relayed(reply.events, call, request)));
    if (reply.events) request.abort();
    call.requests.delete(request);
    const short = (message: unknown): unknown => (isJsonObject(message) ? shortened(message, call) : message);
    return responseOf(reply, textOf(Array.isArray(reply.body) ? reply.body.map(short) : short(reply.body)));
  } catch (error) {
    call.requests.delete(request);
    call.failure = error;
    if (method === 'GET') call.breakOff(error);
    if (error instanceof AppRefusal && error.reply.status >= 400)
      return responseOf(error.reply, textOf(error.reply.body));
    throw error;
  }
}

function responseOf({ status, headers }: AppReply, body: ReadableStream | string | null): Response {
  const kept = ['content-type', 'mcp-session-id'].flatMap((name) =>
    headers[name] === undefined ? [] : [[name, String(headers[name])]],
  );
  return new Response(body, { status, headers: Object.fromEntries(kept) });
}

function textOf(body: unknown): string | null {
  return body === null || typeof body === 'string' ? body : JSON.stringify(body);
}

/** A reply's events for the MCP client, up to its answer. The client resumes a stream that has ids if it ends early. */
async function* relayed(
  events: AsyncIterable<AppEvent>,
  call: Call,
  request: AbortController,
): AsyncGenerator<Buffer> {
  let [isAnswered, canResume] = [false, false];
  try {
    for await (const { type = 'message', id, retry, data, markAsAnswer } of events) {
      if (type === 'endpoint') throw new WrongTransport(call.serverName);
      if (isAnswered) continue;
      const messages = type === 'message' ? messagesIn(data) : [];
      isAnswered = messages.some(isAnswer);
      canResume ||= Boolean(id);
      if (isAnswered) markAsAnswer(call.hasCalled ? call.claim : undefined);
      const lines = [
        ...(id || retry ? [`id: ${id ?? ''}\nretry: ${retry ?? ''}\ndata:`] : []),
        ...messages.map((message) => `data: ${JSON.stringify(shortened(message, call))}`),
      ];
      if (lines.length > 0) yield Buffer.from(`${lines.join('\n\n')}\n\n`);
    }
    if (!isAnswered && !canResume) call.breakOff();
  } catch (error) {
    // Only a connection that was lost is worth resuming.
    if (!isAnswered && (!canResume || error instanceof TollgateError)) call.breakOff(error);
  } finally {
    call.requests.delete(request);
  }
}
