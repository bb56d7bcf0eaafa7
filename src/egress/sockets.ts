import type { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { SECOND } from '../base/clock.ts';
import { relayed } from './garbage.ts';

/** Reads a stream in pieces of the sizes that a binary protocol calls for. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #unread: Buffer = Buffer.alloc(0);

  constructor(source: AsyncIterable<Buffer>) {
    this.#chunks = source[Symbol.asyncIterator]();
  }

  /** Shorter than `length` only at the end of the stream. */
  async peek(length: number): Promise<Buffer> {
    while (this.#unread.length < length) {
      const { done, value } = await this.#chunks.next();
      if (done) break;
      this.#unread = this.#unread.length > 0 ? Buffer.concat([this.#unread, value]) : value;
    }
    return this.#unread.subarray(0, length);
  }

  async take(length: number): Promise<Buffer> {
    const bytes = await this.peek(length);
    if (bytes.length < length) throw new Error('The stream ended early.');
    this.#unread = this.#unread.subarray(length);
    return bytes;
  }

  async *rest(): AsyncGenerator<Buffer> {
    while ((await this.peek(1)).length > 0) yield await this.take(this.#unread.length);
  }
}

type Stage = (source: AsyncIterable<Buffer>) => AsyncIterable<Buffer>;

/** How long one side gets to read the other's last bytes. Without a limit, it could keep its connection for ever. */
const TIME_TO_DRAIN_MS = 2 * SECOND;

const unchanged: Stage = (source) => source;

/** Joins two connections, with back-pressure, until either ends or a stage throws. */
export async function splice(
  client: Socket,
  upstream: Socket,
  { outward = unchanged, inward = unchanged }: { outward?: Stage; inward?: Stage },
): Promise<void> {
  upstream.on('error', () => upstream.destroy());
  if (client.destroyed) upstream.destroy();
  client.once('close', () => {
    upstream.destroySoon();
    setTimeout(() => upstream.destroy(), TIME_TO_DRAIN_MS).unref();
  });
  // A failure outward ends `upstream`, and so the inward stream too. What has already come in is still delivered.
  pipeline(outward(relayed(client.iterator({ destroyOnReturn: false }))), upstream).catch(() =>
    client.resume(),
  );
  await pipeline(inward(relayed(upstream)), client, { end: false }).catch(() => {});
  upstream.destroy();
  // Closing at once would answer a late write, such as a pong, with a reset that discards what is still unread.
  client.end(() => setTimeout(() => client.destroy(), TIME_TO_DRAIN_MS).unref());
}
