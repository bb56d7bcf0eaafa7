import { execFile } from 'node:child_process';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

// A repository's own config could name a file monitor, which git would run, or have it fetch from the network.
const SAFETY = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'protocol.allow=never',
  'protocol.file.allow=always',
];

/** Set when we are run from a git hook. They would point every command at that one repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/;

export function git(folder: string, ...args: string[]): Promise<{ stdout: string; stderr: string }> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  return promisify(execFile)('git', [...SAFETY.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: folder,
    env: { ...Object.fromEntries(inherited), LC_ALL: 'C' },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}

/** What git prints, or undefined if it says no. */
export function askGit(folder: string, ...args: string[]): Promise<string | undefined> {
  return git(folder, ...args).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );
}

export function complaintOf(error: unknown): string {
  return String(Object(error).stderr ?? '').trim();
}

export function temporaryFolder(): ReturnType<typeof mkdtempDisposable> {
  return mkdtempDisposable(join(tmpdir(), 'tollgate-'));
}
