// A write whose reply was lost, or named nothing, is matched with an event by its text and its time.
import { MINUTE } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { readJson } from '../../base/json.ts';
import type { TriggerEvent } from '../toolkit/trigger.ts';
import { hashOfText, noteOwnChange, type WriteScope } from './own-writes.ts';

/** A write may wait for its pace and its reply, and the app may be slow to show it. */
const NEAR_MS = 10 * MINUTE;

export interface TimedEvent extends TriggerEvent {
  /** For a polled event: changes from this time on had not been reported before it. */
  unreportedSince?: number | undefined;
  /** When the event first arrived, however long it was held since. */
  arrivedAt: number;
}

export interface UnansweredWrite {
  id: string;
  created_at: number;
  text_hashes: string;
}

export function mayHaveCaused(scope: WriteScope, write: UnansweredWrite, event: TimedEvent): boolean {
  const { created_at: sentAt, text_hashes } = write;
  const { text, arrivedAt, unreportedSince = arrivedAt, at = sentAt } = event;
  const isNear =
    sentAt <= arrivedAt && unreportedSince <= sentAt + NEAR_MS && Math.abs(at - sentAt) <= NEAR_MS;
  return isNear && !!text && readJson(text_hashes).includes(hashOfText(scope, text));
}

/**
 * Makes the event Tollgate's own, if one of these writes still has its text. The text is taken off that write, so
 * the next event with the same words is someone else's.
 */
export async function claimAsOwn(
  trx: Database,
  scope: WriteScope,
  writeIds: string[],
  event: TimedEvent,
  now: number,
): Promise<boolean> {
  const writes = await trx
    .selectFrom('open_writes')
    .selectAll()
    .where('id', 'in', writeIds)
    .orderBy('id')
    .execute();
  const write = writes.find((each) => mayHaveCaused(scope, each, event));
  if (!write) return false;
  const { key, changes = [key], text } = event;
  const used = hashOfText(scope, text ?? '');
  const text_hashes = JSON.stringify(readJson(write.text_hashes).filter((hash: string) => hash !== used));
  await trx.updateTable('open_writes').set({ text_hashes }).where('id', '=', write.id).execute();
  for (const name of changes.flat()) await noteOwnChange(trx, scope, name, [], now);
  return true;
}
