import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip } from 'node:zlib';
import { Parser } from 'tar';
import type { Package } from './sources.ts';

const CACHE = join(import.meta.dirname, '../../node_modules/.cache/catalog');
const CHUNK_BYTES = 1024 * 1024;

/** The files of a package at `paths`. Nothing of it is installed or run. */
export async function readPackage(source: Package, paths: string[]): Promise<Map<string, Buffer>> {
  const wanted = new Set(paths);
  const files = new Map<string, Buffer>();
  const pathOf = (inArchive: string): string => inArchive.replace('package/', '');
  const parser = new Parser({ filter: (path) => wanted.has(pathOf(path)) });
  let [path, chunks]: [string, Uint8Array[]] = ['', []];
  // Two of these unpack to 400 MB, so reading stops at the last file that is wanted.
  const archive = createReadStream(await tarballOf(source), { highWaterMark: CHUNK_BYTES });
  // The loop gets any error. The callback takes the one that leaving the loop early causes.
  for await (const chunk of pipeline(archive, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})) {
    parser.push(chunk as Buffer);
    for (let event = parser.next(); event; event = parser.next()) {
      if (event.type === 'entry') [path, chunks] = [pathOf(event.entry.path), []];
      if (event.type === 'body') chunks.push(event.data);
      if (event.type === 'entryEnd') files.set(path, Buffer.concat(chunks));
    }
    if (files.size === wanted.size) return files;
  }
  throw new Error(`${source.name} has no ${paths.filter((path) => !files.has(path)).join(', ')}`);
}

async function tarballOf({ name, version, integrity }: Package): Promise<string> {
  const file = `${name.replace('@', '').replace('/', '-')}-${version}.tgz`;
  const isIntact = async (path: string): Promise<boolean> =>
    existsSync(path) && `sha512-${hash('sha512', await readFile(path), 'base64')}` === integrity;
  const kept = join(CACHE, file);
  if (await isIntact(kept)) return kept;

  await mkdir(CACHE, { recursive: true });
  const folder = await mkdtemp(join(CACHE, 'download-'));
  try {
    const flags = ['--ignore-scripts', '--loglevel=error', '--dry-run=false', `--pack-destination=${folder}`];
    await promisify(execFile)('npm', ['pack', ...flags, `${name}@${version}`]);
    if (!(await isIntact(join(folder, file)))) {
      throw new Error(
        `The registry's ${name}@${version} does not have the checksum in scripts/catalog/sources.ts`,
      );
    }
    await rename(join(folder, file), kept);
    return kept;
  } finally {
    await rm(folder, { recursive: true });
  }
}
