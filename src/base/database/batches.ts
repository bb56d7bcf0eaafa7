import { type SelectQueryBuilder, sql } from 'kysely';
import { letOthersRun } from '../large-json/turns.ts';
import type { Database } from './database.ts';
import type { Tables } from './tables.ts';

/** Bounds how long one write keeps the database, and with SQLite this process, from other work. */
export const BATCH_ROWS = 500;

type Rows<Table extends keyof Tables> = SelectQueryBuilder<Tables, Table, object>;

/** Repeats `write` until it changes fewer than `BATCH_ROWS` rows, or `until` aborts. `write` returns its row count. */
export async function inBatches(write: () => Promise<bigint>, until?: AbortSignal): Promise<void> {
  while (!until?.aborted) {
    const count = await write();
    if (count > 0) await letOthersRun();
    if (count < BATCH_ROWS) return;
  }
}

/**
 * Deletes the rows that `which` picks, in batches. It skips locked rows, so it never waits, and replicas that
 * sweep at once share the work. `key` is the table's primary key.
 */
export function sweep<Table extends keyof Tables>(
  db: Database,
  table: Table,
  which: (rows: Rows<Table>) => Rows<Table>,
  { key = ['id'], until }: { key?: string[]; until?: AbortSignal } = {},
): Promise<void> {
  const columns = key.map((name) => sql.ref(name));
  const some = which(db.selectFrom(table) as Rows<Table>)
    .select(key.map((name) => sql.ref(name).as(name)))
    .limit(BATCH_ROWS)
    .forUpdate()
    .skipLocked();
  const deletion = sql`delete from ${sql.table(table)} where (${sql.join(columns)}) in ${some}`;
  return inBatches(async () => (await deletion.execute(db)).numAffectedRows ?? 0n, until);
}
