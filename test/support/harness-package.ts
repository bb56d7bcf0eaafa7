import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { HARNESSES } from '../../src/platform/harnesses/index.ts';
import { installedOnce } from './program-cache.ts';

const FETCH = `npm pack "$0" --ignore-scripts --loglevel=error && mv ./*.tgz package.tgz && mkdir programs &&
  tar --extract --file package.tgz --directory programs --transform 's|.*/||' "$@"`;

/** A harness's package as npm serves it, and its programs as Tollgate would install them. */
export function harnessPackage(harness) {
  const { name, version, programs } = HARNESSES[harness].program.packages[process.arch];
  const spec = `${name}@${version}`;
  const folder = installedOnce(spec, ['sh', '-c', FETCH, spec, ...programs.map((path) => `package/${path}`)]);
  return { tarball: join(folder, 'package.tgz'), programs: join(folder, 'programs') };
}

/** Gives a data folder the harness at once. A real install unpacks hundreds of megabytes. */
export function linkHarness(harness, dataDir) {
  const folder = join(dataDir, 'harnesses', harness);
  mkdirSync(folder, { recursive: true });
  symlinkSync(harnessPackage(harness).programs, join(folder, HARNESSES[harness].program.version));
}
