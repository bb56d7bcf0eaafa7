import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { extract } from 'tar';
import { MINUTE } from '../../base/clock.ts';
import { codeOf, TollgateError } from '../../base/errors.ts';
import type { HarnessProgram } from './harness.ts';
import { HARNESSES, type HarnessName } from './index.ts';

const DOWNLOAD_TIMEOUT_MS = 15 * MINUTE;

/** Keeps harness programs in Tollgate's own folder. One that the machine already has is never used. */
export class HarnessInstaller {
  readonly #folder: string;

  constructor(dataDir: string) {
    this.#folder = join(dataDir, 'harnesses');
  }

  isInstalled(name: HarnessName): boolean {
    return Object.values(this.#programs(name)).every((path) => existsSync(path));
  }

  /** What a sandbox needs in order to run the harness, from each program's name to its path. */
  programsOf(name: HarnessName): Record<string, string> {
    if (this.isInstalled(name)) return this.#programs(name);
    throw new TollgateError(
      'harness_not_installed',
      `The harness "${name}" is not installed on the server. Install it with: tollgate harness install ${name}`,
    );
  }

  /** The program appears whole or not at all. */
  async install(name: HarnessName): Promise<void> {
    const { program } = HARNESSES[name];
    if (!program || this.isInstalled(name)) return;
    await mkdir(this.#folder, { recursive: true });
    const staging = await mkdtemp(join(this.#folder, '.download-'));
    try {
      const file = await download(program, staging);
      await extract({ file, cwd: staging, strip: 1, strict: true }, [`package/${program.name}`]);
      await chmod(join(staging, program.name), 0o755);
      const path = this.#pathOf(name, program);
      await mkdir(dirname(path), { recursive: true });
      await rename(join(staging, program.name), path);
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }

  #programs(name: HarnessName): Record<string, string> {
    const { program } = HARNESSES[name];
    return program ? { [program.name]: this.#pathOf(name, program) } : {};
  }

  #pathOf(name: HarnessName, program: HarnessProgram): string {
    return join(this.#folder, name, program.version, program.name);
  }
}

/** Through npm itself, so that the operator's registry and proxy settings apply. No script of the package runs. */
async function download({ packages, version }: HarnessProgram, folder: string): Promise<string> {
  const published = packages[process.arch];
  if (!published) throw failure(`There is no build for ${process.arch} processors. Use harness = "command".`);
  const spec = `${published.name}@${version}`;
  try {
    const args = ['pack', spec, '--ignore-scripts', '--no-update-notifier', '--loglevel=error'];
    await promisify(execFile)('npm', args, { cwd: folder, timeout: DOWNLOAD_TIMEOUT_MS });
  } catch (error) {
    const cause =
      /npm error code (\w+)/.exec(String(error))?.[1] ??
      (codeOf(error) === 'ENOENT' ? 'not found' : 'it was stopped');
    throw failure(
      `npm could not fetch ${spec} (${cause}). Check that npm is on the server's PATH and can reach its registry.`,
    );
  }

  const [tarball = ''] = await readdir(folder);
  const hash = createHash('sha512');
  await pipeline(createReadStream(join(folder, tarball)), hash);
  if (`sha512-${hash.digest('base64')}` !== published.integrity) {
    throw failure(
      `The download of ${spec} is not the build that Tollgate was tested with. Check the server's npm registry.`,
    );
  }
  return join(folder, tarball);
}

function failure(message: string): TollgateError {
  return new TollgateError('harness_install_failed', message);
}
