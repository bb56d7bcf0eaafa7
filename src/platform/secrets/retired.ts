import { sql } from 'kysely';
import { DAY } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Database } from '../../base/database/database.ts';
import { newId } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import type { Chore } from '../../base/work/chores.ts';
import type { RetiredSecretRow, SecretRow } from './rows.ts';

// A rotated or deleted value often still works at its service, which may echo it. So it is kept for a while, to be scrubbed.
const KEPT_MS = DAY;
/** How many former values of each secret are kept. */
const KEPT_VALUES = 5;
const PHRASE_BY_AGE = ['the secret', 'a former value of the secret', 'the deleted secret'];

export async function retire(trx: Database, { id, sealed_value }: SecretRow, now: number): Promise<void> {
  await trx
    .insertInto('retired_secrets')
    .values({ id: newId('ret'), secret_id: id, sealed_value, created_at: now })
    .execute();
  const newest = trx
    .selectFrom('retired_secrets')
    .select('id')
    .where('secret_id', '=', id)
    .orderBy('id', 'desc')
    .limit(KEPT_VALUES);
  await trx.deleteFrom('retired_secrets').where('secret_id', '=', id).where('id', 'not in', newest).execute();
}

export async function retiredValuesOf(db: Database, secrets: SecretRow[]): Promise<RetiredSecretRow[]> {
  if (secrets.length === 0) return [];
  const ids = secrets.map(({ id }) => id);
  return db.selectFrom('retired_secrets').selectAll().where('secret_id', 'in', ids).execute();
}

/** Call it before the secret is deleted, which deletes its retired values too. */
export async function keepDeleted(trx: Database, secret: SecretRow, now: number): Promise<void> {
  const { workspace_id, name } = secret;
  const values = [{ ...secret, created_at: now }, ...(await retiredValuesOf(trx, [secret]))];
  const rows = values.map(({ sealed_value, created_at }) => ({
    id: newId('del'),
    workspace_id,
    name,
    sealed_value,
    created_at,
  }));
  await trx.insertInto('deleted_secrets').values(rows).execute();
}

/** Deleted values first, current ones last. As one statement, it misses no value that moves between tables. */
export async function everySealedValue(
  db: Database,
  workspaceId: string,
  now: number,
): Promise<{ phrase: string; name: string; sealed_value: string }[]> {
  const owned = db.selectFrom('secrets').where('workspace_id', '=', workspaceId);
  const age = (rank: number) => sql.lit(rank).as('age');
  const rows = await owned
    .select(['name', 'sealed_value', age(0)])
    .unionAll(
      owned
        .innerJoin('retired_secrets', 'secret_id', 'secrets.id')
        .where('retired_secrets.created_at', '>', now - KEPT_MS)
        .select(['name', 'retired_secrets.sealed_value', age(1)]),
    )
    .unionAll(
      db
        .selectFrom('deleted_secrets')
        .where('workspace_id', '=', workspaceId)
        .where('created_at', '>', now - KEPT_MS)
        .select(['name', 'sealed_value', age(2)]),
    )
    .orderBy('age', 'desc')
    .execute();
  return rows.map((row) => ({ ...row, phrase: PHRASE_BY_AGE[row.age] as string }));
}

export const secretChores: Chore<Parts<'db' | 'clock'>>[] = [
  { name: 'retired_secrets', until: 'stopping', run: forgetRetiredValues },
];

async function forgetRetiredValues({ db, clock }: Parts<'db' | 'clock'>): Promise<void> {
  for (const table of ['retired_secrets', 'deleted_secrets'] as const) {
    await sweep(db, table, (rows) => rows.where('created_at', '<=', clock.now() - KEPT_MS));
  }
}
