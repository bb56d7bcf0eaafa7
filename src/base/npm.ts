import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';

export class NpmFailure extends Error {
  /** npm's own code, such as E404, or else a few words. */
  readonly reason: string;

  constructor(cause: unknown) {
    super('npm failed', { cause });
    this.reason = /npm error code (\w+)/.exec(String(cause))?.[1] ?? 'it was stopped';
  }
}

/**
 * Runs npm itself, so that the operator's registry and proxy settings apply. No script of a package runs, and the
 * cache is kept in `folder`. Gives what npm printed, or throws an NpmFailure.
 */
export async function runNpm(args: string[], folder: string, signal: AbortSignal): Promise<string> {
  const options = [
    '--ignore-scripts',
    '--no-update-notifier',
    '--loglevel=error',
    // npm would otherwise take over a minute to report a registry that it cannot reach.
    '--fetch-retry-mintimeout=1000',
    '--fetch-retry-maxtimeout=4000',
    `--cache=${join(folder, 'cache')}`,
  ];
  // The TOLLGATE_ variables hold the master key and the database's password.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('TOLLGATE_')),
  );
  try {
    const how = { cwd: folder, env, signal, killSignal: 'SIGKILL' } as const;
    return (await promisify(execFile)(process.execPath, [ownNpm(), ...args, ...options], how)).stdout;
  } catch (error) {
    throw new NpmFailure(error);
  }
}

/** Tollgate depends on npm, since the machine's may be too old to know the options that keep it to its registry. */
function ownNpm(): string {
  return join(dirname(createRequire(import.meta.url).resolve('npm/package.json')), 'bin/npm-cli.js');
}

/** Downloads each package's tarball into `folder`, and gives the files' names in the same order. */
export async function downloadTarballs(
  specs: string[],
  folder: string,
  signal: AbortSignal,
): Promise<string[]> {
  const printed = await runNpm(['pack', ...specs, '--json=false', '--pack-destination=.'], folder, signal);
  return printed.trim().split('\n');
}

/** A file's hash as npm writes it, such as "sha512-...". */
export async function integrityOf(file: string, algorithm = 'sha512'): Promise<string> {
  const hash = createHash(algorithm);
  await pipeline(createReadStream(file), hash);
  return `${algorithm}-${hash.digest('base64')}`;
}
