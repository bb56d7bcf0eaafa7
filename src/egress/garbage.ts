import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const BYTES_BETWEEN_SWEEPS = 2 * 1024 * 1024;

let unswept = 0;
let collect: ((options: { type: 'minor' | 'major' }) => void) | undefined;

/**
 * Each read from a socket is a new buffer outside V8's heap, and V8 lets some 100 MB of dead buffers pile up before
 * it collects. They are all young, so a minor collection frees them.
 */
export function noteRelayed(bytes: number): void {
  unswept += bytes;
  if (unswept < BYTES_BETWEEN_SWEEPS) return;
  unswept = 0;
  collectGarbage('minor');
}

export function collectGarbage(type: 'minor' | 'major'): void {
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc');
  }
  collect?.({ type });
}

export async function* relayed(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of source) {
    noteRelayed(chunk.length);
    yield chunk;
  }
}
