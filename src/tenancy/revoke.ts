import { type DeleteQueryBuilder, type DeleteResult, type Expression, type SqlBool, sql } from 'kysely';
import { type Database, lock } from '../base/database/database.ts';
import type { Tables } from '../base/database/tables.ts';
import { notFound, TollgateError } from '../base/errors.ts';
import { addKeyToHistory } from './history/keys.ts';
import { type Caller, memberIdOf, requireKind } from './keys.ts';
import { ADMINS, OPERATORS } from './route.ts';
import type { ApiKeyRow } from './rows.ts';

type Deletion = DeleteQueryBuilder<Tables, 'api_keys', DeleteResult>;

/** The keys that `keyId` issued, those that they issued, and so on, even where a key in between is gone. */
export function isIssuedBy(keyId: string): Expression<SqlBool> {
  return isAmong('issuers', keyId);
}

/** The same for all the keys that a person ever had. */
export function isIssuedByPerson(personId: string): Expression<SqlBool> {
  return isAmong('issuing_people', personId);
}

function isAmong(column: keyof ApiKeyRow, id: string): Expression<SqlBool> {
  return sql`(' ' || ${sql.ref(column)} || ' ') like ${`% ${id.replace(/[!%_]/g, '!$&')} %`} escape '!'`;
}

/** Without it, two admins who remove each other would each see the other as the remaining admin. Take it first. */
export function lockRevocations(trx: Database): Promise<void> {
  return lock(trx, 'revoking keys');
}

/** The keys that the caller may revoke. The key behind a person's browsers ends only with the person. */
function revocableBy(trx: Database, caller: Caller): Deletion {
  const keys = trx.deleteFrom('api_keys').where('origin', '!=', 'sign_in');
  const memberId = memberIdOf(caller);
  return memberId ? keys.where('person_id', '=', memberId) : keys;
}

/** Returns the ids of the issued keys that were revoked too. Call it in a transaction, which a refusal rolls back. */
export async function revokeKey(
  trx: Database,
  caller: Caller,
  { id, workspaceId, withIssued }: { id: string; workspaceId: string; withIssued: boolean },
  now: number,
): Promise<string[]> {
  await lockRevocations(trx);
  const key = revocableBy(trx, caller).where((row) => row.and({ id, workspace_id: workspaceId }));
  const named = await deleteAll(trx, key, now);
  const issued = withIssued ? await deleteAll(trx, await issuedKeys(trx, caller, id), now) : [];
  const revoked = [...named, ...issued];
  if (revoked.length === 0) throw notFound('API key', id);

  if (revoked.some(({ kind }) => kind === 'operator')) {
    requireKind(caller, OPERATORS);
    await requireOperatorLeft(trx);
  }
  const admins = revoked.filter(({ kind }) => ADMINS.includes(kind));
  for (const each of new Set(admins.map((key) => key.workspace_id)))
    await requireAdminLeft(trx, caller, each, now);
  return issued.map((key) => key.id);
}

async function issuedKeys(trx: Database, caller: Caller, id: string): Promise<Deletion> {
  let issued = revocableBy(trx, caller).where(isIssuedBy(id));
  if (caller.kind !== 'operator') issued = issued.where('workspace_id', '=', caller.workspaceId);
  const successor = trx
    .selectFrom('api_keys')
    .select('id')
    .where('id', '=', caller.keyId)
    .where(isIssuedBy(id));
  // Someone who replaces a key revokes the old one with the new one, which the old one issued.
  if (await successor.executeTakeFirst()) {
    issued = issued.where('id', '!=', caller.keyId).where(({ not }) => not(isIssuedBy(caller.keyId)));
  }
  return issued;
}

/** Also finds a key that is being issued at this moment. */
export async function revokeKeysWhere(trx: Database, which: Partial<ApiKeyRow>, now: number): Promise<void> {
  await deleteAll(
    trx,
    trx.deleteFrom('api_keys').where((key) => key.and(which)),
    now,
  );
}

async function deleteAll(trx: Database, keys: Deletion, now: number): Promise<ApiKeyRow[]> {
  const revoked: ApiKeyRow[] = [];
  // On PostgreSQL, a round misses a key that was being issued while it ran.
  for (;;) {
    const round = await keys.returningAll().execute();
    if (round.length === 0) return revoked;
    for (const key of round) {
      await addKeyToHistory(trx, key, 'deleted', now);
      revoked.push(key);
    }
  }
}

async function requireOperatorLeft(trx: Database): Promise<void> {
  const operators = trx.selectFrom('api_keys').select('id').where('kind', '=', 'operator');
  if (await operators.limit(1).executeTakeFirst()) return;
  throw new TollgateError(
    'last_operator_key',
    'This is the only operator key. Make another before revoking it.',
  );
}

/** The key behind a person's browsers counts only while one of them is signed in, since nobody knows its value. */
export async function requireAdminLeft(
  trx: Database,
  caller: Caller,
  workspaceId: string,
  now: number,
): Promise<void> {
  const signedIn = trx.selectFrom('sign_ins').select('key_id').where('expires_at', '>', now);
  const admins = trx
    .selectFrom('api_keys')
    .select('id')
    .where('workspace_id', '=', workspaceId)
    .where('kind', 'in', ADMINS)
    .where((key) => key('expires_at', 'is', null).or('expires_at', '>', now))
    .where((key) => key('origin', '!=', 'sign_in').or('id', 'in', signedIn));
  if (await admins.limit(1).executeTakeFirst()) return;
  const which = workspaceId === caller.workspaceId ? 'this workspace' : `the workspace ${workspaceId}`;
  throw new TollgateError(
    'last_admin_key',
    `That would leave ${which} with no admin key and no admin who is signed in, so nothing was changed. Make another admin key for it first.`,
  );
}
