import { sql } from 'kysely';
import { type Database, isPostgres } from '../../../base/database/database.ts';

/** PostgreSQL cannot tell how many calls a kind has. Where it guesses wrong, it reads them all, or the whole table. */
export async function preferIndexes(trx: Database): Promise<void> {
  if (!isPostgres(trx)) return;
  await sql`set local enable_bitmapscan = off; set local enable_seqscan = off; set local jit = off`.execute(
    trx,
  );
}

/** For reading. A transaction on SQLite would take the writers' lock, and it needs none. */
export function byIndexAlone(db: Database, read: (reader: Database) => Promise<void>): Promise<void> {
  if (!isPostgres(db)) return read(db);
  return db.transaction().execute(async (trx) => {
    await preferIndexes(trx);
    await read(trx);
  });
}
