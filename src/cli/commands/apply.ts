import { existsSync, realpathSync } from 'node:fs';
import type { Tollgate } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { counted, note, plain, print, someOf } from '../terminal.ts';
import { isCopyOfOrigin, isPartialMerge, lastReceiptOf, mergeBaseOf, mergeInto } from '../work/apply.ts';
import { makeBranch } from '../work/branch.ts';
import { requireFolder } from '../work/local-folder.ts';
import { noteIgnored, printProblems, printWrites } from '../work/report.ts';
import {
  MAX_RECEIPT_COMMITS,
  noteArrival,
  originOf,
  receiptPlaceOf,
  type SessionWork,
  treesOf,
  withWork,
} from '../work/session-work.ts';
import { type OutputOptions, printJson } from './output.ts';

interface ApplyOptions {
  to?: string | undefined;
  branch?: string;
  again?: boolean;
  json?: boolean | undefined;
}

export async function apply(id: string, options: ApplyOptions & OutputOptions): Promise<void> {
  process.exitCode = await withClient(options, (client) =>
    interruptibly((signal) => applyWork(client, id, options, signal)),
  );
}

/** Returns the exit code. */
export function applyWork(
  client: Tollgate,
  id: string,
  options: ApplyOptions,
  signal: AbortSignal,
): Promise<number> {
  return withWork(client, id, signal, async (work) => {
    treesOf(work);
    const folder = await chooseFolder(work, options.to);
    return options.branch === undefined
      ? toFolder(work, folder, options)
      : toBranch(work, folder, options.branch, options);
  });
}

/** The current folder if it is a copy of the folder that was copied in, and otherwise that original folder. */
async function chooseFolder(work: SessionWork, given: string | undefined): Promise<string> {
  const folder = given ?? process.cwd();
  requireFolder(folder, '--to');
  if (given !== undefined || (await isCopyOfOrigin(work, folder))) return realpathSync(folder);
  const origin = originOf(work);
  if (origin && existsSync(origin)) return origin;
  throw new CliError(
    `${folder} has few of the files that were copied into the session. Name the right folder with --to, or fetch all files with: tollgate sessions files ${work.id}`,
  );
}

async function toFolder(work: SessionWork, folder: string, { again, json }: ApplyOptions): Promise<number> {
  const { baseline, snapshot } = treesOf(work);
  const last = lastReceiptOf(work, folder);
  const from = last && !again ? await mergeBaseOf(work, folder) : baseline;
  const plan = await mergeInto(work, folder, { from, to: snapshot, isCopy: last?.kind === 'copy' });
  const is_partial = await isPartialMerge(work, plan, last, from);
  const { repositories } = work.summary;
  // A merge brings the content of the root repository's commits, but may bring nothing of a nested repository's.
  const root = repositories.find(({ path }) => path === '');
  const commits = new Set([...(root?.head ? [root.head] : []), ...(last?.commits ?? [])]);
  await noteArrival(work, {
    ...(last ?? { kind: 'merge', place: receiptPlaceOf(folder) }),
    snapshot,
    is_partial,
    commits: [...commits].slice(0, MAX_RECEIPT_COMMITS),
  });

  const { writes, conflicts, skipped, ignored, backups } = plan;
  if (json) {
    const written = writes.map(({ path }) => path);
    printJson(
      { object: 'apply', folder, written, conflicts, skipped, ignored, backups: [...backups.values()] },
      0,
    );
  } else {
    if (writes.length > 0)
      print(plain(`Applied the changes to ${counted(writes.length, 'file')} in ${folder}`));
    else if (baseline === snapshot) print('The agent has changed nothing.');
    else if (conflicts.length === 0) print(plain(`Nothing new for ${folder}.`));
    if (from === snapshot && from !== baseline)
      note('If you undid an earlier apply and want it back, pass --again.');
    printWrites(plan);
    printProblems(plan);
    if (is_partial)
      note(`Some changes were not written here. Fetch them with: tollgate sessions files ${work.id}`);
    if (root?.unfetched_commits) {
      note(
        `Nothing was committed. For the agent's own commits, run: tollgate sessions apply ${work.id} --branch NAME`,
      );
    }
    noteNestedCommits(work);
  }
  return conflicts.length > 0 ? EXIT.failed : EXIT.ok;
}

async function toBranch(
  work: SessionWork,
  folder: string,
  name: string,
  { json }: ApplyOptions,
): Promise<number> {
  const { start, commitCount, settings, otherRefs, skipped, ignored, withheld, committedCredentials } =
    await makeBranch(work, folder, name);
  if (json) {
    const branch = { object: 'branch', name, commits: commitCount, other_refs: otherRefs };
    printJson({ ...branch, skipped: [...skipped, ...withheld], ignored }, 0);
  } else {
    const base = start ? ` on top of ${start.slice(0, 7)}` : '';
    print(plain(`Branch ${name} has ${counted(commitCount, 'commit')}${base}. Your files were not touched.`));
  }
  if (otherRefs.length > 0) note(`The agent's other commits are at ${someOf(otherRefs)}.`);
  noteNestedCommits(work);
  if (skipped.length > 0)
    note(`Not on the branch, since this repository cannot hold them: ${someOf(skipped)}.`);
  noteIgnored(ignored);
  if (withheld.length > 0)
    note(`Not on the branch, since they seem to hold credentials: ${someOf(withheld)}.`);
  if (committedCredentials.length > 0)
    note(
      `It has what seems to hold credentials: ${someOf(committedCredentials)}. Check that before you push.`,
    );
  if (settings.length > 0)
    note(
      `It changes ${someOf(settings)}, which decides what the next agent is granted. Read that before you merge.`,
    );
  return EXIT.ok;
}

function noteNestedCommits({ id, summary }: SessionWork): void {
  const paths = summary.repositories.flatMap(({ path, unfetched_commits }) =>
    path && unfetched_commits > 0 ? path : [],
  );
  if (paths.length > 0)
    note(`The commits in ${someOf(paths)} did not come. Fetch them with: tollgate sessions files ${id}`);
}
