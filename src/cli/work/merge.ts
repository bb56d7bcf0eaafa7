import { GIT_VERSION_FOR_MERGING } from '../../base/git-version.ts';
import { foldersAbove } from '../../base/paths.ts';
import { CliError } from '../exit.ts';
import { itemsOf, nulSeparated, stderrOf } from '../folder/git.ts';
import { listFiles } from '../folder/listing.ts';
import type { LocalFolder } from './local-folder.ts';
import { type Difference, pathsOf, type TreeEntry, type Trees } from './trees.ts';

/** The user's new files are read only up to this size, to check whether they are renames. */
const MAX_RENAMED_BYTES = 10 * 2 ** 20;

/** A file that both sides changed, in ways that git could not join. */
export interface Conflict {
  path: string;
  base?: TreeEntry;
  yours?: TreeEntry;
  agents?: TreeEntry;
}

export interface Merged {
  /** From the folder as it is to the result. */
  differences: Difference[];
  conflicts: Conflict[];
  /** The files that the agent renamed, from each new path to the old one. */
  renames: Map<string, string>;
}

/** Has git merge the agent's changes from tree `from` to tree `to` with the user's. It writes nothing in the folder. */
export async function merge(trees: Trees, local: LocalFolder, from: string, to: string): Promise<Merged> {
  const changed = await trees.fetch(from, to);
  const paths = pathsOf(changed);
  const mayBeRenamed = changed.some(({ path, before }) => before && !local.hasFile(path));
  const candidates = mayBeRenamed ? await newFiles(trees, local, from, paths) : [];
  const yours = await treeOfFolder(trees, local, from, [...paths, ...candidates]);

  const commit = async (tree: string, ...parents: string[]): Promise<string> =>
    (await trees.git(['commit-tree', '-m', 'A side of the merge', ...parents, tree])).stdout.trim();
  const base = await commit(from);
  // The branches' names become the labels on conflict markers.
  await trees.git(['update-ref', 'refs/heads/yours', await commit(yours, '-p', base)]);
  await trees.git(['update-ref', 'refs/heads/agent', await commit(to, '-p', base)]);
  const options = ['--write-tree', '-z', '--no-messages'];
  const output = await trees
    .git(['-c', 'merge.directoryRenames=false', 'merge-tree', ...options, 'yours', 'agent'])
    .catch(outputIfConflicts);

  const [result = '', ...stages] = itemsOf(output);
  const conflicts = new Map<string, Conflict>();
  for (const line of stages) {
    const [, mode, id, stage, path = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(line) ?? [];
    const side = stage === '1' ? 'base' : stage === '2' ? 'yours' : 'agents';
    conflicts.set(path, { ...conflicts.get(path), path, [side]: { mode, id } });
  }
  return {
    differences: await trees.compare(yours, result),
    conflicts: [...conflicts.values()].filter((conflict) => conflict.yours ?? conflict.agents),
    renames: await trees.renames(from, to),
  };
}

/** git exits with 1 when there are conflicts. */
function outputIfConflicts(error: { code: unknown; stdout: Buffer }): { stdout: string } {
  if (error.code === 1 && error.stdout.length > 0) return { stdout: String(error.stdout) };
  if (!/usage:|unknown rev --write-tree/.test(stderrOf(error))) throw error;
  throw new CliError(
    `Merging needs git ${GIT_VERSION_FOR_MERGING} or newer. Upgrade git, or fetch into an empty folder with: tollgate sessions files ID --to FOLDER`,
  );
}

/** Tree `from`, but with `paths` as the folder has them. The rest cannot affect a merge, so it is not read. */
export async function treeOfFolder(
  trees: Trees,
  local: LocalFolder,
  from: string,
  paths: string[],
): Promise<string> {
  const { present = [], absent = [] } = Object.groupBy(paths, (path) =>
    local.hasFile(path) ? 'present' : 'absent',
  );
  const workTree = local.root;
  await trees.git(['read-tree', from]);
  await trees.git(['update-index', '-z', '--force-remove', '--stdin'], {
    workTree,
    input: nulSeparated(absent),
  });
  await trees.git(['update-index', '-z', '--add', '--replace', '--stdin'], {
    workTree,
    input: nulSeparated(present),
  });
  return (await trees.git(['write-tree', '--missing-ok'])).stdout.trim();
}

/** The user's new files, except any that block a changed path, since git would move those aside. */
async function newFiles(
  trees: Trees,
  local: LocalFolder,
  from: string,
  changed: string[],
): Promise<string[]> {
  const old = await trees.list(from);
  const [changedFiles, changedFolders] = [new Set(changed), new Set(changed.flatMap(foldersAbove))];
  const isInTheWay = (path: string): boolean =>
    changedFolders.has(path) || foldersAbove(path).some((above) => changedFiles.has(above));
  // Without the list, a file that the user renamed looks deleted. That gives a conflict, and loses nothing.
  const files = await listFiles(local.root).catch(() => []);
  return files.flatMap(({ path, size }) =>
    old.has(path) || size > MAX_RENAMED_BYTES || isInTheWay(path) ? [] : path,
  );
}
