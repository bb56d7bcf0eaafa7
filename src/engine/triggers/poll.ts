import { HOUR, MINUTE } from '../../base/clock.ts';
import { findRow, updateRows } from '../../base/database/queries.ts';
import { readJson } from '../../base/json.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import { backoffMs, storedProblem } from '../../base/problem.ts';
import { holdingReplies } from '../../base/reply-memory.ts';
import { type Ids, workOnDueRows } from '../../base/work/claims.ts';
import { waitAfter } from '../toolkit/app.ts';
import { readerOf, type TriggerAccountParts } from './account.ts';
import { watchOf } from './instances.ts';
import { type RecordEventParts, record, releaseHeld } from './record.ts';
import type { TriggerInstanceRow } from './rows.ts';

export type PollParts = TriggerAccountParts & RecordEventParts;

const LONGEST_WAIT_MS = 15 * MINUTE;

/** Polls each trigger instance when its time comes, and reports the events that it held, until `stopping` aborts. */
export function pollTriggers(parts: PollParts, stopping: AbortSignal): Promise<void> {
  const { db, clock } = parts;
  const withHeldEvents = db.selectFrom('held_events').select('instance_id');
  const due = (): Ids<'trigger_instances'> =>
    db
      .selectFrom('trigger_instances')
      .select('id')
      .where((row) => row('next_poll_at', '<=', clock.now()).or('id', 'in', withHeldEvents))
      .orderBy('next_poll_at');

  async function work(id: string): Promise<void> {
    const instance = await findRow(db, 'trigger_instances', { id });
    if (!instance) return;
    await releaseHeld(parts, instance);
    if (instance.next_poll_at === null || instance.next_poll_at > clock.now()) return;
    try {
      await holdingReplies(parts.limits, instance.workspace_id, () => poll(parts, instance));
    } catch (error) {
      // A shutdown cuts the connection, which is not the app's failure.
      if (!stopping.aborted) await noteFailure(parts, instance, error);
    }
  }
  return workOnDueRows(parts, { holder: 'trigger_instances.claimed_by', due, work }, stopping);
}

async function poll(parts: PollParts, instance: TriggerInstanceRow): Promise<void> {
  const watch = await watchOf(parts, instance);
  const { toolkit, account, watcher } = watch;
  const now = parts.clock.now();
  const app = readerOf(parts, toolkit, account);
  const { events, cursor } = await watcher.poll(app, readJson(instance.poll_cursor), now);
  const lagMs = toolkit.authorship?.lagMs ?? 0;
  const unreportedSince = Math.max(instance.created_at, instance.polled_at - lagMs);
  const arrivals = events.map((event) => ({ ...event, unreportedSince }));
  await record(parts, instance, watch, arrivals, {
    poll_cursor: JSON.stringify(cursor ?? null),
    polled_at: now,
    next_poll_at: now + watcher.intervalMs,
    failures: 0,
    problem: null,
  });
}

/** The cursor stays, so the next poll that works reports what happened meanwhile. */
async function noteFailure(
  { db, clock, log }: Parts<'db' | 'clock' | 'log'>,
  { id, version, failures }: TriggerInstanceRow,
  thrown: unknown,
): Promise<void> {
  const error = explain(thrown, log);
  const askedMs = Math.min(waitAfter(thrown) ?? 0, HOUR);
  log.info({ trigger_instance: id, error: error.code }, 'a poll failed');
  const waitMs = Math.ceil(Math.max(backoffMs(failures + 1, MINUTE, LONGEST_WAIT_MS), askedMs));
  const failure = { failures: failures + 1, problem: storedProblem(error, clock.now()) };
  await updateRows(
    db,
    'trigger_instances',
    { id, version },
    { ...failure, next_poll_at: clock.now() + waitMs },
  );
}
