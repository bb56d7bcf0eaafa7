import { foldersAbove } from '../../base/paths.ts';
import { ignoredAmong } from '../folder/ignore-rules.ts';
import { TOLLGATE_FOLDER } from '../folder/tollgate-folder.ts';
import type { LocalFolder } from './local-folder.ts';
import type { Conflict, Merged } from './merge.ts';
import { refusalCheckFor } from './refusals.ts';
import { type Difference, filesOfCommit, LINK_MODE, pathsOf, type Trees } from './trees.ts';

export interface PathNote {
  path: string;
  reason: string;
}

/** What a merge will do to the folder. */
export interface WritePlan {
  writes: Difference[];
  conflicts: PathNote[];
  skipped: PathNote[];
  ignored: string[];
  /** From a deleted file's path to where it is kept. */
  backups: Map<string, string>;
}

export function emptyPlan(): WritePlan {
  return { writes: [], conflicts: [], skipped: [], ignored: [], backups: new Map() };
}

/** Drops the changes that may not be written, and renames any of the agent's files that collide with the user's. */
export async function planWrites(
  trees: Trees,
  local: LocalFolder,
  merged: Merged,
  isCopy: boolean,
): Promise<WritePlan> {
  const touched = pathsOf([...merged.differences, ...merged.conflicts]);
  const blockerOrPath = (path: string): string => local.blockerOf(path) ?? path;
  const ignored = isCopy ? new Set() : await ignoredAmong(local.root, touched.map(blockerOrPath));
  const refusalOf = await refusalCheckFor(local, isCopy, touched);
  const plan = emptyPlan();

  async function mayWrite({ path, after }: Pick<Difference, 'path' | 'after'>): Promise<boolean> {
    const reason = refusalOf(path, after?.mode === LINK_MODE ? String(await trees.read(after)) : undefined);
    if (reason) plan.skipped.push({ path, reason });
    else if (ignored.has(blockerOrPath(path))) plan.ignored.push(path);
    else return true;
    return false;
  }

  const differences = new Map(merged.differences.map((difference) => [difference.path, difference]));
  /** Keeps the old file of a rename whose new path is not written. Returns its path if that cancels a deletion. */
  function keepOldFileOf(path: string): string | undefined {
    const old = differences.get(merged.renames.get(path) ?? '');
    if (!old || old.after) return undefined;
    differences.delete(old.path);
    return old.path;
  }

  for (const path of merged.renames.keys()) {
    const old = refusalOf(path) || ignored.has(blockerOrPath(path)) ? keepOldFileOf(path) : undefined;
    if (old) plan.skipped.push({ path: old, reason: `the agent moved it to ${path}, which is not written` });
  }

  const toPlace: Difference[] = [];
  for (const conflict of merged.conflicts) {
    const { path, yours, agents } = conflict;
    const result = differences.get(path);
    differences.delete(path);
    // git puts no conflict markers in a binary file or a link: it keeps the user's, so the agent's needs another name.
    // The same is done for a file such as .env, which the agent never saw and which markers would break.
    const isUnseen = !conflict.base && local.holdsCredentials(path);
    const isUnmarked =
      yours && agents && yours.id !== agents.id && (isUnseen || (result?.after ?? yours).id === yours.id);
    const write = isUnmarked ? { path, before: undefined, after: agents } : result;
    if (!(await mayWrite(write ?? { path, after: undefined }))) continue;
    if (write) toPlace.push(write);
    const old = isUnmarked ? keepOldFileOf(path) : undefined;
    if (old) plan.conflicts.push({ path: old, reason: `yours stays, and the agent's is ${path}` });
    if (!isUnmarked) plan.conflicts.push({ path, reason: describeConflict(conflict) });
  }
  for (const difference of differences.values()) if (await mayWrite(difference)) toPlace.push(difference);

  const deleted = new Set(pathsOf(toPlace.filter(({ after }) => !after)));
  const taken = new Set(touched.flatMap((path) => [path, ...foldersAbove(path)]));
  const renamedPaths = new Map<string, string>();
  for (const write of toPlace) {
    const obstacle = write.before ? undefined : obstacleTo(local, write.path, deleted);
    if (obstacle === undefined) {
      plan.writes.push(write);
      continue;
    }
    if (!renamedPaths.has(obstacle)) {
      const renamed = local.freeName(`${obstacle}~agent`, taken);
      renamedPaths.set(obstacle, renamed);
      plan.conflicts.push({ path: obstacle, reason: `yours stays, and the agent's is ${renamed}` });
    }
    plan.writes.push({ ...write, path: renamedPaths.get(obstacle) + write.path.slice(obstacle.length) });
  }
  plan.backups = await planBackups(local, plan.writes);
  return plan;
}

function describeConflict({ yours, agents }: Conflict): string {
  if (yours && agents)
    return yours.id === agents.id
      ? 'you and the agent gave it different modes'
      : 'both sides are in it, between <<<<<<< and >>>>>>>';
  return yours
    ? 'yours stays, though the agent deleted or moved it'
    : "the agent's is here, though you deleted or moved it";
}

/** What the user has at or above `path` that will still be there after the deletions. */
function obstacleTo(local: LocalFolder, path: string, deleted: Set<string>): string | undefined {
  const willBeDeleted = (one: string): boolean => {
    const names = [...local.namesIn(one)];
    return deleted.has(one) || (names.length > 0 && names.every((name) => willBeDeleted(`${one}/${name}`)));
  };
  const reached = local.spelling(path);
  const obstacle = local.blockerOf(reached) ?? (local.stat(reached) && reached);
  if (obstacle === undefined || willBeDeleted(obstacle)) return undefined;
  // As the agent spelled it.
  return path.split('/', obstacle.split('/').length).join('/');
}

/**
 * Where to back up each file that `writes` delete, unless the user's last commit has it. The agent may have deleted it
 * by mistake, or moved it to a name that git ignores, and this may be the only copy.
 */
async function planBackups(local: LocalFolder, writes: Difference[]): Promise<Map<string, string>> {
  // Only a move with identical content needs no backup. Git's rename detection accepts files that are half alike.
  const written = new Set(writes.flatMap(({ after }) => after?.id ?? []));
  const deletions = writes.filter(({ before, after }) => before && !after && !written.has(before.id));
  if (deletions.length === 0) return new Map();
  const committed = await filesOfCommit(local.root, 'HEAD').catch(() => undefined);
  const folder = local.freeName(`${TOLLGATE_FOLDER}/deleted`);
  return new Map(
    deletions
      .filter(({ path, before }) => committed?.get(path)?.id !== before?.id)
      .map(({ path }) => [path, `${folder}/${path}`]),
  );
}
