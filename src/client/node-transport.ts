import { addAbortSignal, PassThrough, type Readable } from 'node:stream';
import type { EventSourceMessage } from 'eventsource-parser';
import { type Dispatcher, request } from 'undici';
import { codeOf, type ErrorBody, isErrorCode, STATUS_BY_CODE } from '../base/errors.ts';
import { readJson } from '../base/json.ts';
import { responseBody } from '../base/response-body.ts';
import { ApiError, errorIn } from './api-error.ts';
import type { CallArguments, Line } from './calls.ts';
import { eventBatches, type Outgoing, Transport } from './transport.ts';

type Content = string | Buffer | Readable;
type Answer = Dispatcher.ResponseData['body'];

/** Sends requests from Node, with an API key. */
export class NodeTransport extends Transport<Content, Answer> {
  /** As `send`, for a caller that reads refusals itself. It throws only if no answer comes. */
  readonly exchange: (outgoing: Outgoing<Content>) => Promise<Dispatcher.ResponseData>;

  constructor(url: string, key: string | undefined) {
    const base = url.replace(/\/+$/, '');
    super((outgoing) => deliver(base, key, outgoing));
    this.exchange = (outgoing) => exchange(base, key, outgoing);
  }

  /** Streams a reply. The server cannot say why it cut a download short, so this checks whether the key was revoked. */
  async download<L extends Line>(line: L, ...rest: NoInfer<CallArguments<L, Content>>): Promise<Readable> {
    const body = await this.send(line, ...rest);
    const bytes = new PassThrough().on('error', () => {}).once('close', () => body.destroy());
    body.on('error', async () => {
      if (bytes.destroyed) return;
      const refusal = await this.call('GET /v1/me').catch((error) => error);
      bytes.destroy(refusal instanceof ApiError && refusal.status === 401 ? refusal : connectionCut());
    });
    // Node's default disposal would throw the stream's error again, on top of the reader's own error.
    return Object.assign(body.pipe(bytes), { [Symbol.asyncDispose]: async () => void bytes.destroy() });
  }
}

function exchange(
  url: string,
  key: string | undefined,
  { method, path, headers, body, signal }: Outgoing<Content>,
): Promise<Dispatcher.ResponseData> {
  return request(url + path, {
    method,
    headers: { ...headers, ...(key && { authorization: `Bearer ${key}` }) },
    body: body ?? null,
    signal,
    // An install or a large upload answers only when it is done.
    headersTimeout: 0,
  }).catch((error) => {
    signal?.throwIfAborted();
    const message = `No answer from Tollgate at ${url} (${codeOf(error) ?? error.name}). Start it with "tollgate serve", or check TOLLGATE_URL.`;
    throw Object.assign(new ApiError('server_unreachable', message), { cause: error });
  });
}

async function deliver(url: string, key: string | undefined, outgoing: Outgoing<Content>): Promise<Answer> {
  const reply = await exchange(url, key, outgoing);
  if (reply.statusCode < 300) return reply.body;
  const unexplained = `${url} answered ${reply.statusCode}, and not as Tollgate does. Check TOLLGATE_URL.`;
  throw errorIn(await reply.body.text().catch(() => ''), reply.statusCode, unexplained);
}

/** The messages of a stream of server-sent events. An error event is thrown as an ApiError. */
export async function* messagesOf(body: Readable, signal?: AbortSignal): AsyncGenerator<EventSourceMessage> {
  try {
    for await (const batch of eventBatches(responseBody(signal ? addAbortSignal(signal, body) : body))) {
      for (const message of batch) {
        signal?.throwIfAborted();
        if (message.event === 'error') {
          const { code, message: text } = (readJson(message.data) as ErrorBody).error;
          throw new ApiError(code, text, isErrorCode(code) ? STATUS_BY_CODE[code] : undefined);
        }
        yield message;
      }
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof ApiError ? error : connectionCut();
  }
}

/** Whether a request failed because nothing listens at the address, and so was never sent. */
export function neverConnected(error: unknown): boolean {
  return error instanceof ApiError && codeOf(error.cause) === 'ECONNREFUSED';
}

export function connectionCut(): ApiError {
  return new ApiError(
    'server_unreachable',
    'The connection to Tollgate was cut. Check that it is still serving.',
  );
}
