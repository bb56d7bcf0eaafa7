import type { Hmac } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { constants, createZstdCompress, createZstdDecompress } from 'node:zlib';
import { z } from 'zod';
import type { Value } from '../../base/database/any-table.ts';
import { codeOf, TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import type { MasterKey } from '../../credentials/encryption.ts';

/** The version of the file's layout, which docs/backup.md describes. */
export const LAYOUT_VERSION = 1;

const PURPOSE = 'backup';
const NEWLINE = 0x0a;
const CHUNK_BYTES = 2 ** 18;
const MAX_HEADER_BYTES = 2 ** 16;
/** V8 cannot make a longer string, so a real backup has no longer line. */
const MAX_LINE_BYTES = 2 ** 29;
const TAR_LINE = /^\{"tar":(\d+)\}\n/;
const SIGNATURE_LINE = /^\{"signature":/;

const headerSchema = z.object({
  tollgate_backup: z.int(),
  /** The version of Tollgate that wrote the backup. */
  version: z.string(),
  /** How many migrations the database had had. */
  format: z.int().positive(),
  key_id: z.string(),
  created_at: z.iso.datetime(),
});

export type Header = z.output<typeof headerSchema>;

/** Some rows of a table; the start of a volume; or the next piece of that volume's tar archive. */
export type Entry =
  { table: string; columns: string[]; rows: Value[][] } | { volume: string } | { tar: Buffer };

/** Writes the header and the entries, and last the signature of them all. */
export function writeBackup(
  file: FileHandle,
  key: MasterKey,
  entries: AsyncIterable<Header | Entry>,
  signal: AbortSignal,
): Promise<void> {
  async function* parts(): AsyncGenerator<Buffer> {
    const signer = key.signer(PURPOSE);
    for await (const entry of entries) {
      for (const part of 'tar' in entry ? [lineOf({ tar: entry.tar.length }), entry.tar] : [lineOf(entry)]) {
        signer.update(part);
        yield part;
      }
    }
    yield signatureLine(signer);
  }
  const compressor = createZstdCompress({
    chunkSize: CHUNK_BYTES,
    params: { [constants.ZSTD_c_checksumFlag]: 1 },
  });
  return pipeline(parts, compressor, (bytes) => file.writeFile(bytes), { signal });
}

/** Reads the header without verifying it. Only `readEntries` checks the signature. */
export async function readHeader(path: string): Promise<Header> {
  for await (const { bytes: line } of partsOf(path, MAX_HEADER_BYTES)) {
    const [, layout] = /^\{"tollgate_backup":(\d+),/.exec(line.toString()) ?? [];
    if (Number(layout) > LAYOUT_VERSION) throw tooNew(path);
    try {
      return headerSchema.parse(readJson(line.toString()));
    } catch {
      break;
    }
  }
  throw new TollgateError(
    'invalid_archive',
    `${path} is not a Tollgate backup, or it is cut short or damaged. Give a file that "tollgate backup" wrote, as it wrote it.`,
  );
}

/** Yields the entries, and throws at the end unless the file is whole and unchanged. */
export async function* readEntries(
  path: string,
  key: MasterKey,
  signal: AbortSignal,
): AsyncGenerator<Entry, undefined> {
  const signer = key.signer(PURPOSE);
  let isHeader = true;
  for await (const { bytes, isRaw } of partsOf(path, MAX_LINE_BYTES)) {
    signal.throwIfAborted();
    if (!isRaw && SIGNATURE_LINE.test(startOf(bytes))) {
      if (bytes.equals(signatureLine(signer))) return;
      break;
    }
    signer.update(bytes);
    if (isRaw) yield { tar: bytes };
    else if (!isHeader && !TAR_LINE.test(startOf(bytes))) yield parse(bytes, path);
    isHeader = false;
  }
  throw damaged(path);
}

function parse(line: Buffer, path: string): Entry {
  try {
    return readJson(line.toString());
  } catch {
    throw damaged(path);
  }
}

function damaged(path: string): TollgateError {
  return new TollgateError(
    'invalid_archive',
    `${path} is cut short, damaged or altered, so nothing was restored. Copy it again, or use another backup.`,
  );
}

export function tooNew(path: string): TollgateError {
  return new TollgateError('invalid_archive', `${path} was written by a newer Tollgate. Upgrade this one.`);
}

function lineOf(value: object): Buffer {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}

function signatureLine(signer: Hmac): Buffer {
  return lineOf({ signature: signer.digest('hex') });
}

function startOf(line: Buffer): string {
  return line.toString('latin1', 0, 32);
}

/** Yields each line with its newline, and the raw bytes that follow a tar line. Stops at a line that is too long. */
async function* partsOf(
  path: string,
  maxLineBytes: number,
): AsyncGenerator<{ bytes: Buffer; isRaw: boolean }> {
  let [unfinished, length, rawLeft]: [Buffer[], number, number] = [[], 0, 0];
  for await (let chunk of decompressed(path)) {
    while (chunk.length > 0) {
      const piece = chunk.subarray(0, rawLeft || chunk.indexOf(NEWLINE) + 1 || chunk.length);
      chunk = chunk.subarray(piece.length);
      if (rawLeft > 0) {
        rawLeft -= piece.length;
        yield { bytes: piece, isRaw: true };
        continue;
      }
      unfinished.push(piece);
      length += piece.length;
      if (length > maxLineBytes) return;
      if (piece.at(-1) !== NEWLINE) continue;
      const line = Buffer.concat(unfinished);
      [unfinished, length, rawLeft] = [[], 0, Number(TAR_LINE.exec(startOf(line))?.[1] ?? 0)];
      yield { bytes: line, isRaw: false };
    }
  }
}

/** Yields as much as can be decompressed, and stops silently at damage. */
async function* decompressed(path: string): AsyncGenerator<Buffer> {
  const decompressor = createZstdDecompress({ chunkSize: CHUNK_BYTES });
  // The pipeline's error also reaches the reader below.
  pipeline(createReadStream(path, { highWaterMark: CHUNK_BYTES }), decompressor).catch(() => {});
  try {
    yield* decompressor;
  } catch (error) {
    if (!/^Z(STD)?_/.test(codeOf(error) ?? '')) throw error;
  }
}
