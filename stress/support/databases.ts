import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startPostgres } from '../../test/support/postgres.ts';
import { atEnd } from './clean-up.ts';

let started = null;

/** This scenario's PostgreSQL, which syncs its commits as a real one does. */
export function ownPostgres() {
  started ??= startPostgres({ settings: { fsync: 'on' } }).then((postgres) => {
    atEnd(() => postgres.close());
    const pid = () => Number.parseInt(readFileSync(join(postgres.folder, 'data/postmaster.pid'), 'utf8'), 10);
    return { ...postgres, pid };
  });
  return started;
}

/** Undefined for SQLite, which needs none. */
export async function newDatabaseUrl(database) {
  return database === 'PostgreSQL' ? (await ownPostgres()).newDatabase({ empty: true }) : undefined;
}
