// Large JSON is handled a piece at a time, and between pieces the server attends to its other work.

import { StringDecoder } from 'node:string_decoder';
import { isContainer, type JsonObject } from '../json.ts';
import { type Container, keysOf } from './assembly.ts';
import { letOthersRun } from './turns.ts';

/** In bytes or characters. A piece takes about a millisecond to parse, scrub or write. */
export const PIECE_SIZE = 64 * 1024;
/** The size that a number or a literal counts as, and that is added to a text's length. */
const MIN_SIZE = 8;

const BUFFER_SIZES = [1 / 8, 1, 8, 64].map((megabytes) => megabytes * 2 ** 20);

/** Either several small neighbouring members of a large value, as a list or an object, or one large member. */
type Piece = { small: Container } | { key: string; large: unknown };

/** Divides one value. It remembers which parts are large, so that its work does not grow with the depth. */
export class Divider {
  readonly #large = new Set<unknown>();

  isLarge(value: unknown): boolean {
    return this.#roughSize(value) > PIECE_SIZE;
  }

  *piecesOf(container: JsonObject): Generator<Piece> {
    const keys = Array.isArray(container) ? undefined : keysOf(container);
    const items = container as unknown as unknown[];
    const length = keys?.length ?? items.length;
    const between = (from: number, to: number): Piece => ({
      small: keys
        ? Object.fromEntries(keys.slice(from, to).map((key) => [key, container[key]]))
        : items.slice(from, to),
    });
    let [start, size] = [0, 0];
    for (let at = 0; at < length; at++) {
      const key = keys?.[at] ?? '';
      const part = keys ? container[key] : items[at];
      const own = this.#roughSize(part);
      size += key.length + own;
      if (size <= PIECE_SIZE) continue;
      const isLarge = own > PIECE_SIZE;
      if (!isLarge || start < at) yield between(start, isLarge ? at : at + 1);
      if (isLarge) yield { key, large: part };
      [start, size] = [at + 1, 0];
    }
    if (start < length) yield between(start, length);
  }

  /** Stops counting once it is past a piece. */
  #roughSize(value: unknown): number {
    if (typeof value === 'string') return MIN_SIZE + value.length;
    if (!isContainer(value) || typeof value.toJSON === 'function') return MIN_SIZE;
    if (this.#large.has(value)) return Number.POSITIVE_INFINITY;
    let size = MIN_SIZE;
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length && size <= PIECE_SIZE; at++) size += this.#roughSize(value[at]);
    } else {
      for (const key of keysOf(value)) {
        size += key.length + this.#roughSize(value[key]);
        if (size > PIECE_SIZE) break;
      }
    }
    if (size > PIECE_SIZE) this.#large.add(value);
    return size;
  }
}

export function isLarge(value: unknown): boolean {
  return new Divider().isLarge(value);
}

/** Never splits a surrogate pair. */
export function* slicesOfText(text: string): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_SIZE;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    yield text.slice(start, end);
  }
}

export async function* slicesOfBytes(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let at = 0; at < bytes.length; at += PIECE_SIZE) {
    if (at > 0) await letOthersRun();
    yield bytes.subarray(at, at + PIECE_SIZE);
  }
}

export async function decodeInPieces(bytes: Buffer): Promise<string> {
  if (bytes.length <= PIECE_SIZE) return bytes.toString();
  const decoder = new StringDecoder();
  return (
    (await Array.fromAsync(slicesOfBytes(bytes), (slice) => decoder.write(slice))).join('') + decoder.end()
  );
}

export async function* bytesOfText(text: string): AsyncGenerator<Buffer> {
  for (const slice of slicesOfText(text)) {
    yield Buffer.from(slice);
    if (text.length > PIECE_SIZE) await letOthersRun();
  }
}

export function encodeInPieces(text: string): Promise<Buffer> {
  return gather(bytesOfText(text));
}

/** Joins chunks as they are added. Joining them at the end would take twice the memory, and a long stall. */
export class GrowingBuffer {
  #buffer: Buffer = Buffer.alloc(0);
  #length = 0;

  add(chunk: Buffer): void {
    const length = this.#length + chunk.length;
    if (this.#length === 0) this.#buffer = chunk;
    else {
      if (length > this.#buffer.length) {
        const earlier = this.bytes;
        // Pages that are never written take no memory. With steps of 8 and 64 MB, no copy is long enough to stall.
        this.#buffer = Buffer.allocUnsafe(BUFFER_SIZES.find((step) => step >= length) ?? 2 * length);
        earlier.copy(this.#buffer);
      }
      chunk.copy(this.#buffer, this.#length);
    }
    this.#length = length;
  }

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.#length);
  }
}

export async function gather(chunks: AsyncIterable<Buffer | string>): Promise<Buffer> {
  const buffer = new GrowingBuffer();
  for await (const chunk of chunks) buffer.add(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
  return buffer.bytes;
}
