import { type Kysely, sql } from 'kysely';
import type { Tables } from './tables.ts';

/** The database, or a transaction in it. Inside a transaction, use only the transaction. */
export type Database = Kysely<Tables>;

/**
 * A transaction that is on disk, and so survives a power cut, when it returns: for credentials.
 * Ordinary commits survive a killed process.
 */
export function durably<Result>(db: Database, work: (trx: Database) => Promise<Result>): Promise<Result> {
  return db.connection().execute(async (connection) => {
    await sql`pragma synchronous = full`.execute(connection);
    try {
      return await connection.transaction().execute(work);
    } finally {
      await sql`pragma synchronous = normal`.execute(connection);
    }
  });
}
