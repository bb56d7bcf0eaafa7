import type { Database } from '../../base/database/database.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { addToHistory, type HistoryNote } from '../history/history.ts';
import { type Caller, callerOf, createKey } from '../keys.ts';
import type { PersonRow } from './rows.ts';
import { type PersonFields, presentPersonId } from './wire.ts';

export async function addPerson(
  db: Database,
  facts: Pick<PersonRow, 'workspace_id' | 'email' | 'name' | 'role'>,
  now: number,
  id = newId('per'),
): Promise<PersonRow> {
  const person = await db
    .insertInto('people')
    .values({ id, ...facts, has_personal_accounts: 0, created_at: now })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
  if (person) {
    await addPersonToHistory(db, person, { action: 'created', details: [`role: ${person.role}`] }, now);
    return person;
  }
  throw new TollgateError(
    'name_taken',
    `${facts.email} is in this workspace already. See who is, with: tollgate people list`,
    { param: 'email' },
  );
}

/** Someone who was removed is not found. In a transaction this locks the row, so a removal waits for it. */
export async function getPerson(db: Database, workspaceId: string, idOrEmail: string): Promise<PersonRow> {
  const person = await db
    .selectFrom('people')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where(idOrEmail.includes('@') ? 'email' : 'id', '=', idOrEmail.trim().toLowerCase())
    .where('removed_at', 'is', null)
    .forUpdate()
    .executeTakeFirst();
  if (!person) throw notFound('person', idOrEmail);
  return person;
}

/**
 * Call it in the transaction that starts something for a person, before any key is touched. Their removal then either
 * refuses that thing or finds it.
 */
export async function requireNotRemoved(trx: Database, id: string | null): Promise<void> {
  if (id === null) return;
  const person = trx.selectFrom('people').select(['email', 'removed_at']).where('id', '=', id);
  const { email, removed_at } = await person.forShare().executeTakeFirstOrThrow();
  if (removed_at === null) return;
  throw new TollgateError(
    'person_removed',
    `${email} was removed from the workspace, so nothing starts for them.`,
  );
}

export async function renamePerson(
  trx: Database,
  person: PersonRow,
  name: string | null,
  now: number,
): Promise<PersonRow> {
  if (name === person.name) return person;
  await trx.updateTable('people').set({ name }).where('id', '=', person.id).execute();
  await addPersonToHistory(
    trx,
    person,
    { action: 'changed', details: [name ? `name: ${name}` : 'name removed'] },
    now,
  );
  return { ...person, name };
}

export function addPersonToHistory(
  trx: Database,
  { id, workspace_id, email }: PersonRow,
  note: Pick<HistoryNote, 'action' | 'details' | 'by'>,
  now: number,
): Promise<void> {
  return addToHistory(trx, { type: 'person', subject: { id, workspace_id, name: email }, ...note }, now);
}

/** The addresses of people, by id, with those who were removed. */
export async function emailsOf(db: Database, ids: (string | null)[]): Promise<Map<string | null, string>> {
  const wanted = [...new Set(ids)].filter((id) => id !== null);
  if (wanted.length === 0) return new Map();
  const people = await db.selectFrom('people').select(['id', 'email']).where('id', 'in', wanted).execute();
  return new Map(people.map(({ id, email }) => [id, email]));
}

export async function emailOf(db: Database, id: string | null): Promise<string | undefined> {
  return (await emailsOf(db, [id])).get(id);
}

/** For a filter by id or address. It includes those who were removed, so an address may have had several ids. */
export async function idsOfPerson(db: Database, workspaceId: string, idOrEmail: string): Promise<string[]> {
  const people = await db
    .selectFrom('people')
    .select('id')
    .where('workspace_id', '=', workspaceId)
    .where(idOrEmail.includes('@') ? 'email' : 'id', '=', idOrEmail.trim().toLowerCase())
    .execute();
  if (people.length === 0) throw notFound('person', idOrEmail);
  return people.map(({ id }) => id);
}

/** For an event, which names a person only if there is one. */
export async function nameIfAnyone(db: Database, id: string | null): Promise<PersonFields | undefined> {
  return id === null ? undefined : presentPersonId(id, await emailsOf(db, [id]));
}

/**
 * For someone who has just proved who they are. All their browsers sign in with one key, whose value nobody is shown,
 * so whatever ends a key's work ends theirs too.
 */
export async function admitPerson(
  trx: Database,
  { workspace_id: workspaceId, id }: Pick<PersonRow, 'workspace_id' | 'id'>,
  now: number,
): Promise<Caller> {
  const { email, role } = await getPerson(trx, workspaceId, id);
  await trx.updateTable('people').set({ signed_in_at: now }).where('id', '=', id).execute();
  const known = await trx
    .selectFrom('api_keys')
    .selectAll()
    .where((row) => row.and({ person_id: id, origin: 'sign_in' }))
    .executeTakeFirst();
  if (known) return callerOf(known);
  const holder = { personId: id, standing: 'own' } as const;
  const key = { workspaceId, name: email, kind: role, origin: 'sign_in', holder } as const;
  return callerOf((await createKey(trx, key, now)).row);
}
