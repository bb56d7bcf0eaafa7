import type { ExpressionBuilder, Kysely } from 'kysely';
import type { Database } from './database.ts';
import type { Tables } from './tables.ts';

type Columns<Table extends keyof Tables> = Partial<Tables[Table]>;
/** Kysely cannot check a query whose table is a type parameter, so the signatures below do the checking. */
type AnyTables = Record<string, Record<string, unknown>>;

export async function findRow<Table extends keyof Tables>(
  db: Database,
  table: Table,
  where: Columns<Table>,
): Promise<Tables[Table] | undefined> {
  const query = untyped(db).selectFrom<string>(table).selectAll().where(matching(where));
  return (await query.executeTakeFirst()) as Tables[Table] | undefined;
}

/** False if no row matched, as when another writer changed the row first. */
export async function updateRows<Table extends keyof Tables>(
  db: Database,
  table: Table,
  where: Columns<Table>,
  changes: Columns<Table>,
): Promise<boolean> {
  const query = untyped(db).updateTable<string>(table).set(changes).where(matching(where));
  return (await query.executeTakeFirst()).numUpdatedRows > 0;
}

/** False if no row matched. */
export async function deleteRows<Table extends keyof Tables>(
  db: Database,
  table: Table,
  where: Columns<Table>,
): Promise<boolean> {
  const query = untyped(db).deleteFrom<string>(table).where(matching(where));
  return (await query.executeTakeFirst()).numDeletedRows > 0;
}

function untyped(db: Database): Kysely<AnyTables> {
  return db as unknown as Kysely<AnyTables>;
}

/** Kysely's own `and(columns)` skips an undefined value, which would match more rows. */
function matching(columns: object) {
  return (row: ExpressionBuilder<AnyTables, string>) =>
    row.and(Object.entries(columns).map(([name, value]) => row(name, value === null ? 'is' : '=', value)));
}
