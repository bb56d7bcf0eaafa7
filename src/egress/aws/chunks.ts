import { hash } from 'node:crypto';
import { type Limits, tooLarge } from '../../base/limits.ts';
import type { RequestMemory } from '../request-memory.ts';
import { unsignable } from './call.ts';

const CHUNK_HEAD = /^([0-9a-f]{1,12});chunk-signature=[0-9a-f]{64}\r\n$/i;
const TRAILER_SIGNATURE = /^(x-amz-trailer-signature: ?)[0-9a-f]{64}/m;
const MAX_HEAD_BYTES = 100;
const MAX_TRAILER_BYTES = 16_384;

/** Gives the next signature of the chain, for a chunk or the trailer whose hash is given. */
export type SignNext = (kind: 'PAYLOAD' | 'TRAILER', sha256: string) => Promise<string>;

/**
 * Signs each chunk of an aws-chunked body anew, and its trailer. The length stays the same. A signature comes before
 * its chunk, so one chunk at a time is held.
 */
export async function* signChunks(
  body: AsyncIterable<Buffer> | Buffer[],
  signNext: SignNext,
  limits: Limits,
  memory: RequestMemory,
): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let chunk: { sizeInHex: string; size: number } | undefined;
  let isAtTrailer = false;

  function take(length: number): Buffer {
    const all = held.length === 1 && held[0] ? held[0] : Buffer.concat(held);
    held = length < all.length ? [all.subarray(length)] : [];
    heldBytes -= length;
    memory.release(length);
    return all.subarray(0, length);
  }

  function readHead(): typeof chunk {
    const end = Buffer.concat(held, Math.min(heldBytes, MAX_HEAD_BYTES)).indexOf('\n') + 1;
    if (end === 0 && heldBytes < MAX_HEAD_BYTES) return undefined;
    const [, sizeInHex] = CHUNK_HEAD.exec(take(end).toString('latin1')) ?? [];
    if (!sizeInHex) throw damaged();
    const size = Number.parseInt(sizeInHex, 16);
    if (size > limits.request_bytes) throw tooLarge('A signed chunk', limits, 'request_bytes');
    return { sizeInHex, size };
  }

  for await (const piece of body) {
    memory.add(piece.length);
    held.push(piece);
    heldBytes += piece.length;
    while (!isAtTrailer) {
      chunk ??= readHead();
      // A line break follows the data of each chunk but the last, which is empty.
      const length = chunk?.size ? chunk.size + 2 : 0;
      if (!chunk || heldBytes < length) break;
      const data = take(length);
      const signature = await signNext('PAYLOAD', hash('sha256', data.subarray(0, chunk.size)));
      yield Buffer.from(`${chunk.sizeInHex};chunk-signature=${signature}\r\n`);
      isAtTrailer = length === 0;
      if (!isAtTrailer) yield data;
      chunk = undefined;
    }
    if (isAtTrailer && heldBytes > MAX_TRAILER_BYTES) throw damaged();
  }
  if (!isAtTrailer) throw damaged();
  yield Buffer.from(await signTrailer(take(heldBytes).toString('latin1'), signNext), 'latin1');
}

async function signTrailer(trailer: string, signNext: SignNext): Promise<string> {
  const found = TRAILER_SIGNATURE.exec(trailer);
  if (!found) return trailer;
  const lines = trailer.slice(0, found.index).match(/[^\r\n]+/g) ?? [];
  const signature = await signNext('TRAILER', hash('sha256', lines.map((line) => `${line}\n`).join('')));
  return trailer.replace(TRAILER_SIGNATURE, (_, name) => name + signature);
}

function damaged(): Error {
  return unsignable('Its body is not in the aws-chunked form that x-amz-content-sha256 announces.');
}
