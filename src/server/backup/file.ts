import type { Hmac } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { constants, createZstdCompress, createZstdDecompress } from 'node:zlib';
import { z } from 'zod';
import type { Value } from '../../base/database/any-table.ts';
import type { Vault } from '../../base/encryption.ts';
import { codeOf, TollgateError } from '../../base/errors.ts';

/** Of the file's layout, which docs/backup.md describes. */
export const LAYOUT = 1;

const PURPOSE = 'backup';
const NEWLINE = 0x0a;
const CHUNK_BYTES = 2 ** 18;
const MAX_HEADER_BYTES = 2 ** 16;
/** No string is longer, so no line that was written is. */
const MAX_LINE_BYTES = 2 ** 29;
const SIGNATURE = Buffer.from('{"signature":');

const headerSchema = z.object({
  tollgate_backup: z.int(),
  /** Of the Tollgate that wrote it. */
  version: z.string(),
  /** How many migrations the database had had. */
  format: z.int().positive(),
  key_id: z.string(),
  created_at: z.iso.datetime(),
});

export type Header = z.output<typeof headerSchema>;

/** Some rows of a table; the start of a volume; or the next piece of that volume's tar archive, in base64. */
export type Entry =
  { table: string; columns: string[]; rows: Value[][] } | { volume: string } | { tar: string };

/** Writes the header and the entries as lines of JSON, and last the signature of them all. */
export function writeBackup(
  file: FileHandle,
  vault: Vault,
  entries: AsyncIterable<Header | Entry>,
  signal: AbortSignal,
): Promise<void> {
  async function* lines(): AsyncGenerator<Buffer | string> {
    const signer = vault.signer(PURPOSE);
    for await (const entry of entries) {
      const line = Buffer.from(`${JSON.stringify(entry)}\n`);
      signer.update(line);
      yield line;
    }
    yield signatureLine(signer);
  }
  const compressor = createZstdCompress({
    chunkSize: CHUNK_BYTES,
    params: { [constants.ZSTD_c_checksumFlag]: 1 },
  });
  return pipeline(lines, compressor, (bytes) => file.writeFile(bytes), { signal });
}

/** What the file says of itself. Only `signedLines` shows that to be true. */
export async function readHeader(path: string): Promise<Header> {
  for await (const line of linesOf(path, MAX_HEADER_BYTES)) {
    const [, layout] = /^\{"tollgate_backup":(\d+),/.exec(line.toString()) ?? [];
    if (Number(layout) > LAYOUT) throw tooNew(path);
    try {
      return headerSchema.parse(JSON.parse(line.toString()));
    } catch {
      break;
    }
  }
  throw new TollgateError(
    'invalid_archive',
    `${path} is not a Tollgate backup, or its beginning is damaged. Give a file that "tollgate backup" wrote, as it wrote it.`,
  );
}

/** The JSON of each entry. It throws at the end, unless the file is whole and unchanged. */
export async function* signedLines(path: string, vault: Vault): AsyncGenerator<Buffer> {
  const signer = vault.signer(PURPOSE);
  let isHeader = true;
  for await (const line of linesOf(path, MAX_LINE_BYTES)) {
    if (line.subarray(0, SIGNATURE.length).equals(SIGNATURE)) {
      if (line.toString() === signatureLine(signer)) return;
      break;
    }
    signer.update(line);
    if (!isHeader) yield line;
    isHeader = false;
  }
  throw new TollgateError(
    'invalid_archive',
    `${path} is cut short, damaged or altered, so nothing was restored. Copy it again, or use another backup.`,
  );
}

export function tooNew(path: string): TollgateError {
  return new TollgateError('invalid_archive', `${path} was written by a newer Tollgate. Upgrade this one.`);
}

function signatureLine(signer: Hmac): string {
  return `${JSON.stringify({ signature: signer.digest('hex') })}\n`;
}

/** Each line with its end, up to the first that is too long or cannot be decompressed. */
async function* linesOf(path: string, maxBytes: number): AsyncGenerator<Buffer> {
  const text = createZstdDecompress({ chunkSize: CHUNK_BYTES });
  // Its error also reaches the loop below.
  pipeline(createReadStream(path), text).catch(() => {});
  let [pieces, length]: [Buffer[], number] = [[], 0];
  try {
    for await (let chunk of text as AsyncIterable<Buffer>) {
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
        yield Buffer.concat([...pieces, chunk.subarray(0, end + 1)]);
        [pieces, length, chunk] = [[], 0, chunk.subarray(end + 1)];
      }
      pieces.push(chunk);
      length += chunk.length;
      if (length > maxBytes) return;
    }
  } catch (error) {
    if (!/^Z(STD)?_/.test(codeOf(error) ?? '')) throw error;
  }
}
