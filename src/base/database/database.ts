import { type Kysely, PostgresAdapter, sql } from 'kysely';
import type { Tables } from './tables.ts';

/**
 * The database, or a transaction in it. Inside a transaction, use only the transaction, and wait for no network.
 * SQLite runs one transaction at a time, but PostgreSQL runs many, at READ COMMITTED: whatever is read and then
 * written needs a lock, from an update, `forUpdate()` or `lock`.
 */
export type Database = Kysely<Tables>;

export function isPostgres(db: Database): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/**
 * A transaction that is on disk, and so survives a power cut, when it returns: for credentials.
 * Ordinary commits survive a killed process.
 */
export function durably<Result>(db: Database, work: (trx: Database) => Promise<Result>): Promise<Result> {
  if (isPostgres(db)) {
    return db.transaction().execute(async (trx) => {
      await sql`
        select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'
      `.execute(trx);
      return work(trx);
    });
  }
  return db.connection().execute(async (connection) => {
    await sql`pragma synchronous = full`.execute(connection);
    try {
      return await connection.transaction().execute(work);
    } finally {
      await sql`pragma synchronous = normal`.execute(connection);
    }
  });
}

/** Transactions that lock the same name take turns. Use it where there is no row to lock, as for a count or a gap. */
export async function lock(trx: Database, name: string): Promise<void> {
  if (isPostgres(trx)) await sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`.execute(trx);
}

/** Throws `database_unavailable` unless the database answers. */
export async function ping(db: Database): Promise<void> {
  await sql`select 1`.execute(db);
}
