import { posix } from 'node:path';
import { TollgateError } from '../../../base/errors.ts';
import { formatBytes, type Limits } from '../../../base/limits.ts';
import type { SessionRow } from '../rows.ts';
import { FieldReader } from './field-reader.ts';
import { receiptsOf } from './receipts.ts';
import { SURVEY } from './scripts/changes.ts';
import { EXIT } from './scripts/prelude.ts';
import { failure, runTask, type Task, type TaskParts } from './task.ts';
import { type ChangeSummary, type FileChange, objectId, type Repository } from './wire.ts';

/** An agent decides how many files and refs there are, and the server holds their names. */
const MAX_SURVEY_BYTES = 32 * 2 ** 20;

const STATUSES = { A: 'added', D: 'deleted', R: 'renamed' } as const;
const MODES = { 100644: 'file', 100755: 'executable', 120000: 'link' } as const;

interface Survey {
  summary: ChangeSummary;
  /** In the order of their paths. */
  changes: FileChange[];
  /** Why the changes cannot be listed. */
  problem: TollgateError | undefined;
}

/** Compares the working folder with what was copied in. A snapshot that `isKept` can be fetched as a pack. */
export async function survey(
  parts: TaskParts,
  session: SessionRow,
  { isKept = false, signal }: { isKept?: boolean; signal: AbortSignal },
): Promise<Survey> {
  const receipts = await receiptsOf(parts.db, session.id);
  const task = {
    script: SURVEY,
    args: [parts.limits.folder_bytes, isKept ? 'keep' : ''],
    input: receipts.flatMap(({ commits }) => commits.map((id) => `${id}\n`)).join(''),
    signal,
    explain: explainTooLarge(parts.limits),
  };
  return runTask(parts, session.id, task, async (output) => {
    const reader = new FieldReader(bounded(output));
    const exitCode = Number(await reader.text());
    const failed = exitCode === 0 ? undefined : failure(exitCode, await reader.text(), task.explain);
    const [baseline, snapshot] = failed ? [null, null] : [await reader.text(), await reader.text()];
    const changes = failed ? [] : await readChanges(reader);
    const repositories: Repository[] = [];
    while (await reader.hasMore()) repositories.push(await readRepository(reader));

    const problem = failed ?? (session.has_baseline ? undefined : noBaseline(session));
    const isFetched =
      snapshot !== null &&
      (changes.length === 0 || receipts.some((one) => one.snapshot === snapshot && !one.is_partial));
    const summary: ChangeSummary = {
      object: 'change_summary',
      baseline: problem ? null : baseline,
      snapshot,
      problem: problem?.message ?? null,
      changed_files: problem ? null : changes.length,
      has_unfetched_files: !isFetched,
      repositories,
    };
    return { summary, changes, problem };
  });
}

export function requireBaseline(session: SessionRow): void {
  if (!session.has_baseline) throw noBaseline(session);
}

function noBaseline({ id }: SessionRow): TollgateError {
  return new TollgateError(
    'no_baseline',
    `This session was made by Tollgate 0.1.0, which kept no record of what was copied in. Fetch all its files with: tollgate sessions files ${id}`,
  );
}

export function explainTooLarge({ folder_bytes }: Limits): NonNullable<Task['explain']> {
  return (exitCode) =>
    exitCode === EXIT.tooLarge
      ? tooManyChanges(`hold more than ${formatBytes(folder_bytes)} (limits.folder_bytes)`)
      : undefined;
}

function tooManyChanges(problem: string): TollgateError {
  return new TollgateError(
    'changes_too_large',
    `The changed files ${problem}. Have the session's .gitignore name those that are not work, or fetch the whole folder.`,
  );
}

async function* bounded(output: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let total = 0;
  for await (const chunk of output) {
    total += chunk.length;
    if (total > MAX_SURVEY_BYTES) throw tooManyChanges('are too many to list');
    yield chunk;
  }
}

/** `git diff-tree -z` prints each file's --raw record, and then in the same order each one's --numstat. */
async function readChanges(reader: FieldReader): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  let field = await reader.text();
  for (; field.startsWith(':'); field = await reader.text()) {
    const [oldMode, mode, , , [letter] = ''] = field.slice(1).split(' ');
    const old_path = letter === 'R' ? await reader.text() : null;
    changes.push({
      object: 'change',
      path: await reader.text(),
      status: Object(STATUSES)[String(letter)] ?? 'modified',
      old_path,
      old_mode: Object(MODES)[String(oldMode)] ?? null,
      mode: Object(MODES)[String(mode)] ?? null,
      additions: null,
      deletions: null,
    });
  }
  for (const change of changes) {
    const [additions, deletions] = field.split('\t');
    if (additions !== '-')
      Object.assign(change, { additions: Number(additions), deletions: Number(deletions) });
    for (let paths = change.old_path === null ? 0 : 2; paths > 0; paths--) await reader.field();
    field = await reader.text();
  }
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
}

async function readRepository(reader: FieldReader): Promise<Repository> {
  const ids = async (): Promise<string[]> =>
    (await reader.text()).split('\n').filter((line) => objectId.safeParse(line).success);
  const folder = posix.dirname(await reader.text());
  const object_format = (await reader.text()) === 'sha256' ? 'sha256' : 'sha1';
  const branch = (await reader.text()) || null;
  const [head = null] = await ids();
  const named = Array.from((await reader.text()).matchAll(/^(\w+) (\S+)$/gm), ([, id, name]) => [name, id]);
  const stashes = (await ids()).map((id, index) => [`refs/stashes/${index}`, id]);
  return {
    path: folder === '.' ? '' : folder,
    object_format,
    branch,
    head,
    refs: Object.fromEntries([...named, ...stashes]),
    shallow: await ids(),
    unfetched_commits: Number(await reader.text()),
  };
}
