import { DAY, MINUTE, type Moment } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import type { HeldWork } from '../../base/work/held-work.ts';
import type { Instance } from '../../base/work/instance.ts';
import { noteBudget } from './cost/budget.ts';
import { chargeUnbilled } from './cost/charges.ts';
import { isBudgetSpent } from './cost/usage.ts';
import { AGENT_WORK, leasesOf, releaseLease, requestStopOf, SANDBOX_WORK } from './leases.ts';
import { cleanUp, type LifecycleParts } from './lifecycle.ts';
import { pruneTranscripts } from './retention.ts';
import type { LeaseRow } from './rows.ts';
import { finishRun } from './runs.ts';
import { renewKeysOfAwake } from './session-key.ts';
import { close, pause, pauseIfCapped } from './status.ts';
import { type Change, leasesTopic } from './store.ts';

type SessionChoreParts = LifecycleParts & Parts<'instance' | 'retention'>;

/** The search reads every session's key, and a key is due with most of a day to spare. */
const KEY_SEARCH_MS = 10 * MINUTE;

const keysSearchedAt = new WeakMap<Instance, number>();

export const sessionChores: Chore<SessionChoreParts>[] = [
  { name: 'sessions', until: 'stopping', alsoAt: 'start', run: tendSessions },
  { ...PRUNING, name: 'transcript_retention', run: pruneTranscripts },
];

export const heldLeases: HeldWork<Parts<'db' | 'instance' | 'notifier' | 'sessions'>, LeaseRow> = {
  holder: 'leases.instance_id',
  // It is charged up to its instance's last heartbeat.
  recover: ({ sessions }, lease, { seen_at, elapsed_ms }) =>
    sessions.change(lease.session_id, (change) =>
      abandon(change, lease, { time: Math.max(seen_at, lease.created_at), elapsed: elapsed_ms }),
    ),
  async askToStop({ db, notifier }, instance_id) {
    await requestStopOf(db, { instance_id }, 'server_stopped');
    const leases = db.selectFrom('leases').select('session_id').where('instance_id', '=', instance_id);
    for (const { session_id } of await leases.execute()) notifier.notify(leasesTopic(session_id));
  },
  async isBusy({ db, instance }) {
    const leases = db.selectFrom('leases').select('id').where('instance_id', '=', instance.id);
    return Boolean(await leases.where('kind', 'in', AGENT_WORK).executeTakeFirst());
  },
};

async function abandon(change: Change, lease: LeaseRow, endedAt: Moment): Promise<void> {
  if (lease.kind === 'run') {
    await requestStopOf(change.trx, { id: lease.id }, 'server_stopped');
    return finishRun(change, lease.id, undefined, endedAt);
  }
  if (!(await releaseLease(change, lease.id, endedAt.elapsed))) return;
  if (lease.kind === 'start') await close(change, 'server_stopped');
  if (lease.kind === 'tool_calls') await pauseIfCapped(change);
}

async function tendSessions(parts: SessionChoreParts): Promise<void> {
  await parts.sessions.retryUnsettled();
  await chargeUnbilled(parts);
  await noteSpentBudgets(parts);
  await pauseIdle(parts);
  await renewKeys(parts);
  await finishCleanUps(parts);
}

/** Each instance looks after the sessions that it is working for, so more replicas mean no more reading. */
async function noteSpentBudgets({
  db,
  instance,
  sessions,
}: Parts<'db' | 'instance' | 'sessions'>): Promise<void> {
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

async function pauseIdle({ db, clock, sessions }: Parts<'db' | 'clock' | 'sessions'>): Promise<void> {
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

async function renewKeys({ db, clock, instance }: Parts<'db' | 'clock' | 'instance'>): Promise<void> {
  const now = clock.now();
  if (Math.abs(now - (keysSearchedAt.get(instance) ?? 0)) < KEY_SEARCH_MS) return;
  await renewKeysOfAwake(db, now);
  keysSearchedAt.set(instance, now);
}

/** For sessions whose end was cut short. */
async function finishCleanUps(parts: SessionChoreParts): Promise<void> {
  const { db, log } = parts;
  const over = await db
    .selectFrom('sessions')
    .select('id')
    .where('cleaned_at', 'is', null)
    .where('status', 'in', ['ended', 'failed'])
    .execute();
  for (const { id } of over) {
    if ((await leasesOf(db, id, SANDBOX_WORK)).length > 0) continue;
    await cleanUp(parts, id).catch((err) => log.warn({ err, session: id }, 'could not clean up yet'));
  }
}
