import { pipeline, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip, type Zlib } from 'node:zlib';
import { codeOf, TollgateError } from '../errors.ts';

interface Decoder {
  create(): Transform & Zlib;
  /** The most output that a stream can make the decoder keep in memory. */
  windowBytes: number;
}

const ZLIB: Decoder = { create: createUnzip, windowBytes: 2 ** 15 };
// Not zstd: Node's decoder ends quietly after the first frame.
const DECODERS = new Map<string, Decoder>([
  ['gzip', ZLIB],
  ['x-gzip', ZLIB],
  ['deflate', ZLIB],
  ['br', { create: createBrotliDecompress, windowBytes: 2 ** 24 }],
]);
/** No legitimate message is compressed more often. */
const MAX_LAYERS = 3;

/** Charsets in which ASCII text has other bytes. Some frameworks answer in whichever charset a request names. */
const NON_ASCII_CHARSET =
  /charset\s*=\s*"?(x-)?(utf[-_]?(7|16|32)|ucs|unicode|ibm|ebcdic|cp-?(0|500|1[01]\d\d))/i;

/** The encodings that are still on a parsed message's body, in the order that they were applied. */
export function encodingsIn(headers: HeaderTable): string[] {
  const { 'content-encoding': content = '', 'transfer-encoding': transfer = 'chunked' } = headers;
  if (content === '' && transfer === 'chunked') return [];
  // Some S3 servers label an object aws-chunked because it was uploaded so.
  return `${content},${transfer}`
    .split(',')
    .map((encoding) => encoding.trim().toLowerCase())
    .filter((encoding) => !['', 'identity', 'chunked', 'aws-chunked'].includes(encoding));
}

export function decoded(
  body: AsyncIterable<Buffer>,
  encodings: string[],
  memory?: { add(bytes: number): void },
): AsyncIterable<Buffer> {
  const decoders = encodings.flatMap((encoding) => DECODERS.get(encoding) ?? []);
  if (decoders.length < encodings.length || decoders.length > MAX_LAYERS) {
    throw uncheckable('Content-Encoding', 'It reads gzip, deflate and br.');
  }
  for (const { windowBytes } of decoders) memory?.add(windowBytes);
  return decoders.reduceRight(decodedBy, body);
}

async function* decodedBy(source: AsyncIterable<Buffer>, { create }: Decoder): AsyncGenerator<Buffer> {
  const decoder = create();
  try {
    // Not `compose`, which never ends if the compressed stream is cut short.
    yield* pipeline(source, decoder, () => {});
  } catch (error) {
    // Some servers label an empty body as compressed.
    if (decoder.bytesWritten > 0 || codeOf(error) !== 'Z_BUF_ERROR') throw error;
  }
}

/** What to ask for in place of the sandbox's Accept-Encoding. Every host has gzip, and it takes little memory. */
export function readableEncoding(accepted: string): string {
  return /gzip/i.test(accepted) ? 'gzip' : 'identity';
}

export function requireReadableCharset({ 'content-type': type = '' }: HeaderTable): void {
  if (NON_ASCII_CHARSET.test(`${type}`)) throw uncheckable('charset', 'Ask for UTF-8.');
}

function uncheckable(what: string, fix: string): TollgateError {
  return new TollgateError(
    'upstream_unreachable',
    `The reply has a ${what} that the proxy cannot check for secrets. ${fix}`,
  );
}

export type HeaderTable = NodeJS.Dict<string | string[]>;
