import type { Database } from '../../base/database/database.ts';
import { newId } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import type { Failure } from '../harnesses/harness.ts';
import { noteBudget } from './cost/budget.ts';
import { sandboxMsOf } from './cost/usage.ts';
import type { LeaseRow, SessionRow } from './rows.ts';
import { type Change, leasesTopic } from './store.ts';

type Kind = LeaseRow['kind'];

/** Work that somebody waits for: a run, or a person's command. */
export const COMMANDS: Kind[] = ['run', 'exec'];
/** Work that costs sandbox time. A workbench costs none between its cells, each of which is an exec. */
export const AGENT_WORK: Kind[] = [...COMMANDS, 'kept'];
/** Work that uses the session's volumes. */
export const SANDBOX_WORK: Kind[] = [...AGENT_WORK, 'workbench', 'files', 'start'];

/** Why work is stopped, and what an interrupted run or the transcript then says. */
const STOP_REASONS = {
  interrupted: 'The run was interrupted.',
  session_paused: 'The session was paused.',
  session_ended: 'The session was ended.',
  tool_call_cap: 'The session reached its cap on tool calls.',
  server_stopped: 'The server stopped during the run.',
  sandbox_stopped: 'A person stopped the sandbox.',
  person_removed: 'A person who worked in it was removed from the workspace.',
  person_invited_again: 'Its person accepted a new invitation, which disconnected their personal accounts.',
  unshared: 'The session is no longer shared with a person who worked in it.',
  // Only a kept sandbox is stopped for these.
  idle: 'It was idle for as long as keep_alive_minutes allows.',
  session_budget_exhausted: 'The session has spent its budget.',
  insufficient_credits: 'The workspace has no credit left.',
  outdated: 'It lacked a program that was installed since, so a new one takes its place.',
  sandbox_lost: 'Contact with a command in it was lost.',
};

export type StopReason = keyof typeof STOP_REASONS;

/** A lease whose work needs no other record of its end. Disposing of it releases it. */
export interface HeldLease extends LeaseRow, AsyncDisposable {
  /** The session as it was when the lease was taken. */
  session: SessionRow;
  /** Returns why the work was asked to stop, if it was. If the release fails, a chore repeats it. */
  release(): Promise<Failure | undefined>;
}

/** `check` runs in the transaction that takes the lease, and throws to refuse the work. */
export function holdLease(
  { sessions }: Parts<'sessions'>,
  sessionId: string,
  kind: Kind,
  check: (change: Change) => void | Promise<void>,
): Promise<HeldLease> {
  return sessions.change(sessionId, async (change) => {
    await check(change);
    const lease = await acquireLease(change, kind);
    async function release(): Promise<Failure | undefined> {
      let released: LeaseRow | undefined;
      await sessions.settle(sessionId, async (later) => (released = await releaseLease(later, lease.id)));
      return released && stopCauseOf(released);
    }
    return {
      ...lease,
      session: change.session,
      release,
      [Symbol.asyncDispose]: async () => void (await release()),
    };
  });
}

export function stopCauseOf({ stop_reason: code }: LeaseRow): Failure | undefined {
  return code ? { code, message: STOP_REASONS[code as StopReason] } : undefined;
}

export async function acquireLease(change: Change, kind: Kind, id = newId('lease')): Promise<LeaseRow> {
  const { session, instance, now } = change;
  const startedAt = instance.elapsedOn(instance.id);
  const lease = {
    id,
    session_id: session.id,
    instance_id: instance.id,
    kind,
    offset_ms: AGENT_WORK.includes(kind) ? sandboxMsOf(session, instance) - startedAt : null,
    stop_reason: null,
    created_at: now,
  };
  await change.trx.insertInto('leases').values(lease).execute();
  change.rollbacks.push((later) => releaseLease(later, id, startedAt));
  if (AGENT_WORK.includes(kind)) change.update({ busy_since: session.busy_since ?? now, ...timedBy(lease) });
  return lease;
}

/**
 * Undefined if the lease was already released. `endedAt` is `elapsed` of its instance's clock. Each lease counts on from
 * the session's time when the lease began, and the highest count stands, so work that overlaps is charged once.
 */
export async function releaseLease(
  change: Change,
  id: string,
  endedAt?: number,
): Promise<LeaseRow | undefined> {
  const { trx, session, instance } = change;
  const lease = await trx.deleteFrom('leases').where('id', '=', id).returningAll().executeTakeFirst();
  if (!lease || lease.kind === 'tool_calls') return lease;
  change.topics.add(leasesTopic(session.id));
  if (lease.kind === 'kept')
    change.update({ kept_since: null, sandbox_people: session.acting_person_id ?? '' });
  if (!AGENT_WORK.includes(lease.kind)) return lease;
  const [other] = await leasesOf(trx, session.id, AGENT_WORK);
  const counted =
    lease.offset_ms === null ? 0 : lease.offset_ms + (endedAt ?? instance.elapsedOn(lease.instance_id));
  change.update({
    sandbox_ms: Math.max(session.sandbox_ms, counted),
    busy_since: other ? session.busy_since : null,
    ...timedBy(other),
  });
  noteBudget(change);
  return lease;
}

function timedBy(lease: LeaseRow | undefined): Pick<SessionRow, 'busy_on' | 'busy_offset_ms'> {
  if (!lease || lease.offset_ms === null) return { busy_on: null, busy_offset_ms: 0 };
  return { busy_on: lease.instance_id, busy_offset_ms: lease.offset_ms };
}

export function leasesOf(db: Database, sessionId: string, kinds: Kind[]): Promise<LeaseRow[]> {
  return db
    .selectFrom('leases')
    .selectAll()
    .where('session_id', '=', sessionId)
    .where('kind', 'in', kinds)
    .execute();
}

export async function requestStop(change: Change, kinds: Kind[], reason: StopReason): Promise<void> {
  for (const kind of kinds) await requestStopOf(change.trx, { session_id: change.session.id, kind }, reason);
  change.topics.add(leasesTopic(change.session.id));
}

/** Whichever instance holds the work sees the request in the database. The first reason stands. */
export async function requestStopOf(
  db: Database,
  which: Partial<LeaseRow>,
  reason: StopReason,
): Promise<void> {
  // A locked lease is already being stopped or released, and waiting for it could deadlock a stopping server.
  const notYetStopped = db
    .selectFrom('leases')
    .select('id')
    .where((lease) => lease.and(which))
    .where('stop_reason', 'is', null)
    .forUpdate()
    .skipLocked();
  await db.updateTable('leases').set({ stop_reason: reason }).where('id', 'in', notYetStopped).execute();
}

/** Waits until all the work that was asked to stop has stopped. */
export async function untilStopped(parts: Parts<'db' | 'notifier'>, sessionId: string): Promise<void> {
  for await (const _ of parts.notifier.watch(leasesTopic(sessionId))) {
    const leases = await leasesOf(parts.db, sessionId, SANDBOX_WORK);
    if (leases.every(({ stop_reason }) => stop_reason === null)) return;
  }
}
