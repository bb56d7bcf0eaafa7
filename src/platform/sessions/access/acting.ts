import { findRow } from '../../../base/database/queries.ts';
import { requireNotRemoved } from '../../../tenancy/people/people.ts';
import { AGENT_WORK, requestStop, type StopReason } from '../leases.ts';
import type { Change } from '../store.ts';

/** Notes who starts a run or a command. Call it before anything else is written. */
export async function actAs(change: Change, personId: string | null): Promise<void> {
  await requireNotRemoved(change.trx, personId);
  const { sandbox_people } = change.session;
  change.update({ acting_person_id: personId });
  if (personId && !sandbox_people.includes(personId))
    change.update({ sandbox_people: `${sandbox_people} ${personId}`.trim() });
}

/** Stops the run of someone who has worked in the session, and whatever could hold a process that they left behind. */
export async function stopWorkOf(change: Change, personId: string, reason: StopReason): Promise<void> {
  const { run_id, kept_since } = change.session;
  const run = run_id === null ? undefined : await findRow(change.trx, 'runs', { id: run_id });
  if (kept_since !== null) await requestStop(change, AGENT_WORK, reason);
  if (run?.person_id === personId) await requestStop(change, ['run'], reason);
  await requestStop(change, ['workbench'], reason);
}
