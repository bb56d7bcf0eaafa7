import { existsSync, realpathSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { addAbortSignal, Readable } from 'node:stream';
import type { Receipt, Sync, Tollgate } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { git, nulSeparated, resolveRef, temporaryFolder, tryGit } from '../folder/git.ts';
import { includedPath } from '../folder/listing.ts';
import { END_OF_ARCHIVE, entriesOf } from '../folder/pack.ts';
import { interruptibly } from '../interrupts.ts';
import { counted, note, plain, print, someOf } from '../terminal.ts';
import { isCopyOfOrigin, lastReceiptOf, mergeBaseOf } from '../work/apply.ts';
import { requireFolder } from '../work/local-folder.ts';
import { copyNewerCommits, newerFiles, type Selection } from '../work/newer.ts';
import {
  originCommitOf,
  originOf,
  receiptPlaceOf,
  type SessionWork,
  treesOf,
  withWork,
} from '../work/session-work.ts';
import { pathsOf } from '../work/trees.ts';
import { type OutputOptions, printJson } from './output.ts';

interface SyncOptions {
  dir?: string;
  include?: string[];
  json?: boolean | undefined;
}

type Outcome = Omit<Sync, 'applied'> & { folder: string; changed: string[]; deleted: string[] };

const HISTORY: Record<NonNullable<Sync['history']>, string> = {
  current: 'The session has your commits.',
  moved: "The agent's branch is now at your commit.",
  merged: "Your commits were merged with the agent's.",
  not_merged:
    "Your commits could not be merged with the agent's, so its git shows their changes as uncommitted. It has them at synced/HEAD.",
  left_out: "Your commits did not arrive, so the agent's git shows their changes as uncommitted.",
};

export async function sync(id: string, options: SyncOptions & OutputOptions): Promise<void> {
  process.exitCode = await withClient(options, (client) =>
    interruptibly((signal) => syncWork(client, id, options, signal)),
  );
}

/** Returns the exit code. */
export function syncWork(
  client: Tollgate,
  id: string,
  options: SyncOptions,
  signal: AbortSignal,
): Promise<number> {
  return withWork(client, id, signal, async (work) => {
    const folder = await chooseFolder(work, options.dir);
    const origin = work.receipts.find(({ kind }) => kind === 'origin');
    if (origin && origin.place !== receiptPlaceOf(folder)) await requireNotBehind(folder, origin);
    const { copy = true, history = true, include = [] } = origin?.selection ?? {};
    const more = (options.include ?? []).map((path) => includedPath(folder, path));
    const outcome = await send(work, folder, { copy, history, include: [...new Set([...include, ...more])] });
    if (options.json) printJson(outcome, 0);
    else printOutcome(id, outcome);
    return outcome.conflicts.length > 0 ? EXIT.failed : EXIT.ok;
  });
}

/** Any other folder would have all of the project's files taken for deleted. */
async function chooseFolder(work: SessionWork, given: string | undefined): Promise<string> {
  const origin = originOf(work);
  const folder = given ?? (origin && existsSync(origin) ? origin : process.cwd());
  requireFolder(folder, '--dir');
  if (await isCopyOfOrigin(work, folder)) return realpathSync(folder);
  throw new CliError(
    `${folder} has few of the files that were copied into the session. Name the right folder with --dir.`,
  );
}

/** Whatever another clone lacks would be taken for changes that the user has undone. */
async function requireNotBehind(folder: string, { place, commits: [commit] }: Receipt): Promise<void> {
  if (!commit && /^https?:\/\//i.test(place)) {
    throw new CliError(
      "The session's working folder is not itself a clone, so no folder can be compared with it. Push your commits, and have the agent pull them.",
    );
  }
  if (!commit || (await tryGit(folder, 'merge-base', '--is-ancestor', commit, 'HEAD')) !== undefined) return;
  throw new CliError(
    `The session has commit ${commit.slice(0, 7)}, which is not on the branch of ${folder}, so a sync would undo it. Pull it, or check out the branch that has it.`,
  );
}

async function send(work: SessionWork, folder: string, selection: Selection): Promise<Outcome> {
  const { client, id, summary } = work;
  const { changed, deleted } = await newerFiles(work, folder, selection);
  const sent = { object: 'sync' as const, folder, changed: pathsOf(changed).sort(), deleted };

  await using extra = await temporaryFolder();
  const root = summary.repositories.find(({ path }) => path === '');
  await git(extra.path, 'init', '--quiet', '--template=', `--object-format=${root?.object_format ?? 'sha1'}`);
  await writeFile(join(extra.path, '.git/deleted'), nulSeparated(deleted));
  const previous = originCommitOf(work);
  const head = await resolveRef(folder, 'HEAD');
  const sharesHistory = selection.copy && selection.history && root && previous;
  const hasCommits = sharesHistory && (await copyNewerCommits(work, root, folder, extra.path));
  if (changed.length + deleted.length === 0 && !hasCommits) {
    return { ...sent, conflicts: [], history: null, left_out: [] };
  }

  function* archive(): Generator<Uint8Array> {
    yield* entriesOf(
      folder,
      sent.changed.map((path) => `./${path}`),
    );
    yield* entriesOf(extra.path, ['.git']);
    yield END_OF_ARCHIVE;
  }
  const last = lastReceiptOf(work, folder);
  const tar = addAbortSignal(work.signal, Readable.from(archive(), { objectMode: false }));
  const { applied, ...reply } = await client.sessions.syncFiles(id, tar, {
    baseline: treesOf(work).baseline,
    applied: last?.snapshot ?? undefined,
    has_all_applied: last?.is_partial === false && (await mergeBaseOf(work, folder)) === last.snapshot,
    previous_commit: hasCommits ? previous : undefined,
    branch: await tryGit(folder, 'symbolic-ref', '--quiet', 'HEAD'),
  });
  if (reply.conflicts.length > 0) return { ...sent, ...reply, changed: [], deleted: [] };

  // Otherwise the next apply would bring the user's own changes back as the agent's.
  if (last && applied) await client.changes.addReceipt(id, { ...last, snapshot: applied });
  // A branch of the agent's work starts from this commit.
  const start = reply.history === 'not_merged' || reply.history === 'left_out' ? previous : head;
  await client.changes.addReceipt(id, {
    kind: 'origin',
    place: receiptPlaceOf(folder),
    snapshot: null,
    commits: start ? [start] : [],
    selection,
  });
  const leftOut = new Set(pathsOf(reply.left_out));
  return { ...sent, ...reply, changed: sent.changed.filter((path) => !leftOut.has(path)) };
}

function printOutcome(id: string, { folder, changed, deleted, conflicts, history, left_out }: Outcome): void {
  for (const { message } of left_out) note(message);
  if (conflicts.length > 0) {
    print(`Nothing was synced, since your changes conflict with the agent's in: ${someOf(conflicts)}`);
    print(`Run "tollgate sessions apply ${id}", settle the conflicts in your folder, and sync again.`);
    print('If apply leaves one of those files alone, have the agent undo its change, or undo yours.');
    return;
  }
  if (changed.length > 0) print(`Brought in ${counted(changed.length, 'file')}: ${someOf(changed)}`);
  if (deleted.length > 0) print(`Deleted ${counted(deleted.length, 'file')}: ${someOf(deleted)}`);
  if (history) print(HISTORY[history]);
  else if (changed.length + deleted.length === 0) print(plain(`Nothing new in ${folder}.`));
}
