import { TollgateError } from '../errors.ts';
import { type Database, durably } from './database.ts';
import { initial } from './migrations/001-initial/index.ts';

/** In order. A released migration never changes; add another. */
const MIGRATIONS: ((db: Database) => Promise<void>)[] = [initial];

/** Kysely's own migrator takes no lock and no transaction on SQLite, so a crash there could leave half a schema. */
export function migrate(db: Database): Promise<void> {
  return durably(db, async (trx) => {
    await trx.schema
      .createTable('migrations')
      .ifNotExists()
      .addColumn('version', 'integer', (column) => column.primaryKey())
      .execute();
    const { length: applied } = await trx.selectFrom('migrations').select('version').execute();
    if (applied > MIGRATIONS.length) {
      throw new TollgateError(
        'cannot_start',
        `This data was written by a newer Tollgate (format ${applied}; this one reads up to ${MIGRATIONS.length}). Upgrade Tollgate.`,
      );
    }
    for (const [index, migration] of MIGRATIONS.entries()) {
      if (index < applied) continue;
      await migration(trx);
      await trx
        .insertInto('migrations')
        .values({ version: index + 1 })
        .execute();
    }
  });
}
