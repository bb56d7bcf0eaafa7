import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Receipt, Repository } from '../../client/index.ts';
import { withoutCredentials } from '../folder/credential-files.ts';
import { git, nulSeparated, resolveRef, runGit, tryGit } from '../folder/git.ts';
import { type ListedFile, listFiles, listIncluded } from '../folder/listing.ts';
import { checkReadable } from '../folder/pack.ts';
import { LocalFolder } from './local-folder.ts';
import { originCommitOf, type SessionWork, treesOf } from './session-work.ts';
import { pathsOf } from './trees.ts';

// What the user's folder has that its session has not had yet.

export type Selection = NonNullable<Receipt['selection']>;

export interface NewerFiles {
  changed: ListedFile[];
  deleted: string[];
}

/** Compares by content, with the filters of the first copy. A file that those now leave out stays as the session has it. */
export async function newerFiles(
  work: SessionWork,
  folder: string,
  { copy, include }: Selection,
): Promise<NewerFiles> {
  const { trees } = work;
  const { baseline } = treesOf(work);
  const listed = copy ? await listFiles(folder) : [];
  const included = listIncluded(folder, include.map((path) => join(folder, path)).filter(existsSync));
  const paths = new Set(pathsOf([...listed, ...included]));
  for (const path of paths) checkReadable(join(folder, path));

  await trees.fetch(baseline, baseline);
  await trees.git(['read-tree', '--empty']);
  await trees.git(['update-index', '-z', '--add', '--info-only', '--stdin'], {
    workTree: folder,
    input: nulSeparated(paths),
  });
  const now = (await trees.git(['write-tree', '--missing-ok'])).stdout.trim();
  const differences = await trees.compare(baseline, now);

  const local = new LocalFolder(folder);
  const differing = new Set(pathsOf(differences));
  const differs = ({ path }: ListedFile): boolean => differing.has(path);
  const isSelected = (path: string): boolean =>
    copy || include.some((one) => one === '.' || `${path}/`.startsWith(`${one}/`));
  // A submodule that was never checked out is an empty folder, and its files were not deleted.
  const notCheckedOut = work.summary.repositories.flatMap(({ path }) =>
    path && local.stat(path)?.isDirectory() && local.namesIn(path).size === 0 ? `${path}/` : [],
  );
  const isDeleted = (path: string): boolean =>
    !local.hasFile(path) && !notCheckedOut.some((submodule) => path.startsWith(submodule));
  return {
    changed: withoutCredentials(folder, listed.filter(differs), included.filter(differs), '--include'),
    deleted: pathsOf(differences).filter((path) => isDeleted(path) && isSelected(path)),
  };
}

/**
 * Puts the commits that the session's repository lacks into the repository at `copy`, and lists the folder's refs there.
 * False if there is nothing new.
 */
export async function copyNewerCommits(
  work: SessionWork,
  { head, refs }: Repository,
  folder: string,
  copy: string,
): Promise<boolean> {
  const own = await resolveRef(folder, 'HEAD^{commit}');
  if (!own || (await tryGit(folder, 'rev-parse', '--show-prefix')) !== '') return false;
  const format = '--format=%(objectname) %(refname)';
  const { stdout: named } = await git(
    folder,
    'for-each-ref',
    format,
    'refs/heads',
    'refs/tags',
    'refs/remotes',
  );
  const tips = `${own} HEAD\n${named}`;

  const previous = originCommitOf(work);
  const theirs = [previous, head, ...Object.values(refs)].flatMap((id) => (id ? `${id}\n` : []));
  const { stdout: found } = await runGit(folder, ['cat-file', '--batch-check=%(objectname)'], {
    input: theirs.join(''),
  });
  const input = tips.replace(/ .*/g, '') + (found.match(/^\w+$/gm) ?? []).map((id) => `^${id}\n`).join('');
  const { stdout: count } = await runGit(folder, ['rev-list', '--count', '--stdin'], { input });
  if (Number(count) === 0 && own === previous) return false;

  const pack = await runGit(folder, ['pack-objects', '--quiet', '--revs', '--stdout'], { input });
  await runGit(copy, ['index-pack', '--stdin'], { input: pack.bytes });
  await writeFile(join(copy, '.git/tips'), tips);
  return true;
}
