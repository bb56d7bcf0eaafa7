import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { inject, onTestFinished, test } from 'vitest';
import { DATA_FILES } from '../../src/base/data-folder.ts';
import { migrate } from '../../src/base/database/migrate.ts';
import { openDatabase } from '../../src/base/database/open.ts';
import { postgresProgram, query } from './postgres.ts';
import { scratchFolder } from './scratch.ts';

/** The private PostgreSQL of the `postgres` project. Other projects have none, and use SQLite. */
export const POSTGRES_URL = inject('postgresUrl');

/** In a file that runs on PostgreSQL too, a test that races nothing and has no query that the others there lack. */
export const sqliteTest = POSTGRES_URL && !process.env.TEST_ALL_ON_POSTGRES ? () => {} : test;

const urls = new Map();

/** Each data folder has one database for as long as the test lasts, so servers that share a folder are replicas. */
export function databaseVariables(dataDir) {
  if (!POSTGRES_URL) return {};
  if (!urls.has(dataDir)) {
    const name = `db_${randomUUID().slice(0, 8)}`;
    execFileSync(postgresProgram('psql'), [
      '-Xqc',
      `create database ${name} template migrated strategy file_copy`,
      POSTGRES_URL,
    ]);
    urls.set(dataDir, new URL(name, POSTGRES_URL).href);
    onTestFinished(async () => {
      urls.delete(dataDir);
      await query(POSTGRES_URL, `drop database ${name} with (force)`);
    });
  }
  return { TOLLGATE_DATABASE_URL: urls.get(dataDir) };
}

let migratedSqlite: Promise<Buffer> | undefined;

/** A data folder whose database has its tables already. Making them anew is half of a server's start. */
export async function migratedFolder() {
  const dataDir = scratchFolder();
  if (POSTGRES_URL) return dataDir;
  migratedSqlite ??= migrateSqlite(scratchFolder());
  writeFileSync(join(dataDir, DATA_FILES.database), await migratedSqlite, { mode: 0o600 });
  return dataDir;
}

async function migrateSqlite(dataDir) {
  const db = await openDatabase(dataDir);
  await migrate(db);
  await db.destroy();
  return readFileSync(join(dataDir, DATA_FILES.database));
}

/** The rows that a data folder has in PostgreSQL, as text. */
export function dumpOf(dataDir) {
  if (!urls.has(dataDir)) return '';
  const dump = execFileSync(postgresProgram('pg_dump'), ['--data-only', urls.get(dataDir)], {
    maxBuffer: Infinity,
  });
  // These lines hold a key that is new in each dump.
  return String(dump).replace(/^\\(un)?restrict .*/gm, '');
}

/** The database of a server's data folder, whichever kind it is. Hold it with `await using`. */
export function databaseOf({ dataDir }) {
  return openDatabase(dataDir, databaseVariables(dataDir).TOLLGATE_DATABASE_URL);
}

/** Every row of one of a server's tables. */
export async function readTable(tollgate, table) {
  await using db = await databaseOf(tollgate);
  return await db.selectFrom(table).selectAll().execute();
}

/** Makes writes fail, such as those of `insert on events`, where `condition` holds. Returns the way to end that. */
export async function failWrites(tollgate, writes, condition = 'true') {
  async function run(statement) {
    await using db = await databaseOf(tollgate);
    await sql.raw(statement).execute(db);
  }
  const trigger = `create trigger broken before ${writes} for each row when (${condition})`;
  if (!POSTGRES_URL) {
    await run(`${trigger} begin select raise(abort, 'broken on purpose'); end`);
    return () => run('drop trigger broken');
  }
  await run(
    "create function broken() returns trigger language plpgsql as $$ begin raise 'broken on purpose'; end $$",
  );
  await run(`${trigger} execute function broken()`);
  return () => run('drop function broken cascade');
}
