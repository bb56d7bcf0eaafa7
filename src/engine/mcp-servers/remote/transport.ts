import { AsyncLocalStorage } from 'node:async_hooks';
import { type CallToolResult, ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { TollgateError } from '../../../base/errors.ts';
import { isContainer, isJsonObject, readJson } from '../../../base/json.ts';
import { asObject } from '../../openapi/json.ts';
import { type App, AppRefusal, type AppReply, type AppRequest } from '../../toolkit/app.ts';

interface CallState {
  app: App;
  /** Why its latest request failed, in better words than the MCP client's. */
  failure?: unknown;
  /** The server accepted a tool call, so the tool may have run even if a later request is refused. */
  hasCalled?: boolean;
  /** The full contents of the tool's result. */
  contents?: Contents;
}

/** A session outlives the call that opened it. Each later call sends through its own `App`, with its own credential. */
const currentCall = new AsyncLocalStorage<CallState>();

const CHECKED_BLOCKS = 100;
const CHECKED_CHARS = 1000;

type Contents = Pick<CallToolResult, 'content' | 'structuredContent'>;

/** Runs `work` with the MCP client's requests going through `app`. Whatever goes wrong is a TollgateError. */
export async function withApp<Result>(app: App, name: string, work: () => Promise<Result>): Promise<Result> {
  const call: CallState = { app };
  try {
    return await currentCall.run(call, work);
  } catch (error) {
    if (error instanceof TollgateError) throw error;
    if (error instanceof ProtocolError)
      throw new TollgateError('app_error', `${name} answered: ${error.message.slice(0, 1000)}`);
    if (call.hasCalled && call.failure instanceof AppRefusal)
      throw new TollgateError(
        'app_error',
        `${name} broke off its reply. The tool may have run: check before you call it again.`,
      );
    if (call.failure) throw call.failure;
    const isSilent = error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
    const problem = isSilent ? 'did not answer in time' : 'did not answer as an MCP server does';
    throw new TollgateError('app_error', `${name} ${problem}.`, { cause: error });
  }
}

/** The whole of a result that the client has returned. Call it within `withApp`. */
export function wholeResult(short: CallToolResult): CallToolResult {
  return { ...short, ...currentCall.getStore()?.contents };
}

/** The MCP client's `fetch`. It has one address, the toolkit's base URL. */
export async function fetchThroughApp(_url: string | URL, init: RequestInit = {}): Promise<Response> {
  const call = currentCall.getStore();
  const headers = Object.fromEntries(new Headers(init.headers));
  // Tollgate listens for nothing between calls. It asks for a stream only to resume a reply.
  const isListening = init.method === 'GET' && !headers['last-event-id'];
  if (!call || isListening) return new Response(null, { status: 405 });

  const method = init.method as AppRequest['method'];
  const body = typeof init.body === 'string' ? new Blob([init.body]) : undefined;
  try {
    const reply = await call.app({ method, path: '', headers, body });
    call.failure = undefined;
    call.hasCalled ||= String(init.body).includes('"method":"tools/call"');
    const answer = reply.body;
    const type = reply.headers['content-type'];
    const isReadable = isContainer(answer) || (answer !== null && /event-stream/i.test(String(type)));
    if (!call.hasCalled || !isReadable) return responseOf(reply);
    const short = await withShortResult(answer, call.app.jsonIn, (contents) => {
      call.contents = contents;
    });
    return responseOf({ ...reply, body: short });
  } catch (error) {
    call.failure = error;
    if (error instanceof AppRefusal && error.reply.status >= 400) return responseOf(error.reply);
    throw error;
  }
}

function responseOf({ status, headers, body }: AppReply): Response {
  const kept = ['content-type', 'mcp-session-id'].flatMap((name) =>
    headers[name] === undefined ? [] : [[name, String(headers[name])]],
  );
  const text = body === null || typeof body === 'string' ? body : JSON.stringify(body);
  return new Response(text, { status, headers: Object.fromEntries(kept) });
}

/**
 * The MCP client would round a result's long numbers, and parse and check a large result all at once. So the result
 * is read here and set aside, and the client gets this short copy. `body` is the reply's JSON or its event stream.
 */
async function withShortResult(
  body: unknown,
  parse: App['jsonIn'],
  setAside: (contents: Contents) => void,
): Promise<string> {
  function shortened(message: unknown): unknown {
    if (Array.isArray(message)) return message.map(shortened);
    if (!isJsonObject(message)) return message;
    const { content = [], structuredContent, ...rest } = asObject(message.result);
    if (!isJsonObject(message.result) || !Array.isArray(content)) return message;
    setAside({ content: content.filter(isJsonObject), structuredContent } as Contents);
    const short = JSON.stringify(content.slice(0, CHECKED_BLOCKS), (_key, value) =>
      typeof value === 'string' && value.length > CHECKED_CHARS ? '' : value,
    );
    return { ...message, result: { ...rest, content: readJson(short) } };
  }
  if (typeof body !== 'string') return JSON.stringify(shortened(body));

  const events: EventSourceMessage[] = [];
  let text = '';
  createParser({
    onEvent: (event) => events.push(event),
    onRetry(ms) {
      text = `retry: ${ms}\n\n`;
    },
  }).feed(body);
  for (const { id, event, data } of events) {
    const message = await parse(data);
    const fields = { id, event, data: message === undefined ? '' : JSON.stringify(shortened(message)) };
    for (const [name, value] of Object.entries(fields))
      if (value !== undefined) text += `${name}: ${value}\n`;
    text += '\n';
  }
  return text;
}
