import { existsSync, lstatSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { DATA_FILES } from '../../base/data-folder.ts';
import { codeOf } from '../../base/errors.ts';
import { CliError } from '../exit.ts';
import { note } from '../terminal.ts';
import { complaintOf, git, temporaryFolder } from './git.ts';

export interface ListedFile {
  path: string;
  size: number;
}

const LIST = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];

/** The files that git tracks or does not ignore, less any data folder. One that cannot be seen is an error. */
export async function listFiles(folder: string): Promise<ListedFile[]> {
  const isInDataFolder = dataFolderTest(folder);
  const files: ListedFile[] = [];

  async function add(within: string): Promise<void> {
    for (const name of await unignored(join(folder, within), (path) => isInDataFolder(join(within, path)))) {
      const path = join(within, name);
      const entry = inspect(join(folder, path));
      if (entry?.isFile() || entry?.isSymbolicLink()) files.push({ path, size: entry.size });
      // git lists a submodule or a nested repository as one entry, and it has ignore rules of its own.
      else if (entry?.isDirectory() && existsSync(join(folder, path, '.git'))) await add(path);
    }
  }

  await add('.');
  return files;
}

async function unignored(folder: string, isLeftOut: (path: string) => boolean): Promise<string[]> {
  const { stdout, stderr } = await listing(folder).catch((error) => {
    const cause =
      codeOf(error) === 'ENOENT' ? 'git is not installed. Install it' : `${complaintOf(error)}\nFix that`;
    throw new CliError(`Cannot tell which files of ${folder} git ignores: ${cause}, or pass --no-copy.`);
  });
  for (const [, closed = ''] of stderr.matchAll(/could not open directory '(.*)'/g)) {
    if (!isLeftOut(closed)) {
      throw cannotCopy(join(folder, closed), 'it cannot be read. Change its permissions');
    }
  }
  return [...new Set(stdout.split('\0'))].filter((path) => path !== '' && !isLeftOut(path));
}

async function listing(folder: string): ReturnType<typeof git> {
  try {
    return await git(folder, ...LIST);
  } catch (error) {
    if (!complaintOf(error).includes('not a git repository')) throw error;
  }
  // Outside a repository, an empty one lets git apply the folder's .gitignore files all the same.
  await using standIn = await temporaryFolder();
  await git(standIn.path, 'init', '--quiet', '--bare');
  return await git(folder, `--git-dir=${standIn.path}`, '--work-tree=.', ...LIST);
}

/** Undefined for a file that git tracks and the user has deleted. */
function inspect(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (codeOf(error) === 'EACCES') {
      throw cannotCopy(path, 'its folder cannot be entered. Change its permissions');
    }
    if (path.includes('\ufffd')) throw cannotCopy(path, 'its name is not UTF-8. Rename it');
    return undefined;
  }
}

/** A data folder holds the master key and every sealed secret. */
function dataFolderTest(root: string): (path: string) => boolean {
  const known = new Map<string, boolean>();
  function isDataFolder(folder: string): boolean {
    const has = (name: string): boolean => existsSync(join(root, folder, name));
    const hasRows = has(DATA_FILES.database) || has(DATA_FILES.postgresMark);
    if (!hasRows || !(has(DATA_FILES.masterKey) || has(DATA_FILES.operatorKey))) {
      return false;
    }
    note(`Leaving out ${join(root, folder)}: it is a Tollgate data folder.`);
    return true;
  }
  return function isInside(path: string): boolean {
    if (path === '.') return false;
    const parent = dirname(path);
    if (!known.has(parent)) known.set(parent, isInside(parent) || isDataFolder(parent));
    return known.get(parent) === true;
  };
}

export function cannotCopy(path: string, problem: string): CliError {
  return new CliError(`Cannot copy ${path}: ${problem}, or have git ignore it.`);
}
