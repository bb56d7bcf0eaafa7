import { realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Body } from '../../client/calls.ts';
import type { ChangeSummary, Receipt, Tollgate } from '../../client/index.ts';
import { CliError, EXIT, unlessDenied } from '../exit.ts';
import { resolveRef, stderrOf } from '../folder/git.ts';
import { includedPath } from '../folder/listing.ts';
import type { FolderSelection } from '../folder/pack.ts';
import { Trees } from './trees.ts';

/** What a session holds at one moment, and where its work has been taken before. */
export interface SessionWork {
  client: Tollgate;
  id: string;
  summary: ChangeSummary;
  /** Newest first. */
  receipts: Receipt[];
  trees: Trees;
  signal: AbortSignal;
}

/** The server accepts no more commits than this in one receipt. */
export const MAX_RECEIPT_COMMITS = 1000;

export async function withWork<Result>(
  client: Tollgate,
  id: string,
  signal: AbortSignal,
  use: (work: SessionWork) => Promise<Result>,
): Promise<Result> {
  const [summary, receipts] = await Promise.all([client.changes.snapshot(id), client.changes.receipts(id)]);
  try {
    await using trees = await Trees.open((from, to) => client.changes.pack(id, from, to));
    return await use({ client, id, summary, receipts, trees, signal });
  } catch (error) {
    if (Object(error).syscall === 'spawn git')
      throw new CliError('This needs git. Install it, and try again.');
    if (!stderrOf(error)) throw error;
    throw new CliError(`git failed, and the session still has all its work: ${stderrOf(error)}`, EXIT.failed);
  }
}

/** Someone who may only view the session takes a copy of its work, and leaves no receipt. */
export async function noteArrival(
  { client, id }: SessionWork,
  receipt: Body<'POST /v1/sessions/{id}/changes/receipts'>,
): Promise<void> {
  await client.changes.addReceipt(id, receipt).catch(unlessDenied);
}

/** The baseline and snapshot trees. Throws the server's reason if either is missing. */
export function treesOf({ summary: { baseline, snapshot, problem } }: SessionWork): {
  baseline: string;
  snapshot: string;
} {
  if (baseline === null || snapshot === null) throw new CliError(problem ?? '', EXIT.failed);
  return { baseline, snapshot };
}

/** A folder's name in receipts. It includes the host name, since other machines fetch from the same server. */
export function receiptPlaceOf(folder: string): string {
  return `${hostname()}:${realpathSync(folder)}`;
}

/** The folder that was copied in, if that is on this machine. */
export function originOf({ receipts }: SessionWork): string | undefined {
  const place = receipts.find(({ kind }) => kind === 'origin')?.place;
  return place?.startsWith(`${hostname()}:`) ? place.slice(hostname().length + 1) : undefined;
}

/** The commit that the folder was at when it was copied in. */
export function originCommitOf({ receipts }: SessionWork): string | undefined {
  return receipts.find(({ kind }) => kind === 'origin')?.commits[0];
}

export async function recordOrigin(
  client: Tollgate,
  id: string,
  folder: string,
  { copy, history, include = [] }: FolderSelection,
): Promise<void> {
  const head = await resolveRef(folder, 'HEAD');
  await client.changes.addReceipt(id, {
    kind: 'origin',
    place: receiptPlaceOf(folder),
    snapshot: null,
    commits: head ? [head] : [],
    selection: { copy, history, include: include.map((path) => includedPath(folder, path)) },
  });
}
