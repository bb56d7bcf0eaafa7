// git frames its messages as packets: https://git-scm.com/docs/protocol-common#_pkt_line_format

import type { RequestMemory } from '../request-memory.ts';

const LENGTH_BYTES = 4;

/** Ends a list of packets. */
export const FLUSH = '0000';

/** The first byte of a packet on a side band: the protocol's own data, or a message for the user. */
export const BAND = { data: '\x01', message: '\x02' };

export function packet(text: string): string {
  return (Buffer.byteLength(text) + LENGTH_BYTES).toString(16).padStart(LENGTH_BYTES, '0') + text;
}

/** Reads the start of a body, up to a limit, and then gives the whole body back. */
export class HeadReader {
  readonly #chunks: AsyncIterator<Buffer> | Iterator<Buffer>;
  readonly #limit: number;
  readonly #memory: RequestMemory | undefined;
  #held = Buffer.alloc(0);
  #length = 0;
  /** How many bytes have been read. */
  offset = 0;

  constructor(body: AsyncIterable<Buffer> | Buffer, limit: number, memory?: RequestMemory) {
    this.#chunks = Buffer.isBuffer(body) ? [body].values() : body[Symbol.asyncIterator]();
    this.#limit = limit;
    this.#memory = memory;
  }

  /** The next `count` bytes, which stay unread. There are fewer at the end of the body, and at the limit. */
  async peek(count: number): Promise<Buffer> {
    while (this.#length < Math.min(this.offset + count, this.#limit)) {
      const { done, value } = await this.#chunks.next();
      if (done) break;
      this.#hold(value);
    }
    return this.#held.subarray(this.offset, Math.min(this.offset + count, this.#length));
  }

  async take(count: number): Promise<Buffer> {
    const bytes = await this.peek(count);
    this.offset += bytes.length;
    return bytes;
  }

  /** A packet's content. Null for a flush, and undefined for anything that is not a whole packet. */
  async packet(): Promise<Buffer | null | undefined> {
    const digits = (await this.take(LENGTH_BYTES)).toString('latin1');
    if (digits === FLUSH) return null;
    const length = /^[0-9a-f]{4}$/.test(digits) ? Number.parseInt(digits, 16) - LENGTH_BYTES : 0;
    const content = length > 0 ? await this.take(length) : undefined;
    return content?.length === length ? content : undefined;
  }

  /** The packets before the next flush. Undefined if there is anything else before it. */
  async section(): Promise<Buffer[] | undefined> {
    const packets: Buffer[] = [];
    for (let next = await this.packet(); next !== null; next = await this.packet()) {
      if (next === undefined) return undefined;
      packets.push(next);
    }
    return packets;
  }

  async *whole(): AsyncGenerator<Buffer> {
    try {
      yield this.#held.subarray(0, this.#length);
      for (let next = await this.#chunks.next(); !next.done; next = await this.#chunks.next())
        yield next.value;
    } finally {
      await this.#chunks.return?.();
    }
  }

  #hold(chunk: Buffer): void {
    if (this.#length + chunk.length > this.#held.length) {
      const size = Math.max(this.#length + chunk.length, Math.min(2 * this.#held.length, this.#limit));
      this.#memory?.add(size - this.#held.length);
      this.#held = Buffer.concat([this.#held], size);
    }
    this.#length += chunk.copy(this.#held, this.#length);
  }
}
