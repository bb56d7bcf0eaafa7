import { join } from 'node:path';
import { DATA_FILES } from '../data-folder.ts';
import type { Notifier } from '../notifier.ts';
import type { Database } from './database.ts';
import { openSqlite } from './sqlite.ts';

/**
 * The PostgreSQL database at `url`, or without one the SQLite file of the data folder, which is made if it is
 * missing. Nothing is migrated. Until `destroy`, PostgreSQL joins `notifier` to those of the other replicas.
 * `keyId` returns the id of the master key that the caller writes with, once the caller has a key.
 */
export async function openDatabase(
  dataDir: string,
  url: string | undefined,
  notifier?: Notifier,
  keyId: () => string | undefined = () => undefined,
): Promise<Database> {
  if (!url) return openSqlite(join(dataDir, DATA_FILES.database));
  const { openPostgres } = await import('./postgres/open.ts');
  return openPostgres(url, notifier, keyId);
}
