import { inject, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/base/database/open.ts';
import { createDatabase, query } from './postgres.ts';

/** The private PostgreSQL of the `postgres` project. Other projects have none, and use SQLite. */
export const POSTGRES_URL = inject('postgresUrl');

const urls = new Map();

/** Each data folder has one database for as long as the test lasts, so servers that share a folder are replicas. */
export async function databaseVariables(dataDir) {
  if (!POSTGRES_URL) return {};
  if (!urls.has(dataDir)) {
    urls.set(dataDir, createDatabase(POSTGRES_URL));
    onTestFinished(async () => {
      const name = new URL(await urls.get(dataDir)).pathname.slice(1);
      urls.delete(dataDir);
      await query(POSTGRES_URL, `drop database ${name} with (force)`);
    });
  }
  return { TOLLGATE_DATABASE_URL: await urls.get(dataDir) };
}

/** The database of a server's data folder, whichever kind it is. Hold it with `await using`. */
export async function databaseOf({ dataDir }) {
  return openDatabase(dataDir, (await databaseVariables(dataDir)).TOLLGATE_DATABASE_URL);
}
