// The format of a pack: https://git-scm.com/docs/gitformat-pack

import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { inflateSync, type Zlib } from 'node:zlib';
import type { RequestMemory } from '../request-memory.ts';
import type { HeadReader } from './packets.ts';

const PACK_HEADER_BYTES = 12;
/** More than an entry's type, size and base can take. */
const ENTRY_HEADER_BYTES = 64;
const TYPES = { commit: 1, deltaByOffset: 6, deltaById: 7 };

const MAX_COMMITS = 20_000;
const MAX_COMMIT_BYTES = 2 ** 20;
const MAX_TOTAL_BYTES = 16 * 2 ** 20;
const COMMITS_IN_ONE_TURN = 200;

export type ObjectFormat = 'sha1' | 'sha256';

/** Undefined unless `start` is the start of a pack. */
export function objectCountIn(start: Buffer): number | undefined {
  const isPack = start.length >= PACK_HEADER_BYTES && start.toString('latin1', 0, 4) === 'PACK';
  return isPack ? start.readUInt32BE(8) : undefined;
}

/**
 * The parents of each commit at the start of a pack, which is where git puts its commits. Each id is computed here, so
 * a sandbox cannot give a commit other parents than it has. What cannot be read is left out, and so proves nothing.
 */
export async function parentsInPack(
  reader: HeadReader,
  format: ObjectFormat,
  memory: RequestMemory,
): Promise<Map<string, string[]>> {
  const count = Math.min(objectCountIn(await reader.take(PACK_HEADER_BYTES)) ?? 0, MAX_COMMITS);
  const parents = new Map<string, string[]>();
  /** By offset and by id, since a delta can name its base either way. */
  const commits = new Map<number | string, Buffer>();
  for (let index = 1, total = 0; index <= count && total < MAX_TOTAL_BYTES; index++) {
    const { offset } = reader;
    const { commit, inflatedBytes = 0 } = (await readCommit(reader, format, commits)) ?? {};
    if (!commit) break;
    // A long delta can make a short commit.
    total += Math.max(commit.length, inflatedBytes);
    memory.add(commit.length);
    const id = createHash(format).update(`commit ${commit.length}\0`).update(commit).digest('hex');
    commits.set(offset, commit).set(id, commit);
    // As for git, only the lines straight after the tree name parents.
    const [, lines = ''] = /^tree \w+\n((?:parent [0-9a-f]+\n){0,100})/.exec(commit.toString('latin1')) ?? [];
    const named = lines.match(/(?<= )\w+/g) ?? [];
    parents.set(
      id,
      named.filter((parent) => parent.length === id.length),
    );
    if (index % COMMITS_IN_ONE_TURN === 0) await nextTurn();
  }
  return parents;
}

async function readCommit(
  reader: HeadReader,
  format: ObjectFormat,
  earlier: Map<number | string, Buffer>,
): Promise<{ commit: Buffer | undefined; inflatedBytes: number } | undefined> {
  const header = new Cursor(await reader.peek(ENTRY_HEADER_BYTES));
  const first = header.byte();
  const type = (first >> 4) & 7;
  const size = (first & 15) + (first & 128 ? 16 * header.size() : 0);
  let base: Buffer | undefined;
  if (type === TYPES.deltaByOffset) base = earlier.get(reader.offset - header.distance());
  if (type === TYPES.deltaById) base = earlier.get(header.bytes(format === 'sha1' ? 20 : 32).toString('hex'));
  if ((type !== TYPES.commit && !base) || !(size > 0 && size <= MAX_COMMIT_BYTES)) return undefined;
  await reader.take(header.at);
  // Compression can make data a little longer.
  const entry = inflate(await reader.peek(2 * size + ENTRY_HEADER_BYTES), size);
  if (entry?.buffer.length !== size) return undefined;
  await reader.take(entry.engine.bytesWritten);
  return { commit: base ? applyDelta(base, new Cursor(entry.buffer)) : entry.buffer, inflatedBytes: size };
}

/** With `info`, zlib also tells how much of its input it used, which is where the next entry begins. */
function inflate(input: Buffer, size: number): { buffer: Buffer; engine: Zlib } | undefined {
  try {
    const options = { info: true, maxOutputLength: size, chunkSize: size + 64 };
    return Object(inflateSync(input, options));
  } catch {
    return undefined;
  }
}

function applyDelta(base: Buffer, delta: Cursor): Buffer | undefined {
  const [baseSize, size] = [delta.size(), delta.size()];
  if (baseSize !== base.length || !(size <= MAX_COMMIT_BYTES)) return undefined;
  const result = Buffer.alloc(size);
  for (let length = 0; length < size; ) {
    const instruction = delta.byte();
    const isCopy = instruction & 128;
    const start = isCopy ? delta.sparse(instruction, 4) : 0;
    const piece = isCopy
      ? base.subarray(start, start + (delta.sparse(instruction >> 4, 3) || 0x10000))
      : delta.bytes(instruction);
    if (piece.length === 0) return undefined;
    length += piece.copy(result, length);
  }
  return result;
}

/** Reads the three ways in which a pack writes numbers. Past the end, every byte is 0. */
class Cursor {
  readonly #bytes: Buffer;
  at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  byte(): number {
    return this.#bytes[this.at++] ?? 0;
  }

  bytes(count: number): Buffer {
    this.at += count;
    return this.#bytes.subarray(this.at - count, this.at);
  }

  /** Seven bits to a byte, the lowest first. */
  size(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Seven bits to a byte, the highest first, and one more for each byte that follows. */
  distance(): number {
    for (let value = 0; ; value = (value + 1) * 128) {
      const byte = this.byte();
      value += byte & 127;
      if (byte < 128) return value;
    }
  }

  /** Up to `count` bytes, the lowest first. Each is present only if its bit of `present` is set. */
  sparse(present: number, count: number): number {
    let value = 0;
    for (let place = 0; place < count; place++)
      if (present & (1 << place)) value += this.byte() * 256 ** place;
    return value;
  }
}
