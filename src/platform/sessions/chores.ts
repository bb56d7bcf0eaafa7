import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, MINUTE, type Moment } from '../../base/clock.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import type { InstanceRow } from '../../base/work/rows.ts';
import { releaseWorkbenchesOf } from '../../engine/workbench/holders.ts';
import type { Platform } from '../platform.ts';
import { noteBudget } from './cost/budget.ts';
import { chargeUnbilled } from './cost/charges.ts';
import { isBudgetSpent } from './cost/usage.ts';
import { leasesOf, releaseLease, requestStopOf, SANDBOX_WORK } from './leases.ts';
import { cleanUp } from './lifecycle.ts';
import { pruneTranscripts } from './retention.ts';
import type { LeaseRow } from './rows.ts';
import { finishRun } from './runs.ts';
import { renewKeysOfAwake } from './session-key.ts';
import { close, pause, pauseIfCapped } from './status.ts';
import { type Change, leasesTopic } from './store.ts';

const STOP_POLL_MS = 20;
/** The search reads every session's key, and a key is due with most of a day to spare. */
const KEY_SEARCH_MS = 10 * MINUTE;

const keysSearchedAt = new WeakMap<Platform, number>();

export const sessionChores: Chore<Platform>[] = [
  { name: 'sessions', until: 'stopping', alsoAt: 'start', run: tendSessions },
  { ...PRUNING, name: 'transcript_retention', run: pruneTranscripts },
];

async function tendSessions(platform: Platform): Promise<void> {
  await platform.sessions.retryUnsettled();
  await recoverDeparted(platform);
  await chargeUnbilled(platform);
  await noteSpentBudgets(platform);
  await pauseIdle(platform);
  await renewKeys(platform);
  await finishCleanUps(platform);
}

/** Closes the books on the work of servers that died. */
async function recoverDeparted(platform: Platform): Promise<void> {
  for (const departed of await platform.instance.departed()) {
    await recover(platform, departed).catch((err) =>
      platform.log.error({ err, replica: departed.id }, "could not collect a dead server's work yet"),
    );
  }
}

async function recover(platform: Platform, { id, seen_at, elapsed_ms }: InstanceRow): Promise<void> {
  const { db, instance, sessions, sandboxes } = platform;
  await requestStopOf(db, { instance_id: id }, 'server_stopped');
  // Read first: one that was only silent may return at any moment, and what it begins then is not lost work.
  const leases = await db.selectFrom('leases').selectAll().where('instance_id', '=', id).execute();
  // Its sandboxes may have outlived it, and must be gone before others use their files.
  await sandboxes.collect(id);
  for (const lease of leases) {
    await sessions.change(lease.session_id, (change) =>
      abandon(change, lease, { time: Math.max(seen_at, lease.created_at), elapsed: elapsed_ms }),
    );
  }
  await releaseWorkbenchesOf(platform, id);
  if (!(await instance.living(id))) await instance.forget(id);
}

async function abandon(change: Change, lease: LeaseRow, endedAt: Moment): Promise<void> {
  if (lease.kind === 'run') {
    await requestStopOf(change.trx, { id: lease.id }, 'server_stopped');
    return finishRun(change, lease.id, undefined, endedAt);
  }
  if (!(await releaseLease(change, lease.id, endedAt.elapsed))) return;
  if (lease.kind === 'start') await close(change, 'server_stopped');
  if (lease.kind === 'tool_calls') await pauseIfCapped(change);
}

/** Each instance looks after the sessions that it is working for, so more replicas mean no more reading. */
async function noteSpentBudgets({ db, instance, sessions }: Platform): Promise<void> {
  const atWork = await db
    .selectFrom('sessions')
    .selectAll()
    .where('id', 'in', db.selectFrom('leases').select('session_id').where('instance_id', '=', instance.id))
    .where('busy_since', 'is not', null)
    .where('budget_micros', 'is not', null)
    .where('budget_reached_at', 'is', null)
    .execute();
  for (const session of atWork) {
    if (isBudgetSpent(session, instance)) await sessions.change(session.id, noteBudget);
  }
}

async function pauseIdle({ db, clock, sessions }: Platform): Promise<void> {
  const idle = db
    .selectFrom('sessions')
    .select('id')
    .where('cleaned_at', 'is', null)
    .where('status', '=', 'idle')
    .where('updated_at', '<=', clock.now() - DAY);
  for (const { id } of await idle.execute()) {
    await sessions.change(id, async (change) => {
      // Someone may have used it since the search.
      const { rows } = await change.trx.executeQuery(idle.where('id', '=', id));
      if (rows.length > 0 && change.session.busy_since === null) await pause(change, 'session_paused');
    });
  }
}

async function renewKeys(platform: Platform): Promise<void> {
  const now = platform.clock.now();
  if (Math.abs(now - (keysSearchedAt.get(platform) ?? 0)) < KEY_SEARCH_MS) return;
  await renewKeysOfAwake(platform.db, now);
  keysSearchedAt.set(platform, now);
}

/** For sessions whose end was cut short. */
async function finishCleanUps(platform: Platform): Promise<void> {
  const { db, log } = platform;
  const over = await db
    .selectFrom('sessions')
    .select('id')
    .where('cleaned_at', 'is', null)
    .where('status', 'in', ['ended', 'failed'])
    .execute();
  for (const { id } of over) {
    if ((await leasesOf(db, id, SANDBOX_WORK)).length > 0) continue;
    await cleanUp(platform, id).catch((err) => log.warn({ err, session: id }, 'could not clean up yet'));
  }
}

/** Stops this instance's sandboxes, and waits until all its work is recorded or `signal` aborts. */
export async function stopOwnWork({ db, instance, notifier }: Platform, signal: AbortSignal): Promise<void> {
  const own = { instance_id: instance.id };
  while (!signal.aborted) {
    await requestStopOf(db, own, 'server_stopped');
    const leases = await db
      .selectFrom('leases')
      .select('session_id')
      .where((lease) => lease.and(own))
      .execute();
    if (leases.length === 0 && !instance.isBusy) return;
    for (const { session_id } of leases) notifier.notify(leasesTopic(session_id));
    await sleep(STOP_POLL_MS);
  }
}
