import type { Database } from '../../base/database/database.ts';
import type { LeaseRow } from '../../base/database/tables.ts';
import { newId } from '../../base/ids.ts';
import type { Services } from '../../base/services.ts';
import { sandboxMsOf } from '../billing/usage.ts';
import { noteBudget } from './budget.ts';
import { type Change, leasesTopic } from './store.ts';

type Kind = LeaseRow['kind'];

/** Work that costs sandbox time. A workbench costs none between its cells, each of which is an exec. */
export const AGENT_WORK: Kind[] = ['run', 'exec'];
/** Work that uses the session's volumes. */
export const SANDBOX_WORK: Kind[] = [...AGENT_WORK, 'workbench', 'files', 'start'];

/** Why work is stopped, and what an interrupted run then says. */
export const STOP_REASONS = {
  interrupted: 'The run was interrupted.',
  session_paused: 'The session was paused.',
  session_ended: 'The session was ended.',
  tool_call_cap: 'The session reached its cap on tool calls.',
  server_stopped: 'The server stopped during the run.',
};

export type StopReason = keyof typeof STOP_REASONS;

export async function acquireLease(change: Change, kind: Kind, id = newId('lease')): Promise<LeaseRow> {
  const { session, instanceId, now } = change;
  const lease = {
    id,
    session_id: session.id,
    instance_id: instanceId,
    kind,
    stop_reason: null,
    created_at: now,
  };
  await change.trx.insertInto('leases').values(lease).execute();
  change.undoings.push((later) => releaseLease(later, id, now));
  if (AGENT_WORK.includes(kind)) change.update({ busy_since: session.busy_since ?? now });
  return lease;
}

/** Undefined if it was already released. Work that overlaps is charged once, each time that some of it ends. */
export async function releaseLease(
  change: Change,
  id: string,
  endedAt = change.now,
): Promise<LeaseRow | undefined> {
  const { trx, session } = change;
  const lease = await trx.deleteFrom('leases').where('id', '=', id).returningAll().executeTakeFirst();
  if (!lease || lease.kind === 'tool_calls') return lease;
  change.topics.add(leasesTopic(session.id));
  if (!AGENT_WORK.includes(lease.kind)) return lease;
  const goesOn = (await leasesOf(trx, session.id, AGENT_WORK)).length > 0;
  change.update({
    sandbox_ms: sandboxMsOf(session, endedAt),
    busy_since: goesOn ? Math.max(endedAt, session.busy_since ?? endedAt) : null,
  });
  noteBudget(change);
  return lease;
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
  // A lease that is locked is being stopped or released, and a server that stops them all would deadlock with that.
  const unasked = db
    .selectFrom('leases')
    .select('id')
    .where((lease) => lease.and(which))
    .where('stop_reason', 'is', null)
    .forUpdate()
    .skipLocked();
  await db.updateTable('leases').set({ stop_reason: reason }).where('id', 'in', unasked).execute();
}

/** Waits until all the work that was asked to stop has stopped. */
export async function untilStopped({ db, notifier }: Services, sessionId: string): Promise<void> {
  for await (const _ of notifier.watch(leasesTopic(sessionId))) {
    const leases = await leasesOf(db, sessionId, SANDBOX_WORK);
    if (leases.every(({ stop_reason }) => stop_reason === null)) return;
  }
}
