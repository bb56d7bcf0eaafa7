import { DAY } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { sweep } from '../../base/database/sweep.ts';
import type { RetiredSecretRow, SecretRow } from '../../base/database/tables.ts';
import { newId } from '../../base/ids.ts';

// A rotated value often still works at its service, which may echo it. So it is kept for a while, to be scrubbed.
const KEPT_MS = DAY;
/** Of each secret, since every one makes each reply slower to scrub. */
const KEPT_VALUES = 5;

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

export async function forgetRetiredValues(db: Database, now: number): Promise<void> {
  await sweep(db, 'retired_secrets', (rows) => rows.where('created_at', '<=', now - KEPT_MS));
}
