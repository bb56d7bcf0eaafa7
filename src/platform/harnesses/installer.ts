import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, open, readdir, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { MINUTE } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { downloadTarballs, integrityOf, type NpmFailure } from '../../base/npm.ts';
import type { NpmPackage } from './harness.ts';
import { HARNESSES, type HarnessName } from './index.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    installer: HarnessInstaller;
  }
}

const DOWNLOAD_TIMEOUT_MS = 15 * MINUTE;

/** Keeps harness programs in Tollgate's own folder. One that the machine already has is never used. */
export class HarnessInstaller {
  readonly #folder: string;

  constructor(dataDir: string) {
    this.#folder = join(dataDir, 'harnesses');
  }

  isInstalled(name: HarnessName): boolean {
    const paths = Object.values(this.#programs(name));
    return !HARNESSES[name].program || (paths.length > 0 && paths.every((path) => existsSync(path)));
  }

  /** What a sandbox needs in order to run the harness, from each program's name to its path. */
  programsOf(name: HarnessName): Record<string, string> {
    if (this.isInstalled(name)) return this.#programs(name);
    throw new TollgateError(
      'harness_not_installed',
      `The harness "${name}" is not installed on the server. Install it with: tollgate harness install ${name}`,
    );
  }

  /** Each program appears whole or not at all. */
  async install(name: HarnessName): Promise<void> {
    if (this.isInstalled(name)) return;
    const packages = packagesOf(name);
    if (packages.length === 0)
      throw failure(`There is no build for ${process.arch} processors. Use harness = "command".`);
    await mkdir(this.#folder, { recursive: true });
    const staging = await mkdtemp(join(this.#folder, '.download-'));
    try {
      const ready = join(staging, 'ready');
      await mkdir(ready);
      for (const published of packages) await unpack(published, await download(published, staging), ready);
      await mkdir(this.#folderOf(name), { recursive: true });
      for (const [file, path] of Object.entries(this.#programs(name))) {
        await rename(join(ready, file), path).catch((error) => {
          // Another install has just put the same folder there.
          if (!existsSync(path)) throw error;
        });
      }
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }

  #programs(name: HarnessName): Record<string, string> {
    const files = packagesOf(name).flatMap(
      ({ folder, programs }) => folder ?? programs.map((path) => basename(path)),
    );
    return Object.fromEntries(files.map((file) => [file, join(this.#folderOf(name), file)]));
  }

  #folderOf(name: HarnessName): string {
    return join(this.#folder, name, HARNESSES[name].program?.version ?? '');
  }
}

export function packagesOf(name: HarnessName): NpmPackage[] {
  const { packages, companions } = HARNESSES[name].program ?? {};
  return [packages, companions].flatMap((builds) => builds?.[process.arch] ?? []);
}

/** Puts into `target` what the sandbox gets of a package, readable by the sandbox's user whatever the umask. */
export async function unpack(
  { programs, folder, blankOut }: NpmPackage,
  file: string,
  target: string,
): Promise<void> {
  const { extract } = await import('tar');
  const unpacked = await mkdtemp(join(target, '.package-'));
  await extract(
    { file, cwd: unpacked, strict: true, strip: 1 },
    programs.map((path) => `package/${path}`),
  );
  const paths = folder ? ['.', ...(await readdir(unpacked, { recursive: true }))] : programs;
  await Promise.all(paths.map((path) => chmod(join(unpacked, path), 0o755)));
  if (blankOut) await replaceWithSpaces(unpacked, blankOut);
  for (const path of programs) await rename(join(unpacked, path), join(target, basename(path)));
  await (folder ? rename(unpacked, join(target, folder)) : rm(unpacked, { recursive: true }));
}

async function replaceWithSpaces(
  folder: string,
  { path, offset, text }: NonNullable<NpmPackage['blankOut']>,
): Promise<void> {
  await using file = await open(join(folder, path), 'r+');
  const { buffer } = await file.read(Buffer.alloc(text.length), { position: offset });
  if (buffer.toString() !== text) throw failure(`${path} is not the build that Tollgate was tested with.`);
  await file.write(' '.repeat(text.length), offset);
}

async function download(published: NpmPackage, folder: string): Promise<string> {
  const spec = `${published.name}@${published.version}`;
  const [name = ''] = await downloadTarballs([spec], folder, AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS)).catch(
    ({ reason }: NpmFailure) => {
      throw failure(
        `npm could not fetch ${spec} (${reason}). Check that the server can reach its npm registry.`,
      );
    },
  );
  const tarball = join(folder, name);
  if ((await integrityOf(tarball)) === published.integrity) return tarball;
  throw failure(
    `The download of ${spec} is not the build that Tollgate was tested with. Check the server's npm registry.`,
  );
}

function failure(message: string): TollgateError {
  return new TollgateError('harness_install_failed', message);
}
