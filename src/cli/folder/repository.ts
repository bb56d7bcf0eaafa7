import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { note } from '../terminal.ts';
import { git, resolveRef, stderrOf, tryGit } from './git.ts';
import { outsideIgnoreRules } from './ignore-rules.ts';

const SHARED_REFS = ['heads', 'tags', 'remotes'].map((kind) => `+refs/${kind}/*:refs/${kind}/*`);

/** Without these, each file that git converted at checkout looks edited, and the agent commits it whole. */
const LINE_ENDING_SETTINGS = ['core.autocrlf', 'core.eol'];

/**
 * Makes a new repository in `copy` with the remotes of `folder`'s repository, and its history if `folder` is its root.
 * The user's own .git is never copied: its config, hooks, stashes and loose objects can hold credentials.
 * Returns false outside a repository.
 */
export async function copyRepository(folder: string, copy: string, withHistory: boolean): Promise<boolean> {
  const [facts, hasCommit] = await Promise.all([
    tryGit(folder, 'rev-parse', '--show-object-format', '--show-prefix'),
    resolveRef(folder, 'HEAD'),
  ]);
  if (facts === undefined) return false;
  const [format, subfolder = ''] = facts.split('\n');
  await git(copy, 'init', '--quiet', '--template=', `--object-format=${format}`);
  if (withHistory && !subfolder && hasCommit) {
    await copyHistory(folder, copy).catch((error) =>
      note(`The history could not be copied, so the agent gets only the files: ${stderrOf(error)}`),
    );
  }
  await copySettings(folder, copy, subfolder);
  return true;
}

async function copySettings(folder: string, copy: string, subfolder: string): Promise<void> {
  await mkdir(join(copy, '.git/info'), { recursive: true });
  await writeFile(join(copy, '.git/info/exclude'), await outsideIgnoreRules(folder, subfolder));

  for (const name of LINE_ENDING_SETTINGS) {
    const value = await tryGit(folder, 'config', '--type=bool-or-str', '--get', name);
    if (value) await git(copy, 'config', '--', name, value);
  }

  const remotes = (await tryGit(folder, 'config', '--local', '--get-regexp', '^remote\\..*\\.url$')) ?? '';
  for (const [, name = '', url = ''] of remotes.matchAll(/^remote\.(\S+)\.url (.*)$/gm)) {
    const bare = urlWithoutCredentials(url);
    if (bare) await tryGit(copy, 'remote', 'add', '--', name, bare);
  }
}

/** Who the user is to git in `folder`. Undefined if they have not told it, or have no git. */
export async function authorIn(folder: string): Promise<{ name: string; email: string } | undefined> {
  const identity = await tryGit(folder, '-c', 'user.useConfigOnly=true', 'var', 'GIT_AUTHOR_IDENT');
  const [, name, email] = /^(\P{Cc}{1,250}) <(\P{Cc}{1,250})>/u.exec(identity ?? '') ?? [];
  return name && email ? { name, email } : undefined;
}

async function copyHistory(folder: string, copy: string): Promise<void> {
  const options = [
    '--quiet',
    '--update-head-ok',
    '--update-shallow',
    '--no-write-fetch-head',
    '--no-auto-gc',
  ];
  await git(copy, 'fetch', ...options, folder, 'HEAD', ...SHARED_REFS);
  const branch = await tryGit(folder, 'symbolic-ref', '--quiet', 'HEAD');
  const { stdout: head } = await git(folder, 'rev-parse', 'HEAD');
  if (branch) await git(copy, 'symbolic-ref', 'HEAD', branch);
  else await git(copy, 'update-ref', '--no-deref', 'HEAD', head.trim());
  await git(copy, 'read-tree', 'HEAD');
}

/** Undefined for a URL in which a credential could still hide. */
function urlWithoutCredentials(text: string): string | undefined {
  if (/^git@[\w.-]+:[\w./~-]+$/.test(text)) return text;
  const url = URL.parse(text);
  if (!url?.host || url.pathname.includes('@') || `${url.search}${url.hash}`.includes('@')) return undefined;
  return `${url.protocol}//${url.username === 'git' ? 'git@' : ''}${url.host}${url.pathname}`;
}
