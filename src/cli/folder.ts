import { execFile } from 'node:child_process';
import { existsSync, lstatSync } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { create, type PackInput, WriteEntry } from 'tar';
import { DATA_FILES } from '../base/data-folder.ts';
import { codeOf } from '../base/errors.ts';
import { CliError } from './exit.ts';

/** The parts of .git that are history. Its config, hooks and logs stay behind: they can hold credentials. */
const GIT_HISTORY = /^\.git\/(HEAD|index|sharedindex\.\w+|packed-refs|shallow|refs|reftable|objects)(\/|$)/;
const HARMLESS_GIT_SETTINGS =
  /^(core\.repositoryformatversion|extensions\.(objectformat|refstorage)|remote\..+\.(url|fetch)|branch\..+\.(remote|merge))$/;

export interface PackedFolder {
  fileCount: number;
  tar: Readable;
}

/** The folder as a tar stream, without what git ignores and without any Tollgate data folder. */
export async function packFolder(folder: string): Promise<PackedFolder> {
  if (!lstatSync(`${folder}/.`, { throwIfNoEntry: false }))
    throw new CliError(`There is no folder ${folder}. Check --dir.`);
  const isInDataFolder = dataFolderTest(folder);
  const files = (await unignoredFiles(folder)).filter((path) => !isInDataFolder(path));
  // The "./" keeps tar from reading a name that begins with "@" as another archive.
  const entries: PackInput[] = [...files.map((path) => `./${path}`), ...(await history(folder))];
  const tar =
    entries.length > 0
      ? Readable.fromWeb(create({ cwd: folder, portable: true, noDirRecurse: true, strict: true }, entries))
      : Readable.from([Buffer.alloc(1024)]);
  return { fileCount: files.length, tar };
}

async function unignoredFiles(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const path of new Set(await gitListing(folder))) {
    const entry = lstatSync(join(folder, path), { throwIfNoEntry: false });
    if (entry?.isFile() || entry?.isSymbolicLink()) files.push(path);
    // git lists a submodule or a nested repository as one entry, and it has ignore rules of its own.
    if (entry?.isDirectory() && existsSync(join(folder, path, '.git'))) {
      for (const inner of await unignoredFiles(join(folder, path))) files.push(join(path, inner));
    }
  }
  return files;
}

async function gitListing(folder: string): Promise<string[]> {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  try {
    return await git(folder, ...list);
  } catch (error) {
    if (!String(error).includes('not a git repository')) throw error;
  }
  // Outside a repository, an empty one lets git apply the folder's .gitignore files all the same.
  const standIn = await mkdtemp(join(tmpdir(), 'tollgate-'));
  try {
    await git(standIn, 'init', '--quiet', '--bare');
    return await git(folder, `--git-dir=${standIn}`, '--work-tree=.', ...list);
  } finally {
    await rm(standIn, { recursive: true });
  }
}

/** So that the agent can read the log and see which repository this is. */
async function history(folder: string): Promise<PackInput[]> {
  const gitDir = join(folder, '.git');
  if (!lstatSync(gitDir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const paths = (await readdir(gitDir, { recursive: true }))
    .map((path) => `.git/${path}`)
    .filter((path) => GIT_HISTORY.test(path));
  const settings = (await git(folder, 'config', '--local', '--list', '-z')).flatMap((setting) => {
    const [key = '', value = ''] = setting.split('\n');
    return HARMLESS_GIT_SETTINGS.test(key)
      ? configLine(key, value.replace(/(?<=^https?:\/\/)[^/]*@/i, ''))
      : [];
  });
  return [
    ...paths,
    new WriteEntry({ path: '.git/config', mode: 0o644, mtime: new Date() }, settings.join('')),
  ];
}

function configLine(key: string, value: string): string {
  const [section, ...middle] = key.split('.');
  const name = middle.pop();
  const subsection = middle.length > 0 ? ` ${JSON.stringify(middle.join('.'))}` : '';
  return `[${section}${subsection}]\n\t${name} = ${JSON.stringify(value)}\n`;
}

/** A data folder holds the master key and every sealed secret. */
function dataFolderTest(root: string): (path: string) => boolean {
  const known = new Map<string, boolean>();
  return function isInside(path: string): boolean {
    if (path === '.') return false;
    const parent = dirname(path);
    if (!known.has(parent))
      known.set(parent, isInside(parent) || existsSync(join(root, parent, DATA_FILES.database)));
    return known.get(parent) === true;
  };
}

async function git(folder: string, ...args: string[]): Promise<string[]> {
  try {
    // A repository's own config could name a file monitor, which git would run.
    const { stdout } = await promisify(execFile)('git', ['-c', 'core.fsmonitor=false', ...args], {
      cwd: folder,
      env: { ...process.env, LC_ALL: 'C' },
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    return stdout.split('\0').filter(Boolean);
  } catch (error) {
    const cause =
      codeOf(error) === 'ENOENT'
        ? 'git is not installed. Install it'
        : `${Object(error).stderr?.trim()}\nFix that`;
    throw new CliError(`Cannot tell which files of ${folder} git ignores: ${cause}, or pass --no-copy.`);
  }
}
