import { TollgateError } from '../errors.ts';
import { type Database, durably, lock } from './database.ts';
import { initial } from './migrations/001-initial/index.ts';

/** In order. A released migration never changes; add another. */
const MIGRATIONS: ((db: Database) => Promise<void>)[] = [initial];

/**
 * How many migrations the database has had. It refuses data from a newer version. Other servers that start wait
 * here until `trx` ends.
 */
export async function lockFormat(trx: Database): Promise<number> {
  await lock(trx, 'migrations');
  await trx.schema
    .createTable('migrations')
    .ifNotExists()
    .addColumn('version', 'integer', (column) => column.primaryKey())
    .execute();
  const { length: applied } = await trx.selectFrom('migrations').select('version').execute();
  if (applied <= MIGRATIONS.length) return applied;
  throw new TollgateError(
    'cannot_start',
    `This data was written by a newer Tollgate (format ${applied}; this one reads up to ${MIGRATIONS.length}). Upgrade Tollgate.`,
  );
}

/**
 * Brings the schema up to date, within `db` if that is a transaction.
 * Kysely's own migrator takes no lock and no transaction on SQLite, so a crash there could leave half a schema.
 */
export async function migrate(db: Database): Promise<void> {
  if (!db.isTransaction) return durably(db, migrate);
  const applied = await lockFormat(db);
  for (const [index, migration] of MIGRATIONS.entries()) {
    if (index < applied) continue;
    await migration(db);
    await db
      .insertInto('migrations')
      .values({ version: index + 1 })
      .execute();
  }
}
