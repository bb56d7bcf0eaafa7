import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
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
    const published = packageOf(name);
    if (!published)
      throw failure(`There is no build for ${process.arch} processors. Use harness = "command".`);
    await mkdir(this.#folder, { recursive: true });
    const staging = await mkdtemp(join(this.#folder, '.download-'));
    try {
      const file = await download(published, staging);
      const wanted = published.programs.map((path) => `package/${path}`);
      const { extract } = await import('tar');
      await extract({ file, cwd: staging, strict: true }, wanted);
      await mkdir(this.#folderOf(name), { recursive: true });
      for (const path of wanted) {
        await chmod(join(staging, path), 0o755);
        await rename(join(staging, path), join(this.#folderOf(name), basename(path)));
      }
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }

  #programs(name: HarnessName): Record<string, string> {
    const files = packageOf(name)?.programs.map((path) => basename(path)) ?? [];
    return Object.fromEntries(files.map((file) => [file, join(this.#folderOf(name), file)]));
  }

  #folderOf(name: HarnessName): string {
    return join(this.#folder, name, HARNESSES[name].program?.version ?? '');
  }
}

function packageOf(name: HarnessName): NpmPackage | undefined {
  return HARNESSES[name].program?.packages[process.arch];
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
