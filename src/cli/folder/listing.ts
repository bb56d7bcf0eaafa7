import { existsSync, lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { DATA_FILES } from '../../base/data-folder.ts';
import { codeOf } from '../../base/errors.ts';
import { CliError } from '../exit.ts';
import { isLoginFile } from '../saved-login.ts';
import { note } from '../terminal.ts';
import { gitInAnyFolder, itemsOf, stderrOf } from './git.ts';
import { gitPath, leadsOutside } from './git-paths.ts';

export interface ListedFile {
  path: string;
  size: number;
  isTracked: boolean;
  /** For a link that is followed: the file whose bytes are copied. */
  linkedFile?: string;
}

/** With -t, each path follows a status letter and a space. "?" marks an untracked file. */
const LIST = ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard'];

/** The files that git tracks or does not ignore, except Tollgate's own. Throws if a folder cannot be read. */
export async function listFiles(folder: string): Promise<ListedFile[]> {
  const isTollgates = ownFileCheckFor(folder);
  const files: ListedFile[] = [];

  async function add(within: string): Promise<void> {
    for (const item of await listUnignored(join(folder, within), (path) =>
      isTollgates(posix.join(within, path)),
    )) {
      const path = posix.join(within, item.slice(2));
      const entry = lstatIfPresent(join(folder, path));
      if (entry?.isFile() || entry?.isSymbolicLink()) {
        files.push({ path, size: entry.size, isTracked: !item.startsWith('?') });
      }
      // git lists a submodule or a nested repository as one entry, and it has ignore rules of its own.
      else if (entry?.isDirectory() && existsSync(join(folder, path, '.git'))) await add(path);
    }
  }

  await add('.');
  return files;
}

async function listUnignored(folder: string, isLeftOut: (path: string) => boolean): Promise<string[]> {
  const listed = await gitInAnyFolder(folder, LIST).catch((error) => {
    const cause =
      codeOf(error) === 'ENOENT' ? 'git is not installed. Install it' : `${stderrOf(error)}\nFix that`;
    throw new CliError(`Cannot tell which files of ${folder} git ignores: ${cause}, or pass --no-copy.`);
  });
  for (const [, closed = ''] of listed.stderr.matchAll(/could not open directory '(.*)'/g)) {
    if (!isLeftOut(closed)) {
      throw cannotCopy(join(folder, closed), 'it cannot be read. Change its permissions');
    }
  }
  return [...new Set(itemsOf(listed))].filter((item) => !isLeftOut(item.slice(2)));
}

/** The files at or under each path that `--include` names, whether or not git ignores them. */
export function listIncluded(folder: string, given: string[]): ListedFile[] {
  const isTollgates = ownFileCheckFor(folder);
  function under(path: string): ListedFile[] {
    const entry = isTollgates(path) ? undefined : lstatIfPresent(join(folder, path));
    if (entry?.isFile() || entry?.isSymbolicLink()) return [{ path, size: entry.size, isTracked: false }];
    const names = entry?.isDirectory() ? readdirSync(join(folder, path)) : [];
    return names.filter((name) => name !== '.git').flatMap((name) => under(posix.join(path, name)));
  }
  return given.flatMap((name) => under(includedPath(folder, name)));
}

/** A path may be relative to the current folder, or to the folder that is copied. */
export function includedPath(folder: string, given: string): string {
  const existing = [resolve(given), resolve(folder, given)].filter((path) => lstatIfPresent(path));
  const path = existing
    .map((whole) => gitPath(realpathSync(folder), join(realpathSync(dirname(whole)), basename(whole))) || '.')
    .find((inside) => !leadsOutside(inside));
  if (path?.toLowerCase().split('/').includes('.git')) {
    throw new CliError(
      `--include ${given}: a .git is never copied, since it can hold credentials. Its commits are.`,
    );
  }
  if (path !== undefined) return path;
  throw new CliError(
    existing.length > 0
      ? `--include ${given} is outside ${folder}. Copy it into that folder first.`
      : `--include ${given}: there is no such file or folder in ${folder}.`,
  );
}

/** Undefined for a file that git tracks and the user has deleted. */
function lstatIfPresent(path: string): Stats | undefined {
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
export function isDataFolder(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const hasRows = has(DATA_FILES.database) || has(DATA_FILES.postgresMark);
  return hasRows && (has(DATA_FILES.masterKey) || has(DATA_FILES.operatorKey));
}

/** Whether a path is in a data folder, or is a login. Those are never copied, whatever git or the user says. */
function ownFileCheckFor(root: string): (path: string) => boolean {
  const known = new Map<string, boolean>();
  function isLeftOut(folder: string): boolean {
    if (!isDataFolder(join(root, folder))) return false;
    note(`Leaving out ${join(root, folder)}: it is a Tollgate data folder.`);
    return true;
  }
  return function isInside(path: string): boolean {
    if (path === '.') return false;
    if (isLoginFile(path)) {
      note(`Leaving out ${join(root, path)}: it holds the key of a login.`);
      return true;
    }
    const parent = dirname(path);
    if (!known.has(parent)) known.set(parent, isInside(parent) || isLeftOut(parent));
    return known.get(parent) === true;
  };
}

export function cannotCopy(path: string, problem: string): CliError {
  return new CliError(`Cannot copy ${path}: ${problem}, or have git ignore it.`);
}
