import { type SelectQueryBuilder, sql } from 'kysely';
import type { Database } from './database.ts';
import type { Tables } from './tables.ts';

const ROWS_PER_DELETE = 1000;

type Rows<Table extends keyof Tables> = SelectQueryBuilder<Tables, Table, object>;

/**
 * Deletes the rows that `which` picks, some at a time. It passes over a row that is in use, so it never waits,
 * and replicas that sweep at once share the work.
 */
export async function sweep<Table extends keyof Tables>(
  db: Database,
  table: Table,
  which: (rows: Rows<Table>) => Rows<Table>,
): Promise<void> {
  const some = which(db.selectFrom(table) as Rows<Table>)
    .select(sql.ref('id').as('id'))
    .limit(ROWS_PER_DELETE)
    .forUpdate()
    .skipLocked();
  for (;;) {
    const { numAffectedRows = 0n } = await sql`delete from ${sql.table(table)} where id in ${some}`.execute(
      db,
    );
    if (numAffectedRows < ROWS_PER_DELETE) return;
  }
}
