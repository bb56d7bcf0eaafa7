import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { HARNESSES } from '../../src/platform/harnesses/index.ts';
import { packagesOf, unpack } from '../../src/platform/harnesses/installer.ts';
import { installedOnce } from './program-cache.ts';

const FETCH = `node=$0 script=$1 harness=$2; shift 2
  for spec; do npm pack "$spec" --ignore-scripts --loglevel=error || exit; done > tarballs &&
  mkdir programs && "$node" "$script" "$harness" $(cat tarballs) && mv "$(head -n 1 tarballs)" package.tgz`;

/** A harness's own package as npm serves it, and its programs as Tollgate would install them. */
export function harnessPackage(harness) {
  const specs = packagesOf(harness).map(({ name, version }) => `${name}@${version}`);
  const command = ['sh', '-c', FETCH, process.execPath, import.meta.filename, harness, ...specs];
  const folder = installedOnce(specs.join('+'), command);
  return { tarball: join(folder, 'package.tgz'), programs: join(folder, 'programs') };
}

/** Gives a data folder the harness at once. A real install unpacks hundreds of megabytes. */
export function linkHarness(harness, dataDir) {
  const folder = join(dataDir, 'harnesses', harness);
  mkdirSync(folder, { recursive: true });
  symlinkSync(harnessPackage(harness).programs, join(folder, HARNESSES[harness].program.version));
}

if (import.meta.main) {
  const [harness, ...tarballs] = process.argv.slice(2);
  for (const [index, published] of packagesOf(harness).entries())
    await unpack(published, tarballs[index], 'programs');
}
