import { DAY, daysAgo, MINUTE, type Moment } from '../../base/clock.ts';
import { BATCH_ROWS, inBatches, sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import type { HeldWork } from '../../base/work/held-work.ts';
import type { Instance } from '../../base/work/instance.ts';
import { noteBudget } from './cost/budget.ts';
import { chargeUnbilled } from './cost/charges.ts';
import { isBudgetSpent } from './cost/usage.ts';
import type { EventBody } from './events.ts';
import { keptSandboxChores } from './kept/chores.ts';
import { recordEnd } from './kept/ending.ts';
import { AGENT_WORK, leasesOf, releaseLease, requestStopOf, SANDBOX_WORK } from './leases.ts';
import { cleanUp, type LifecycleParts } from './lifecycle.ts';
import type { LeaseRow } from './rows.ts';
import { finishRun } from './runs.ts';
import { renewKeysOfAwake } from './session-key.ts';
import { close, pause, pauseIfCapped } from './status.ts';
import { type Change, leasesTopic } from './store.ts';

type SessionChoreParts = LifecycleParts & Parts<'instance' | 'keptSandboxes' | 'retention' | 'stop'>;

/** The search reads every session's key, and can be rare: a key is due for renewal most of a day before it expires. */
const KEY_SEARCH_MS = 10 * MINUTE;

const keysSearchedAt = new WeakMap<Instance, number>();

export const sessionChores: Chore<SessionChoreParts>[] = [
  { name: 'sessions', until: 'stopping', alsoAt: 'start', run: maintainSessions },
  ...keptSandboxChores,
  { ...PRUNING, name: 'transcript_retention', run: pruneTranscripts },
];

export const heldLeases: HeldWork<Parts<'db' | 'instance' | 'notifier' | 'sessions'>, LeaseRow> = {
  holder: 'leases.instance_id',
  // The work is charged up to its instance's last heartbeat.
  recover: ({ sessions }, lease, { seen_at, elapsed_ms }) =>
    sessions.change(lease.session_id, (change) =>
      releaseLostLease(change, lease, { time: Math.max(seen_at, lease.created_at), elapsed: elapsed_ms }),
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

const SESSIONS_PER_ROUND = 100;
const PRUNED_ERROR = 'The details were deleted with the transcript.';

/** These quote nobody. Usage is added up from `usage`, and `session.status` tells a reader of the end. */
const KEPT: EventBody['type'][] = ['usage', 'session.status', 'transcript.pruned'];

async function releaseLostLease(change: Change, lease: LeaseRow, endedAt: Moment): Promise<void> {
  if (lease.kind === 'run') {
    await requestStopOf(change.trx, { id: lease.id }, 'server_stopped');
    return finishRun(change, lease.id, undefined, endedAt);
  }
  if (lease.kind === 'kept') return recordEnd(change, lease.id, endedAt.elapsed);
  if (!(await releaseLease(change, lease.id, endedAt.elapsed))) return;
  if (lease.kind === 'start') await close(change, 'server_stopped');
  if (lease.kind === 'tool_calls') await pauseIfCapped(change);
}

async function maintainSessions(parts: SessionChoreParts): Promise<void> {
  await parts.sessions.retryUnsettled();
  await chargeUnbilled(parts);
  await noteSpentBudgets(parts);
  await pauseIdle(parts);
  await renewKeys(parts);
  await finishCleanUps(parts);
}

/** Each instance looks after the sessions that it is working for, so more replicas mean no more reading. */
async function noteSpentBudgets({ db, instance, sessions }: SessionChoreParts): Promise<void> {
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

/** Deletes what was said in sessions that ended long enough ago. */
async function pruneTranscripts(parts: SessionChoreParts, until: AbortSignal): Promise<void> {
  const { db, clock } = parts;
  const days = parts.retention.transcript_days;
  if (days === undefined) return;
  const due = await db
    .selectFrom('sessions')
    .select(['id', 'updated_at'])
    .where('cleaned_at', '<=', daysAgo(clock, days))
    .where('pruned_at', 'is', null)
    .orderBy('cleaned_at')
    .limit(SESSIONS_PER_ROUND)
    .execute();
  for (const { id, updated_at } of due) {
    if (until.aborted) return;
    // The notice comes first and the mark last, so work that is cut short leaves no silent gap, and is taken up again.
    await notePruning(parts, id, updated_at, days);
    await erase(parts, id, until);
  }
}

function notePruning(parts: SessionChoreParts, id: string, updated_at: number, days: number): Promise<void> {
  return parts.sessions.change(id, async (change) => {
    const last = await change.trx
      .selectFrom('events')
      .select('type')
      .where((event) => event.and({ session_id: id, seq: change.session.last_seq }))
      .executeTakeFirst();
    if (last?.type !== 'transcript.pruned') {
      change.emit({ type: 'transcript.pruned', data: { retention_days: days } });
    }
    // Lists show this as the session's last activity.
    change.update({ updated_at });
  });
}

async function erase({ db, clock }: SessionChoreParts, id: string, until: AbortSignal): Promise<void> {
  const said = db
    .selectFrom('events')
    .select('seq')
    .where('session_id', '=', id)
    .where('type', 'not in', KEPT);
  // A run repeats its prompt and its output, and its error may quote either. No real prompt is empty.
  const whole = db.selectFrom('runs').select('id').where('session_id', '=', id).where('prompt', '!=', '');
  const runs = db
    .updateTable('runs')
    .set(({ eb }) => ({
      prompt: '',
      output: null,
      error_message: eb.case().when('error_code', 'is not', null).then(PRUNED_ERROR).end(),
    }))
    .where('id', 'in', whole.limit(BATCH_ROWS));
  await sweep(db, 'events', () => said.clearSelect(), { key: ['session_id', 'seq'], until });
  await inBatches(async () => (await runs.executeTakeFirstOrThrow()).numUpdatedRows, until);
  // A short batch is no proof: another server may have taken its rows, and then stopped.
  await db
    .updateTable('sessions')
    .set({ pruned_at: clock.now() })
    .where('id', '=', id)
    .where(({ not, exists }) => not(exists(said).or(exists(whole))))
    .execute();
}
