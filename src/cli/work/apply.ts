import type { Receipt } from '../../client/index.ts';
import { ignoredAmong } from '../folder/ignore-rules.ts';
import { LocalFolder } from './local-folder.ts';
import { merge, treeOfFolder } from './merge.ts';
import { planWrites, type WritePlan } from './plan.ts';
import { refusalCheckFor } from './refusals.ts';
import { originCommitOf, originOf, receiptPlaceOf, type SessionWork, treesOf } from './session-work.ts';
import { EMPTY_TREE, filesOfCommit, pathsOf } from './trees.ts';
import { writeAll } from './write.ts';

const SAMPLED_FILES = 200;

/** The last merge into, or copy to, this folder. */
export function lastReceiptOf({ receipts }: SessionWork, folder: string): Receipt | undefined {
  const place = receiptPlaceOf(folder);
  return receipts.find((receipt) => receipt.place === place && ['merge', 'copy'].includes(receipt.kind));
}

/**
 * Whether this is the folder that was copied in, or an equivalent such as another clone. Unrelated projects share many
 * file names, so most of a sample must also have the same content: now, or in the commit that was copied in.
 */
export async function isCopyOfOrigin(work: SessionWork, folder: string): Promise<boolean> {
  const { trees, receipts } = work;
  if (receipts.some(({ place }) => place === receiptPlaceOf(folder))) return true;
  const { baseline, snapshot } = treesOf(work);
  await trees.fetch(baseline, snapshot);
  const copied = [...(await trees.list(baseline))];
  if (copied.length === 0) return originOf(work) === undefined;
  const sample = copied.filter((_, at) => at % Math.ceil(copied.length / SAMPLED_FILES) === 0);
  const paths = sample.map(([path]) => path);
  const now = await trees.list(await treeOfFolder(trees, new LocalFolder(folder), baseline, paths));
  const origin = originCommitOf(work);
  const committed = origin ? await filesOfCommit(folder, origin).catch(() => undefined) : undefined;
  const same = sample.filter(
    ([path, { id }]) => now.has(path) && [now, committed].some((files) => files?.get(path)?.id === id),
  );
  return same.length * 2 > sample.length;
}

/** Whether the folder still lacks any of the agent's changes, after a merge from tree `from`. */
export async function isPartialMerge(
  { trees, summary: { baseline, snapshot } }: SessionWork,
  { skipped, ignored }: WritePlan,
  last: Receipt | undefined,
  from: string,
): Promise<boolean> {
  // A merge from the last snapshot does not include the changes that the last merge skipped.
  if (last?.is_partial && from !== baseline) return true;
  const unwritten = new Set([...pathsOf(skipped), ...ignored]);
  if (unwritten.size === 0) return false;
  if (baseline === null || snapshot === null) return true;
  return (await trees.fetch(baseline, snapshot)).some(({ path }) => unwritten.has(path));
}

/**
 * The tree to merge from. Usually that is the last snapshot that this folder received, so that the user's later edits
 * to that work are kept. If the user has undone all of that work, it is the baseline.
 */
export async function mergeBaseOf(work: SessionWork, folder: string): Promise<string> {
  const { baseline } = work.summary;
  const last = lastReceiptOf(work, folder);
  if (!last?.snapshot)
    return baseline !== null && (await isCopyOfOrigin(work, folder)) ? baseline : EMPTY_TREE;
  const isUndone =
    baseline !== null &&
    last.kind === 'merge' &&
    (await isMergeUndone(work, folder, baseline, last.snapshot));
  return isUndone ? baseline : last.snapshot;
}

async function isMergeUndone(
  { trees }: SessionWork,
  folder: string,
  baseline: string,
  merged: string,
): Promise<boolean> {
  const local = new LocalFolder(folder);
  const changed = await trees.fetch(baseline, merged);
  const refusalOf = await refusalCheckFor(local, false, pathsOf(changed));
  const differences = changed.filter(({ path }) => !refusalOf(path) && !local.blockerOf(path));
  const ignored = await ignoredAmong(folder, pathsOf(differences));
  const written = differences.filter(({ path }) => !ignored.has(path));
  // "git restore ." and "git stash" leave new files, so those count only if there is nothing else.
  const edits = written.filter(({ before }) => before);
  const paths = pathsOf(edits.length > 0 ? edits : written);
  if (paths.length === 0 || (await treeOfFolder(trees, local, baseline, paths)) !== baseline) return false;
  // A user who has edited one of the agent's new files rejected only the other changes, and has not undone the merge.
  const kept = written.flatMap(({ path, before }) => (!before && local.hasFile(path) ? path : []));
  return (await treeOfFolder(trees, local, merged, kept)) === merged;
}

/** Merges the agent's changes from tree `from` to tree `to` into the folder. If it throws, nothing was changed. */
export async function mergeInto(
  { trees, signal }: SessionWork,
  folder: string,
  { from, to, isCopy = false }: { from: string; to: string; isCopy?: boolean },
): Promise<WritePlan> {
  const local = new LocalFolder(folder);
  const merged = await merge(trees, local, from, to);
  const plan = await planWrites(trees, local, merged, isCopy);
  await writeAll(trees, local, plan, merged.renames, signal);
  return plan;
}
