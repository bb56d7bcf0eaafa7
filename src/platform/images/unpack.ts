import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { readHead } from '../../sandbox/capture.ts';
import { PROGRAMS_DIR } from '../../sandbox/driver.ts';
import { EXTENSION, sourcesIn, under } from '../../sandbox/own-sources.ts';
import { HOUSEKEEPING } from '../../sandbox/volumes.ts';
import { cacheFull, cannotPull } from './errors.ts';
import type { Descriptor, Registry } from './registry.ts';

const UNPACKER = 'tollgate/unpacker';
const OUTPUT_BYTES = 300;

/**
 * Downloads a layer and applies it to a volume, in a sandbox that has nothing else. Gives the bytes that it wrote.
 * After a failure, the volume is of no use.
 */
export async function unpackLayer(
  { sandboxes, limits }: Parts<'limits' | 'sandboxes'>,
  registry: Registry,
  layer: Descriptor,
  { volume, mostBytes }: { volume: string; mostBytes: number },
): Promise<number> {
  const unpacker = await sandboxes.spawn({
    ...HOUSEKEEPING,
    command: [`${PROGRAMS_DIR}/node`, `/etc/${UNPACKER}/main${EXTENSION}`, '/image', String(mostBytes)],
    volumes: { '/image': volume },
    etcFiles: await unpackerFiles(),
    disk: {
      volumes: [volume],
      limitBytes: limits.image_cache_bytes,
      setting: 'limits.image_cache_bytes',
      files: "The image's files",
      remedy: 'Use a smaller image',
    },
  });
  let failure: TollgateError | undefined;
  let isVerified = false;
  async function* download(): AsyncGenerator<Buffer> {
    try {
      yield* registry.layer(layer);
      isVerified = true;
    } catch (error) {
      if (error instanceof TollgateError) failure = error;
      throw error;
    }
  }
  const [{ text: bytes }, { text: complaint }, exitCode] = await Promise.all([
    readHead(unpacker.stdout, OUTPUT_BYTES),
    readHead(unpacker.stderr, OUTPUT_BYTES),
    unpacker.exited,
    pipeline(download, unpacker.stdin).catch(() => failure && unpacker.stop()),
  ]);
  const error = (await unpacker.outOfDisk) ?? failure;
  if (error) throw error;
  if (bytes.startsWith('too large')) throw cacheFull(registry.image, limits);
  if (exitCode === 0 && isVerified) return Number(bytes);
  const cause = complaint.trim().replace(/\p{Cc}/gu, ' ') || `exit code ${exitCode}`;
  throw cannotPull(
    registry.image,
    `Its layer ${layer.digest} cannot be unpacked (${cause}). Build the image again.`,
  );
}

async function unpackerFiles(): Promise<Record<string, string>> {
  return under(UNPACKER, {
    ...sourcesIn(join(import.meta.dirname, 'unpacker')),
    'node_modules/tar/package.json': '{"type":"module","main":"index.js"}',
    // The package is one bundled file.
    'node_modules/tar/index.js': await readFile(new URL(import.meta.resolve('tar')), 'utf8'),
  });
}
