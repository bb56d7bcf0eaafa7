import { mkdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { ReadEntry } from 'tar';
import { messageOf } from '../../base/errors.ts';
import type { Receipt, Repository } from '../../client/index.ts';
import { CliError, EXIT } from '../exit.ts';
import { tryGit } from '../folder/git.ts';
import { ignoredAmong } from '../folder/ignore-rules.ts';
import { isPartialMerge, lastReceiptOf, mergeBaseOf, mergeInto } from './apply.ts';
import { agentTips, createRepository, fetchCommits } from './commits.ts';
import { LocalFolder } from './local-folder.ts';
import { emptyPlan, type WritePlan } from './plan.ts';
import { refusalCheckFor } from './refusals.ts';
import { MAX_RECEIPT_COMMITS, noteArrival, receiptPlaceOf, type SessionWork } from './session-work.ts';
import { EMPTY_TREE } from './trees.ts';
import { unpackFolder } from './unpack.ts';

/** A file's times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

export interface FetchedFolder extends WritePlan {
  /** Files that were written as they are, with no merge. */
  copiedCount: number;
  /** The refs to commits that are on none of the user's branches. */
  refs: { path: string; name: string }[];
}

/** Fetches a session's files and commits. An empty folder gets all files; any other gets a merge of the changes. */
export async function fetchFolder(
  work: SessionWork,
  folder: string,
  isEmpty: boolean,
): Promise<FetchedFolder> {
  const { snapshot, problem } = work.summary;
  const last = isEmpty ? undefined : lastReceiptOf(work, folder);
  const isCopy = isEmpty || last?.kind === 'copy';
  const earlierTimes = last?.writing_times ?? [];
  const startedAt = Date.now() - CLOCK_SLACK_MS;
  const fetched: FetchedFolder = { ...emptyPlan(), copiedCount: 0, refs: [] };

  let from = EMPTY_TREE;
  if (isEmpty) await copyFiles(work, folder, fetched);
  else {
    if (snapshot === null)
      throw new CliError(`${problem} Only an empty folder can take these files.`, EXIT.failed);
    from = await mergeBaseOf(work, folder);
    Object.assign(fetched, await mergeInto(work, folder, { from, to: snapshot, isCopy }));
    if (isCopy) {
      const merged = new Set([
        ...(await work.trees.list(from)).keys(),
        ...(await work.trees.list(snapshot)).keys(),
      ]);
      const isOutdated = outdatedCheckFor(folder, earlierTimes, fetched);
      await copyFiles(work, folder, fetched, (path, entry) => !merged.has(path) && isOutdated(path, entry));
    }
  }

  const is_partial = await isPartialMerge(work, fetched, last, from);
  const place = receiptPlaceOf(folder);
  const writing_times = isCopy ? [...earlierTimes.slice(-99), [startedAt, Date.now()]] : [];
  const commits: string[] = [];
  try {
    for (const repository of work.summary.repositories) {
      if (!(await fetchRepository(work, repository, folder, isCopy, fetched))) continue;
      commits.push(...agentTips(repository));
    }
  } finally {
    await noteArrival(work, {
      kind: isCopy ? 'copy' : 'merge',
      place,
      snapshot,
      is_partial,
      commits: commits.slice(0, MAX_RECEIPT_COMMITS),
      writing_times,
    });
  }
  return fetched;
}

async function copyFiles(
  { client, id }: SessionWork,
  folder: string,
  fetched: FetchedFolder,
  isWanted?: (path: string, entry: ReadEntry) => boolean,
): Promise<void> {
  await using archive = await client.sessions.getFiles(id, { git: false });
  const { fileCount, skipped } = await unpackFolder(archive, folder, isWanted).catch((error) => {
    throw new CliError(
      `Only some files reached ${folder} (${messageOf(error)}). Fetch them into an empty folder before you end the session.`,
      EXIT.failed,
    );
  });
  fetched.copiedCount = fileCount;
  fetched.skipped.push(...skipped);
}

/** Files that git ignores are not merged. Such a file is replaced only if it is unchanged since a fetch wrote it. */
function outdatedCheckFor(
  folder: string,
  times: Receipt['writing_times'],
  fetched: FetchedFolder,
): (path: string, entry: ReadEntry) => boolean {
  const local = new LocalFolder(folder);
  return (given, { type, mtime }) => {
    const path = local.spelling(given);
    const here = local.stat(path);
    if (!here && !local.blockerOf(path)) return true;
    if (type === 'Directory') return false;
    const isUntouched =
      here &&
      !here.isDirectory() &&
      times.some(([from = 0, to = 0]) => here.ctimeMs >= from && here.ctimeMs <= to);
    if (!isUntouched && Number(here?.mtimeMs) !== mtime?.getTime()) fetched.ignored.push(path);
    return isUntouched === true;
  };
}

/** Returns false, and fetches nothing, if the repository's folder is ignored or may not be written. */
async function fetchRepository(
  work: SessionWork,
  repository: Repository,
  folder: string,
  isCopy: boolean,
  fetched: FetchedFolder,
): Promise<boolean> {
  const { path } = repository;
  const local = new LocalFolder(folder);
  const refusalOf = await refusalCheckFor(local, isCopy);
  const isWritable = path === '' || (!refusalOf(`${path}/-`) && !local.blockerOf(`${path}/-`));
  if (!isWritable || (path && !isCopy && (await ignoredAmong(folder, [`${path}/-`])).size > 0)) {
    if (repository.unfetched_commits > 0)
      fetched.skipped.push({ path: `${path}/.git`, reason: 'its folder is left alone' });
    return false;
  }

  const root = join(folder, path);
  // A subfolder that was copied in belongs to the repository above it.
  const hasRepository =
    local.stat(posix.join(path, '.git')) ||
    (path === '' && !isCopy && (await tryGit(root, 'rev-parse', '--git-dir')));
  if (!hasRepository) await mkdir(root, { recursive: true });
  const names = await (hasRepository ? fetchCommits : createRepository)(work, repository, root);
  fetched.refs.push(...names.map((name) => ({ path, name })));
  return true;
}
