import { execFile } from 'node:child_process';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';

// A repository's own config could name a file monitor, which git would run, or have it fetch from the network.
const SAFE_SETTINGS = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'protocol.allow=never',
  'protocol.file.allow=always',
];

/** Git sets these when it runs a hook. If inherited, they would point every command at the hook's repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/;

export interface GitOptions {
  input?: string | Buffer | Readable;
  env?: Record<string, string>;
}

export interface GitOutput {
  /** Standard output, undecoded. */
  bytes: Buffer;
  stdout: string;
  stderr: string;
}

/** If git fails, the error has its exit `code` and its outputs. */
export async function runGit(
  folder: string,
  args: string[],
  { input = '', env }: GitOptions = {},
): Promise<GitOutput> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const running = promisify(execFile)(
    'git',
    [...SAFE_SETTINGS.flatMap((setting) => ['-c', setting]), ...args],
    {
      cwd: folder,
      env: { ...Object.fromEntries(inherited), LC_ALL: 'C', ...env },
      encoding: 'buffer',
      maxBuffer: Number.POSITIVE_INFINITY,
    },
  );
  // If the input breaks off, git fails and says so.
  pipeline(input instanceof Readable ? input : [input], running.child.stdin as Writable).catch(() => {});
  const { stdout, stderr } = await running;
  return { bytes: stdout, stdout: String(stdout), stderr: String(stderr) };
}

export function git(folder: string, ...args: string[]): Promise<GitOutput> {
  return runGit(folder, args);
}

/** Like `runGit`. Outside a repository it uses an empty temporary one, so that git still applies .gitignore files. */
export async function gitInAnyFolder(
  folder: string,
  args: string[],
  options?: GitOptions,
): Promise<GitOutput> {
  try {
    return await runGit(folder, args, options);
  } catch (error) {
    if (!stderrOf(error).includes('not a git repository')) throw error;
  }
  await using emptyRepository = await temporaryFolder();
  await git(emptyRepository.path, 'init', '--quiet', '--bare');
  return await runGit(folder, [`--git-dir=${emptyRepository.path}`, '--work-tree=.', ...args], options);
}

/** The items of what git prints with -z. */
export function itemsOf({ stdout }: Pick<GitOutput, 'stdout'>): string[] {
  return stdout.split('\0').filter(Boolean);
}

/** Items as git reads them with -z. */
export function nulSeparated(items: Iterable<string>): string {
  return Array.from(items, (item) => `${item}\0`).join('');
}

/** What git prints, or undefined if it fails. */
export function tryGit(folder: string, ...args: string[]): Promise<string | undefined> {
  return git(folder, ...args).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );
}

export function stderrOf(error: unknown): string {
  return String(Object(error).stderr ?? '').trim();
}

export function temporaryFolder(): ReturnType<typeof mkdtempDisposable> {
  return mkdtempDisposable(join(tmpdir(), 'tollgate-'));
}

/** The id of the object that `name` refers to, or undefined if there is none. */
export function resolveRef(folder: string, name: string): Promise<string | undefined> {
  return tryGit(folder, 'rev-parse', '--quiet', '--verify', name);
}
