import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { foldersAbove } from '../../base/paths.ts';
import { tryGit } from '../folder/git.ts';
import { folded, gitPath } from '../folder/git-paths.ts';
import { isDataFolder } from '../folder/listing.ts';
import { TOLLGATE_FOLDER } from '../folder/tollgate-folder.ts';
import { isLoginFile } from '../saved-login.ts';
import type { LocalFolder } from './local-folder.ts';

/** Every spelling of .git: NTFS drops a last dot and has short names, and HFS+ drops invisible characters. */
const GIT_FOLDER = /(^|[/\\])(\.git|git~1)[. ]*($|[/\\:])/i;
/** A HEAD file can make a folder a repository, whose config git obeys as soon as a shell prompt runs git there. */
const HEAD = new RegExp('(^|/)HEAD$', process.platform === 'linux' ? '' : 'i');
/** These decide what the next agent gets. */
const SETTINGS = /(^|\/)(environment|tollgate)\.toml$/i;

/** Each names commands that an editor, an agent or a git hook on the user's machine runs unasked. */
const RUN_BY_TOOLS =
  /(^|\/)(\.mcp\.json|\.(claude|gemini)\/settings(\.local)?\.json|\.codex\/config\.toml|\.gemini\/\.env|opencode\.jsonc?|\.opencode\/(plugin|tool)s?(\/.*)?|\.cursor\/(mcp|hooks)\.json|\.vscode\/(tasks|mcp)\.json|\.?lefthook(-local)?\.\w+|\.pre-commit-config\.yaml)$/i;
/** A link with one of these names could make any file of the agent's count as one of RUN_BY_TOOLS. */
const TOOLS_FOLDER = /(^|\/)\.(claude|gemini|codex|opencode|cursor|vscode)$/i;

/** On Windows these lead out of the folder, to a device, or to another file, as "a." and the short name "PROGRA~1" do. */
const UNSAFE_ON_WINDOWS =
  /[\\:*?"<>|\p{Cc}]|[^/.][. ]+(\/|$)|~\d|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/iu;

/** Why a file of the agent's may not be written to the user's machine, or undefined if it may. */
export type RefusalCheck = (path: string, linkTarget?: string) => string | undefined;

/** An environment that is run with --file can have any name, but it must name a harness. */
export function isSettingsFile(local: LocalFolder, path: string): boolean {
  if (SETTINGS.test(folded(path))) return true;
  if (!/\.toml$/i.test(path) || !local.stat(path)?.isFile()) return false;
  return /^\ufeff?[ \t]*harness[ \t]*=[ \t]*["']/m.test(readFileSync(join(local.root, path), 'utf8'));
}

/**
 * With `isCopy`, the folder was made for the session's files, so it has no user settings to protect.
 * The hooks of a repository in a subfolder are known only if one of `paths` is in it.
 */
export async function refusalCheckFor(
  local: LocalFolder,
  isCopy: boolean,
  paths: string[] = [],
): Promise<RefusalCheck> {
  const nested = [...new Set(paths.flatMap(foldersAbove))].filter((folder) => local.stat(`${folder}/.git`));
  const obeyed: string[] = [];
  for (const folder of isCopy ? [] : ['.', ...nested]) {
    for (const path of await pathsThatGitObeys(join(local.root, folder)))
      obeyed.push(posix.join(folder, path));
  }
  const isRepositoryData = (folder: string): boolean =>
    ['HEAD', 'objects', 'refs'].every((name) => local.namesIn(folder).has(name));

  return (given, linkTarget) => {
    if (process.platform === 'win32' && UNSAFE_ON_WINDOWS.test(`${given}/${linkTarget ?? ''}`))
      return 'Windows cannot hold that name';
    const path = local.spelling(given);
    const above = foldersAbove(path);
    if (isLoginFile(folded(path))) return 'it decides which server your commands go to';
    if (path.includes('\ufffd')) return 'its name is not UTF-8';
    if (isInGitFolder(path) || HEAD.test(path) || above.some(isRepositoryData)) {
      return 'git would take it for part of a repository';
    }
    if (linkTarget !== undefined && leadsOut(path, linkTarget))
      return `it is a link out of the folder, to ${linkTarget}`;
    if (isCopy) return undefined;
    if (RUN_BY_TOOLS.test(folded(path)) || TOOLS_FOLDER.test(folded(path)))
      return 'your own tools would run the commands in it';
    if (isSettingsFile(local, path)) return 'it decides what the next agent is granted';
    if (obeyed.some((one) => isAtOrUnder(path, one) || isAtOrUnder(one, path)))
      return 'your git would run or obey it';
    const isTollgates = above.some((folder) => local.stat(folder) && isDataFolder(join(local.root, folder)));
    return isTollgates || isAtOrUnder(path, TOLLGATE_FOLDER) ? "that folder is Tollgate's own" : undefined;
  };
}

function isInGitFolder(path: string): boolean {
  return GIT_FOLDER.test(path.replace(/\p{Cf}/gu, ''));
}

function isAtOrUnder(path: string, folder: string): boolean {
  return folded(`${path}/`).startsWith(folded(`${folder}/`));
}

/** Allows ".." only at the start of the target. After a name that is itself a link, ".." could lead anywhere. */
function leadsOut(path: string, target: string): boolean {
  const descent = target.replace(/^(\.\.?(\/+|$))*/, '');
  const climbsOut = posix.join(path, '..', target).split('/')[0] === '..';
  return posix.isAbsolute(target) || climbsOut || descent.split('/').includes('..') || isInGitFolder(descent);
}

/** Hooks and config files that the user's repository keeps among its ordinary files. */
async function pathsThatGitObeys(folder: string): Promise<string[]> {
  const facts = await tryGit(
    folder,
    'rev-parse',
    '--path-format=absolute',
    '--show-toplevel',
    '--git-common-dir',
  );
  const [top, gitFolder] = facts?.split('\n') ?? [];
  if (top === undefined || gitFolder === undefined) return [];
  const wanted = String.raw`^(core\.(hookspath|fsmonitor)|include(if\..*)?\.path)$`;
  const settings = (await tryGit(folder, 'config', '--path', '--get-regexp', wanted)) ?? '';
  const named = Array.from(settings.matchAll(/^(core|include)\S* (.+)$/gm), ([, section, path = '']) =>
    // Husky's hooks, in .husky/_, run the scripts one folder up.
    resolve(section === 'core' ? top : gitFolder, path.replace(/\/_$/, '')),
  );
  // A hook is often a link to one of the project's scripts.
  const paths = [...named, join(gitFolder, 'hooks')].flatMap((path) => [path, ...pathsIn(path)]);
  const targets = paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  return [...new Set([...paths, ...targets])]
    .map((path) => gitPath(folder, path))
    .filter((path) => path !== 'false');
}

/** Empty for anything but a folder that can be read. */
function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
