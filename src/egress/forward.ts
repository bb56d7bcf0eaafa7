import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { type Duplex, PassThrough, type Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Dispatcher } from 'undici';
import type { HeaderTable } from '../base/outbound/encodings.ts';
import {
  decoded,
  encodingsIn,
  readableEncoding,
  requireReadableCharset,
} from '../base/outbound/encodings.ts';
import type { Scrubber, Scrubbing } from '../credentials/scrubber/scrubber.ts';
import type { Use } from './bound-secrets.ts';
import { noteRelayed, relayed } from './garbage.ts';
import { decodeFully } from './paths.ts';
import { type EgressRequest, type Header, isEndToEnd } from './request.ts';
import type { RequestMemory } from './request-memory.ts';
import { swap, swapInUrl } from './swap.ts';
import { relayWebSocket } from './websocket.ts';

/** A body of at most this length usually comes in one read, and then keeps its Content-Length. */
const ONE_READ_BYTES = 16 * 1024;

export interface Upstream {
  dispatcher: Dispatcher;
  origin: string;
}

/** Transforms a reply's decompressed body. The result is then scrubbed and passed on. */
export type ReplyFilter = (
  body: AsyncIterable<Buffer>,
  status: number,
  contentType: string,
) => AsyncIterable<Buffer>;

export interface Outgoing {
  upstream: Upstream;
  request: EgressRequest;
  /** With placeholders, which become real only as the request leaves. */
  headers: Header[];
  uses: Use[];
  body: Readable | Buffer | null;
  scrubber: Scrubber;
  hostKnowsSecret: boolean;
  memory: RequestMemory;
  filter?: ReplyFilter;
  /** Called once there is a connection, just before the request is sent. */
  onSending?(): void;
  /** Called with the status that the sandbox gets. */
  onAnswered(status: number): void;
}

/** Sends an approved request on and streams the reply back, scrubbed. Redirects are relayed, never followed. */
export function forward(outgoing: Outgoing, response: ServerResponse): Promise<void> {
  const options = {
    ...optionsOf(outgoing),
    upgrade: outgoing.request.isWebSocket ? 'websocket' : null,
    // A model may think for a long time. The sandbox's own time limit ends the wait.
    headersTimeout: 0,
    bodyTimeout: 0,
  };
  return new Promise((resolve, reject) => {
    outgoing.upstream.dispatcher.dispatch(options, new Relay(outgoing, response, resolve, reject));
  });
}

/** Sends a request of the proxy's own. The reply is not scrubbed, so it must not reach the sandbox as it is. */
export function ask(outgoing: Outgoing): Promise<Dispatcher.ResponseData> {
  return outgoing.upstream.dispatcher.request(optionsOf(outgoing));
}

function optionsOf(outgoing: Outgoing): Dispatcher.DispatchOptions {
  const { upstream, request, body } = outgoing;
  const headers: string[] = [];
  for (const header of outgoing.headers) {
    const [name, value] = swap(header, outgoing.uses);
    // A WebSocket's extensions compress its frames, which would hide a secret.
    if (name === 'sec-websocket-extensions') continue;
    headers.push(name, name === 'accept-encoding' ? readableEncoding(value) : value);
  }
  const path = swapInUrl(request.target, outgoing.uses);
  return { origin: upstream.origin, method: request.method, path, headers, body };
}

/** A redirect can repeat a value from the URL in any mix of encoded and plain characters. */
function scrubHeader(value: string, scrubber: Scrubber): string {
  const clean = scrubber.text(value);
  const plain = decodeFully(clean);
  const plainClean = plain === clean ? plain : scrubber.text(plain);
  return plainClean === plain ? clean : encodeURI(plainClean);
}

type Controller = Dispatcher.DispatchController;

/** Passes one reply to the sandbox. Each read is written at once, unless it must be decompressed or filtered. */
class Relay implements Dispatcher.DispatchHandler {
  readonly #outgoing: Outgoing;
  readonly #response: ServerResponse;
  readonly #resolve: (done?: Promise<void>) => void;
  readonly #reject: (error: Error) => void;
  #sink: Writable;
  #scrubbing: Scrubbing | undefined;
  /** The head of a short reply, held back until the first read shows whether the whole body has come. */
  #held: { status: number; headers: string[]; length: number } | undefined;

