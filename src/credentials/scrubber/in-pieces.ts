import { changeInPieces } from '../../base/large-json/change.ts';
import {
  bytesOfText,
  decodeInPieces,
  gather,
  PIECE_SIZE,
  slicesOfBytes,
} from '../../base/large-json/pieces.ts';
import type { Scrubber } from './scrubber.ts';

/** Like `scrubber.json`, but lets other work run meanwhile. */
export function scrubInPieces<Value>(scrubber: Scrubber, value: Value): Promise<Value> {
  if (scrubber.isEmpty) return Promise.resolve(value);
  return changeInPieces(
    value,
    (small) => scrubber.json(small),
    async (text) => {
      const clean = await scrubbedIfNeeded(scrubber, () => bytesOfText(text));
      return clean ? decodeInPieces(clean) : text;
    },
  );
}

export async function scrubBytesInPieces(scrubber: Scrubber, bytes: Buffer): Promise<Buffer> {
  if (bytes.length <= PIECE_SIZE || scrubber.isEmpty) return scrubber.bytes(bytes);
  return (await scrubbedIfNeeded(scrubber, () => slicesOfBytes(bytes))) ?? bytes;
}

/** Nearly every reply holds no secret, so a first pass finds out without making a copy. */
async function scrubbedIfNeeded(
  scrubber: Scrubber,
  slices: () => AsyncIterable<Buffer>,
): Promise<Buffer | undefined> {
  const finder = scrubber.finder();
  for await (const slice of slices()) finder.write(slice);
  return finder.end().length > 0 ? gather(scrubber.stream(slices())) : undefined;
}
