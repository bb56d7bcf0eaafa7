import { type RawBuilder, sql } from 'kysely';
import type { Database } from './database.ts';
import { migrate } from './migrate.ts';
import { IN_MEMORY, openSqlite } from './sqlite.ts';

export interface Table {
  name: string;
  columns: string[];
  /** The columns that hold text. */
  texts: string[];
  /** The columns of its primary key, in order. */
  key: string[];
}

/**
 * The tables that the first `format` migrations make, each after the tables that it refers to. Running the
 * migrations finds them, so that none is forgotten, and other programs' tables in the same database are left alone.
 */
export async function tablesOf(format: number): Promise<Table[]> {
  await using db = openSqlite(IN_MEMORY);
  await migrate(db, format);
  const tables = new Map<string, Table>();

  async function add(name: string): Promise<void> {
    if (tables.has(name)) return;
    const parents = await names(db, sql`select "table" as name from pragma_foreign_key_list(${name})`);
    for (const parent of parents) if (parent !== name) await add(parent);
    const columnsOf = (clause: RawBuilder<unknown>): Promise<string[]> =>
      names(db, sql`select name from pragma_table_info(${name}) ${clause}`);
    const columns = await columnsOf(sql`order by cid`);
    const texts = await columnsOf(sql`where lower(type) = 'text'`);
    const key = await columnsOf(sql`where pk order by pk`);
    if (key.length === 0) throw new Error(`The table ${name} needs a primary key`);
    // A backup's JSON would mangle bytes, and the drivers round fractions.
    const [odd] = await columnsOf(sql`where lower(type) not in ('text', 'integer', 'bigint')`);
    if (odd) throw new Error(`The column ${name}.${odd} must be text or a whole number`);
    tables.set(name, { name, columns, texts, key });
  }

  const all = sql`select name from sqlite_schema where type = 'table' and name != 'migrations' order by name`;
  for (const name of await names(db, all)) await add(name);
  return [...tables.values()];
}

async function names(db: Database, query: RawBuilder<unknown>): Promise<string[]> {
  const { rows } = await query.$castTo<{ name: string }>().execute(db);
  return rows.map(({ name }) => name);
}