  constructor(
    outgoing: Outgoing,
    response: ServerResponse,
    resolve: (done?: Promise<void>) => void,
    reject: (error: Error) => void,
  ) {
    this.#outgoing = outgoing;
    this.#response = response;
    this.#sink = response;
    this.#resolve = resolve;
    this.#reject = reject;
  }

  onRequestStart(controller: Controller): void {
    this.#outgoing.onSending?.();
    const response = this.#response;
    const abortIfUnfinished = (): void => {
      if (!response.writableEnded) controller.abort(new Error('The sandbox left.'));
    };
    if (response.destroyed) abortIfUnfinished();
    else response.on('close', abortIfUnfinished);
  }

  onRequestUpgrade(_controller: Controller, status: number, table: HeaderTable, socket: Duplex): void {
    const { scrubber, onAnswered } = this.#outgoing;
    onAnswered(status);
    const headers = this.#headersOf(table, false);
    this.#resolve(relayWebSocket(this.#response, socket as Socket, headers, scrubber));
  }

  onResponseStart(_controller: Controller, status: number, table: HeaderTable): void {
    if (status < 200) return;
    const { request, scrubber, hostKnowsSecret, memory, filter, onAnswered } = this.#outgoing;
    const length = Number(table['content-length'] ?? Number.NaN);
    const hasBody = request.method !== 'HEAD' && status !== 204 && status !== 304 && length !== 0;
    if (hasBody && hostKnowsSecret) requireReadableCharset(table);
    // A secret cannot be found in compressed bytes, and replacing one changes the length.
    const encodings = hasBody ? encodingsIn(table) : [];
    const headers = this.#headersOf(table, hasBody);

    if (filter || encodings.length > 0) {
      const source = new PassThrough();
      const plain = decoded(source, encodings, memory);
      const body = filter ? filter(plain, status, String(table['content-type'])) : plain;
      // The pipeline reports a failure, even one that comes before it has begun to read.
      source.on('error', () => {});
      this.#sink = source;
      this.#sendHead(status, headers);
      this.#resolve(pipeline(scrubber.stream(relayed(body)), this.#response));
    } else {
      if (hasBody) this.#scrubbing = scrubber.begin();
      if (hasBody && length <= ONE_READ_BYTES) this.#held = { status, headers, length };
      else this.#sendHead(status, headers);
    }
    onAnswered(status);
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    noteRelayed(chunk.length);
    const held = this.#held;
    this.#held = undefined;
    if (held?.length === chunk.length) {
      const body = this.#outgoing.scrubber.bytes(chunk);
      this.#response.writeHead(held.status, [...held.headers, 'content-length', `${body.length}`]).end(body);
      return;
    }
    if (held) this.#sendHead(held.status, held.headers);
    if (this.#sink.write(this.#scrubbing?.write(chunk) ?? chunk) || controller.paused) return;
    controller.pause();
    this.#sink.once('drain', () => controller.resume());
  }

  onResponseEnd(): void {
    if (!this.#sink.writableEnded) this.#sink.end(this.#scrubbing?.end());
    this.#resolve();
  }

  onResponseError(_controller: Controller, error: Error): void {
    if (this.#sink !== this.#response) this.#sink.destroy(error);
    this.#reject(error);
  }

  /** The scrubbed headers, as a flat list of names and values. */
  #headersOf(table: HeaderTable, isRewritten: boolean): string[] {
    const { scrubber } = this.#outgoing;
    const headers: string[] = [];
    for (const [name, values = []] of Object.entries(table)) {
      if (!isEndToEnd(name) || name === 'content-length' || scrubber.findsInLowerCase(name)) continue;
      if (isRewritten && name === 'content-encoding') continue;
      for (const value of typeof values === 'string' ? [values] : values) {
        headers.push(name, scrubHeader(value, scrubber));
      }
    }
    // Content-Length goes last, because Node garbles a Content-Disposition that follows it.
    const length = table['content-length'];
    if (!isRewritten && length !== undefined) headers.push('content-length', String(length));
    return headers;
  }

  #sendHead(status: number, headers: string[]): void {
    // Sends the head now, with its bytes unchanged. flushHeaders would encode them as UTF-8.
    this.#response.writeHead(status, headers).write('', 'latin1');
  }
}
