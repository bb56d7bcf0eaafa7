// What must hold from the moment of the commit is done here, in the caller's transaction. `stop-work.ts` does the rest.

import type { Database } from '../../base/database/database.ts';
import { deleteRows, updateRows } from '../../base/database/queries.ts';
import { newId } from '../../base/ids.ts';
import { disconnectAllOf } from '../../engine/accounts/revoke-later.ts';
import { changeInstance, disabled } from '../../engine/triggers/instances.ts';
import { withdrawInvitation } from '../../tenancy/people/invitations.ts';
import { addPersonToHistory } from '../../tenancy/people/people.ts';
import type { PersonRow } from '../../tenancy/people/rows.ts';
import { revokeKeysWhere } from '../../tenancy/revoke.ts';
import type { StopOrderRow } from './rows.ts';

/** Call it in a transaction that has locked the person. */
export async function removePerson(trx: Database, person: PersonRow, now: number): Promise<StopOrderRow> {
  const person_id = person.id;
  await updateRows(trx, 'people', { id: person_id }, { removed_at: now });
  await addPersonToHistory(trx, person, { action: 'deleted' }, now);
  await revokeKeysWhere(trx, { person_id }, now);
  await withdrawInvitation(trx, person);
  await deleteRows(trx, 'session_shares', { shared_with: person_id });
  await endPersonalAccounts(trx, person, now);
  await deleteToolSessions(trx, { person_id });
  await pauseTriggers(trx, person_id, now);
  // Nothing that has expired can be used, and the chores of each then record its end.
  const expiry = { expires_at: now };
  await trx
    .updateTable('links')
    .set(expiry)
    .where('made_by', '=', person_id)
    .where('expires_at', '>', now)
    .execute();
  await trx
    .updateTable('approvals')
    .set(expiry)
    .where((row) => row.or({ person_id, decided_by_person_id: person_id }))
    .where('open_for', 'is not', null)
    .execute();
  return orderStop(trx, person, 'person_removed', now);
}

/**
 * An admin can accept the invitation that they made for someone, so whoever accepts one gets nothing that was personal,
 * and shares the person with nobody who was let in before. Sessions on the workspace's accounts go on.
 */
export async function startPersonAfresh(
  trx: Database,
  person: PersonRow,
  now: number,
): Promise<StopOrderRow> {
  await revokeKeysWhere(trx, { person_id: person.id, is_of_session: 0 }, now);
  await endPersonalAccounts(trx, person, now);
  return orderStop(trx, person, 'person_invited_again', now);
}

async function endPersonalAccounts(
  trx: Database,
  { id, workspace_id }: PersonRow,
  now: number,
): Promise<void> {
  const user = { workspace_id, user_id: id };
  await deleteToolSessions(trx, user);
  await deleteRows(trx, 'trigger_instances', user);
  await disconnectAllOf(trx, user, now);
  await updateRows(trx, 'people', { id }, { has_personal_accounts: 0 });
}

async function deleteToolSessions(
  trx: Database,
  which: { person_id: string } | { workspace_id: string; user_id: string },
): Promise<void> {
  const ids = trx
    .selectFrom('tool_sessions')
    .select('id')
    .where((row) => row.and(which));
  await trx.deleteFrom('api_keys').where('subject_id', 'in', ids).execute();
  await deleteRows(trx, 'tool_sessions', which);
}

/** Each then says why, until someone resumes it and so takes it over. */
async function pauseTriggers(trx: Database, personId: string, now: number): Promise<void> {
  const paused = await trx
    .updateTable('triggers')
    .set({ paused_at: now, updated_at: now })
    .where('person_id', '=', personId)
    .where('paused_at', 'is', null)
    .returning('instance_id')
    .execute();
  for (const { instance_id } of paused)
    if (instance_id) await changeInstance(trx, instance_id, disabled(now), now);
}

async function orderStop(
  trx: Database,
  { id }: PersonRow,
  reason: StopOrderRow['reason'],
  now: number,
): Promise<StopOrderRow> {
  const order = { id: newId('stop'), person_id: id, reason, created_at: now };
  await trx.insertInto('stop_orders').values(order).execute();
  return order;
}
