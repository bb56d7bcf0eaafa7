import type { Database } from '../../base/database/database.ts';
import { revokeKeysWhere } from '../revoke.ts';
import { addPersonToHistory, getPerson } from './people.ts';
import type { PersonRow } from './rows.ts';

/**
 * Keys from sign-in and login follow the role, and no other key of theirs stays above it. Call it in a transaction.
 * It does not check that an admin is left.
 */
export async function setRole(
  trx: Database,
  { workspace_id, id }: Pick<PersonRow, 'workspace_id' | 'id'>,
  role: PersonRow['role'],
  now: number,
  why: string[] = [],
): Promise<PersonRow> {
  const person = await getPerson(trx, workspace_id, id);
  if (person.role === role) return person;
  await trx.updateTable('people').set({ role }).where('id', '=', id).execute();

  const theirs = trx.updateTable('api_keys').where((key) => key.and({ person_id: id, kind: person.role }));
  const following = role === 'admin' ? theirs.where('origin', 'in', ['sign_in', 'login']) : theirs;
  // On PostgreSQL, a round misses a key that was being issued while it ran.
  while ((await following.set({ kind: role }).executeTakeFirst()).numUpdatedRows > 0n);
  // Only an admin may choose a tool session's user and tools, so such a key is above a member too.
  if (role === 'member')
    await revokeKeysWhere(trx, { person_id: id, kind: 'tool_session', is_of_session: 0 }, now);
  // They have seen the links of the invitations that they made, and one may be for an admin.
  const keys = trx.selectFrom('api_keys').select('id').where('person_id', '=', id);
  await trx.deleteFrom('invitations').where('key_id', 'in', keys).execute();

  await addPersonToHistory(
    trx,
    person,
    { action: 'changed', details: [`role: ${person.role} → ${role}`, ...why] },
    now,
  );
  return { ...person, role };
}
