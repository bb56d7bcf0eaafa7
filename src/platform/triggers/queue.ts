import { isoTime } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import { storedProblem } from '../../base/problem.ts';
import { sealEventData } from '../../engine/triggers/event-data.ts';
import type { FiringRow, TriggerRow } from './rows.ts';
import { nextTick } from './schedule.ts';

const EVENTS_PER_ROUND = 200;

/** A firing with a `problem` starts no run, and only goes in the history. Returns its id. */
export async function addFiring(
  db: Database,
  firing: Pick<FiringRow, 'trigger_id' | 'sealed_data' | 'problem' | 'created_at'>,
): Promise<string> {
  const id = newId('fir');
  const status = firing.problem ? 'dropped' : 'queued';
  await db
    .insertInto('firings')
    .values({ id, status, ...firing })
    .execute();
  return id;
}

export function tickData(at: number): object {
  return { scheduled_at: isoTime(at) };
}

/** Queues a firing for each event that a trigger has not seen yet. */
export async function queueEvents(parts: Parts<'db' | 'notifier'>): Promise<void> {
  const { db } = parts;
  const behind = await db
    .selectFrom('triggers')
    .select(['id', 'instance_id', 'last_seq'])
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom('trigger_events')
          .select('trigger_events.id')
          .whereRef('trigger_events.instance_id', '=', 'triggers.instance_id')
          .whereRef('seq', '>', 'last_seq'),
      ),
    )
    .execute();
  for (const { id, instance_id, last_seq } of behind) {
    const events = await db
      .selectFrom('trigger_events')
      .select(['seq', 'sealed_data', 'problem', 'created_at'])
      .where('instance_id', '=', instance_id)
      .where('seq', '>', last_seq)
      .orderBy('seq')
      .limit(EVENTS_PER_ROUND)
      .execute();
    await advance(parts, { id, last_seq }, { last_seq: events.at(-1)?.seq ?? last_seq }, async (trx) => {
      for (const { seq: _seq, ...event } of events) await addFiring(trx, { trigger_id: id, ...event });
    });
  }
}

/** However many ticks a schedule has missed, it fires once, and never while an earlier tick still waits. */
export async function queueTicks(parts: Parts<'db' | 'cipher' | 'clock' | 'notifier'>): Promise<void> {
  const { db, clock, cipher } = parts;
  const now = clock.now();
  const due = await db
    .selectFrom('triggers')
    .select(['id', 'workspace_id', 'cron', 'timezone', 'next_tick_at'])
    .where('next_tick_at', '<=', now)
    .where('paused_at', 'is', null)
    .$narrowType<{ cron: string; timezone: string; next_tick_at: number }>()
    .execute();
  for (const { id, workspace_id, cron, timezone, next_tick_at } of due) {
    const next = { next_tick_at: nextTick(cron, timezone, now) };
    await advance(parts, { id, next_tick_at }, next, async (trx) => {
      const waiting = await trx
        .selectFrom('firings')
        .select('id')
        .where((row) => row.and({ trigger_id: id, status: 'queued' }))
        .executeTakeFirst();
      const skipped = new TollgateError(
        'run_in_progress',
        "Skipped, since an earlier tick's run had not started yet.",
      );
      const problem = waiting ? storedProblem(skipped, now) : null;
      const sealed_data = sealEventData(cipher, workspace_id, tickData(next_tick_at));
      await addFiring(trx, { trigger_id: id, sealed_data, problem, created_at: now });
    });
  }
}

/** Only the server that moves the trigger on from `expected` queues anything, and in the same transaction. */
async function advance(
  { db, notifier }: Parts<'db' | 'notifier'>,
  expected: Partial<TriggerRow>,
  next: Partial<TriggerRow>,
  queue: (trx: Database) => Promise<void>,
): Promise<void> {
  await db.transaction().execute(async (trx) => {
    const { numUpdatedRows } = await trx
      .updateTable('triggers')
      .set(next)
      .where((row) => row.and(expected))
      .executeTakeFirst();
    if (numUpdatedRows > 0) await queue(trx);
  });
  notifier.notify('triggers');
}
