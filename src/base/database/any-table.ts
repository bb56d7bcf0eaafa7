import { type RawBuilder, sql } from 'kysely';
import type { Database } from './database.ts';
import type { Table } from './schema.ts';

const PAGE_ROWS = 200;
const PAGE_BYTES = 2 ** 20;

export type Value = string | number | null;
type AnyRow = Record<string, Value>;

/** Every row of a table, in pages of a bounded size, unless one row is larger. Call it in a transaction. */
export async function* pagesOf(trx: Database, table: Table): AsyncGenerator<AnyRow[]> {
  const [from, key] = [sql.id(table.name), list(table.key)];
  const sizes = table.columns.map(
    (column) => sql`coalesce(octet_length(cast(${sql.id(column)} as text)), 0)`,
  );
  let isUnread = sql`true`;
  for (;;) {
    const { rows: ahead } = await sql<AnyRow>`
      select ${key}, ${sql.join(sizes, sql` + `)} as row_bytes
      from ${from} where ${isUnread} order by ${key} limit ${PAGE_ROWS}`.execute(trx);
    if (ahead.length === 0) return;
    let bytes = 0;
    for (const row of ahead) {
      bytes += Number(row.row_bytes);
      if (bytes < PAGE_BYTES && row !== ahead.at(-1)) continue;
      const page = await sql<AnyRow>`
        select ${list(table.columns)} from ${from}
        where ${isUnread} and (${key}) <= (${keyOf(table, row)}) order by ${key}`.execute(trx);
      yield page.rows;
      [isUnread, bytes] = [sql`(${key}) > (${keyOf(table, row)})`, 0];
    }
  }
}

export async function insertRows(
  db: Database,
  table: string,
  columns: string[],
  rows: Value[][],
): Promise<void> {
  const values = sql.join(rows.map((row) => sql`(${sql.join(row)})`));
  await sql`insert into ${sql.id(table)} (${list(columns)}) values ${values}`.execute(db);
}

export async function updateRow(db: Database, table: Table, row: AnyRow, changes: AnyRow): Promise<void> {
  const settings = Object.entries(changes).map(([column, value]) => sql`${sql.id(column)} = ${value}`);
  await sql`
    update ${sql.id(table.name)} set ${sql.join(settings)}
    where (${list(table.key)}) = (${keyOf(table, row)})`.execute(db);
}

export async function hasRows(db: Database, table: Table): Promise<boolean> {
  return (await sql`select 1 from ${sql.id(table.name)} limit 1`.execute(db)).rows.length > 0;
}

function list(columns: string[]): RawBuilder<unknown> {
  return sql.join(columns.map((column) => sql.id(column)));
}

function keyOf({ key }: Table, row: AnyRow): RawBuilder<unknown> {
  return sql.join(key.map((column) => row[column]));
}
