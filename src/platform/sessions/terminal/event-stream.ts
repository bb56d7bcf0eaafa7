import { once } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { responseBody } from '../../../base/response-body.ts';
import { EVENT_STREAM_HEADERS, KEEP_ALIVE_MS } from '../../../tenancy/event-stream.ts';
import type { ProcessEvent } from './wire.ts';

/** A process's events on their way to one client. */
export class EventStream {
  readonly #text = new PassThrough();
  readonly #keepAlive = setInterval(
    () => this.#text.writableNeedDrain || this.#write(': open\n\n'),
    KEEP_ALIVE_MS,
  );
  readonly #hungUp = new AbortController();
  /** Aborts once the client has gone. */
  readonly hungUp: AbortSignal = this.#hungUp.signal;

  constructor(requestSignal: AbortSignal) {
    this.#text.on('error', () => {}).once('close', () => this.#hungUp.abort());
    if (requestSignal.aborted) this.#text.destroy();
    requestSignal.addEventListener('abort', () => this.#text.destroy());
  }

  send(event: ProcessEvent): void {
    this.#write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }

  /** Reads `output` to its end, as fast as the client does. Once `stopped`, what the client has no room for is dropped. */
  async relay(type: 'stdout' | 'stderr', output: Readable, stopped: AbortSignal): Promise<void> {
    for await (const chunk of output as AsyncIterable<Buffer>) {
      if (this.#text.writableNeedDrain) await once(this.#text, 'drain', { signal: stopped }).catch(() => {});
      if (stopped.aborted && this.#text.writableNeedDrain) continue;
      this.send({ type, data: chunk.toString('base64') });
    }
  }

  end(): void {
    clearInterval(this.#keepAlive);
    this.#text.end();
  }

  toResponse(): Response {
    return new Response(responseBody(this.#text), { headers: EVENT_STREAM_HEADERS });
  }

  #write(text: string): void {
    if (this.#text.writable) this.#text.write(text);
  }
}
