import { addAbortSignal, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { SECOND } from '../../base/clock.ts';
import { codeOf, messageOf } from '../../base/errors.ts';
import { isEventStream } from '../../base/event-stream.ts';
import { isJsonObject, type JsonObject, jsonIn } from '../../base/json.ts';
import { errorIn } from '../../client/api-error.ts';
import { connectionCut, messagesOf, neverConnected } from '../../client/node-transport.ts';
import { note } from '../terminal.ts';
import { HttpHeaders } from './http-headers.ts';

/** Time for the answers to what was piped in. */
const LAST_ANSWERS_MS = 5 * SECOND;
const PARSE_ERROR = -32700;
const INTERNAL_ERROR = -32603;

type Post = (
  body: string,
  headers: Record<string, string>,
  signal: AbortSignal,
) => Promise<Dispatcher.ResponseData>;

interface Running {
  ids: unknown[];
  cancelled: AbortController;
  done: Promise<void>;
}

/**
 * Passes each line of MCP's stdio transport to a stateless HTTP server, and its answers back, until the input ends.
 * Messages pass as text. The SDK's transports parse and rewrite them, which would round long numbers.
 */
export async function bridge(
  input: Readable,
  write: (line: string) => void,
  post: Post,
  stop: AbortSignal,
): Promise<void> {
  const headers = new HttpHeaders();
  const running = new Set<Running>();
  const fail = (id: unknown, code: number, message: string): void =>
    write(JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } }));

  async function relay(line: string, requests: JsonObject[], signal: AbortSignal): Promise<void> {
    const unanswered = new Set(requests.map(({ id }) => id));
    try {
      for await (const text of answersIn(await post(line, headers.of(requests), signal))) {
        for (const answer of messagesIn(text)) {
          if (!answer.method) unanswered.delete(answer.id);
          headers.noteAnswer(answer);
        }
        write(text);
      }
      if (unanswered.size > 0) throw connectionCut();
    } catch (error) {
      if (signal.aborted) return;
      const mayHaveRun =
        codeOf(error) === 'server_unreachable' && !neverConnected(error) && requests.some(isToolCall);
      const message = `${messageOf(error)}${mayHaveRun ? ' A tool may have run, so check before you repeat it.' : ''}`;
      note(message);
      for (const id of unanswered) fail(id, INTERNAL_ERROR, message);
    }
  }

  function take(line: string): void {
    const messages = messagesIn(line);
    if (messages.length === 0) fail(null, PARSE_ERROR, 'Send one JSON-RPC message on each line.');
    // Over HTTP, hanging up is what cancels a request. No other notification means anything to a stateless server.
    for (const { params } of messages.filter(({ method }) => method === 'notifications/cancelled')) {
      for (const { ids, cancelled } of running) if (ids.includes(Object(params).requestId)) cancelled.abort();
    }
    const requests = messages.filter(({ method, id }) => method !== undefined && id !== undefined);
    if (requests.length === 0) return;
    const cancelled = new AbortController();
    const done = relay(line, requests, cancelled.signal).then(() => void running.delete(request));
    const request: Running = { ids: requests.map(({ id }) => id), cancelled, done };
    running.add(request);
  }

  try {
    for await (const line of linesOf(addAbortSignal(stop, input))) if (line.trim()) take(line);
    const answered = Promise.all(Array.from(running, ({ done }) => done));
    await Promise.race([answered, sleep(LAST_ANSWERS_MS, undefined, { ref: false, signal: stop })]);
  } catch (error) {
    // A signal is how many clients end their servers.
    if (!stop.aborted) throw error;
  } finally {
    for (const { cancelled } of running) cancelled.abort();
  }
}

/** The text of each JSON-RPC message in a reply. Throws for a refusal that is not one. */
async function* answersIn({ statusCode, headers, body }: Dispatcher.ResponseData): AsyncGenerator<string> {
  if (isEventStream(headers['content-type'])) {
    for await (const { data } of messagesOf(body)) if (data) yield data;
    return;
  }
  const text = await body.text();
  const answers = messagesIn(text);
  if (answers.length > 0 && answers.every(({ jsonrpc, id }) => jsonrpc && id !== null)) return yield text;
  const reason = Object(answers[0]?.error).message;
  throw errorIn(text, statusCode, reason ?? `The server answered ${statusCode}, and not as Tollgate does.`);
}

/** A line holds one message or, in the protocol's version of March 2025, a list of them. */
function messagesIn(text: string): JsonObject[] {
  return [jsonIn(text)].flat().filter(isJsonObject);
}

function isToolCall({ method }: JsonObject): boolean {
  return method === 'tools/call';
}

/** Node's readline would also break a line at U+2028, which JSON may hold unescaped. */
async function* linesOf(input: Readable): AsyncGenerator<string> {
  let partial = '';
  for await (const chunk of input.setEncoding('utf8')) {
    const [first = '', ...others]: string[] = chunk.split('\n');
    const lines = [partial + first, ...others];
    partial = lines.pop() ?? '';
    yield* lines;
  }
  yield partial;
}
