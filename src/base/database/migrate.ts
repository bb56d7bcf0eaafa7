import { sql } from 'kysely';
import { TollgateError } from '../errors.ts';
import { type Database, durably, isPostgres, lock } from './database.ts';
import { initial } from './migrations/001-initial/index.ts';
import { safeDefaults } from './migrations/002-safe-defaults.ts';
import { mcpServers } from './migrations/003-mcp-servers.ts';
import { dailyWork } from './migrations/004-daily-work.ts';
import { peopleAndRecord } from './migrations/005-people/index.ts';

/** In order. A released migration never changes; add another. */
const MIGRATIONS: ((db: Database) => Promise<void>)[] = [
  initial,
  safeDefaults,
  mcpServers,
  dailyWork,
  peopleAndRecord,
];

export const LATEST_FORMAT = MIGRATIONS.length;

export async function hasTable(db: Database, name: string): Promise<boolean> {
  const find = isPostgres(db)
    ? sql`select where to_regclass(${name}) is not null`
    : sql`select 1 from sqlite_schema where name = ${name}`;
  return (await find.execute(db)).rows.length > 0;
}

/** How many migrations the database has had. It refuses data from a newer version, and writes nothing. */
export async function formatOf(db: Database): Promise<number> {
  if (!(await hasTable(db, 'migrations'))) return 0;
  const { length: applied } = await db.selectFrom('migrations').select('version').execute();
  if (applied <= LATEST_FORMAT) return applied;
  throw new TollgateError(
    'cannot_start',
    `This data was written by a newer Tollgate (format ${applied}; this one reads up to ${LATEST_FORMAT}). Upgrade Tollgate.`,
  );
}

/** Like `formatOf`, for a transaction that may migrate. Other servers that start wait here until `trx` ends. */
export async function lockFormat(trx: Database): Promise<number> {
  await lock(trx, 'migrations');
  await trx.schema
    .createTable('migrations')
    .ifNotExists()
    .addColumn('version', 'integer', (column) => column.primaryKey())
    .execute();
  return formatOf(trx);
}

/**
 * Brings the schema up to `format`, within `db` if that is a transaction.
 * Kysely's own migrator takes no lock and no transaction on SQLite, so a crash there could leave half a schema.
 */
export async function migrate(db: Database, format = LATEST_FORMAT): Promise<void> {
  if (!db.isTransaction) return durably(db, (trx) => migrate(trx, format));
  const applied = await lockFormat(db);
  for (const [index, migration] of MIGRATIONS.slice(0, format).entries()) {
    if (index < applied) continue;
    await migration(db);
    await db
      .insertInto('migrations')
      .values({ version: index + 1 })
      .execute();
  }
}
