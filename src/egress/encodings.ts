import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';
import { TollgateError } from '../base/errors.ts';
import type { HeaderTable } from './request.ts';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);
/** Each layer takes a decoder's memory, and nothing honest has more. */
const MAX_LAYERS = 3;

/** The encodings that are still on a parsed message's body, in the order that they were applied. */
export function encodingsIn(headers: HeaderTable): string[] {
  const { 'content-encoding': content = '', 'transfer-encoding': transfer = 'chunked' } = headers;
  if (content === '' && transfer === 'chunked') return [];
  return `${content},${transfer}`
    .split(',')
    .map((encoding) => encoding.trim().toLowerCase())
    .filter((encoding) => !['', 'identity', 'chunked'].includes(encoding));
}

export function decoded(body: Readable, encodings: string[]): Readable {
  const decoders = encodings.flatMap((encoding) => DECODERS.get(encoding) ?? []);
  if (decoders.length < encodings.length || decoders.length > MAX_LAYERS) {
    throw new TollgateError(
      'upstream_unreachable',
      'The reply has a Content-Encoding that the proxy cannot check for secrets. Ask for gzip, br, zstd or identity.',
    );
  }
  return decoders.reduceRight<Readable>((source, createDecoder) => source.compose(createDecoder()), body);
}

/** An Accept-Encoding without the choices that the proxy could not read. */
export function readableChoices(accepted: string): string {
  const readable = accepted
    .split(',')
    .filter((choice) => DECODERS.has(choice.split(';', 1)[0]?.trim() ?? ''));
  return readable.join(',').trim() || 'identity';
}
