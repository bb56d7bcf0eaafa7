import { existsSync } from 'node:fs';
import { link, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DATA_FILES } from '../../base/data-folder.ts';
import { hasRows, insertRows } from '../../base/database/any-table.ts';
import type { Database } from '../../base/database/database.ts';
import { exclusively } from '../../base/database/maintenance.ts';
import { formatOf, LATEST_FORMAT, lockFormat, migrate } from '../../base/database/migrate.ts';
import { openDatabase } from '../../base/database/open.ts';
import { tablesOf } from '../../base/database/schema.ts';
import { messageOf, TollgateError } from '../../base/errors.ts';
import { savePrivately } from '../../base/private-file.ts';
import { MasterKey } from '../../credentials/encryption.ts';
import { giveUp } from '../../platform/sessions/preparation/setup/results.ts';
import type { Contents } from './back-up.ts';
import type { BackupContext } from './context.ts';
import { type Entry, readEntries, readHeader, tooNew } from './file.ts';
import {
  isDatabaseMarked,
  isFolderCommitting,
  isFolderMarked,
  markCommitting,
  markIncomplete,
  unmarkCommitting,
  unmarkDatabase,
} from './incomplete.ts';
import { findMasterKey, type OperatorKey, provideOperatorKey } from './keys.ts';
import { type Archive, Volumes } from './volumes.ts';

export interface Restored extends Contents {
  operatorKey: OperatorKey;
}

/** Fills an empty data folder and database from a backup, or leaves them unchanged. A killed restore is started over. */
export async function restore(
  path: string,
  context: BackupContext,
  masterKeyPath?: string,
): Promise<Restored> {
  const { dataDir, variables, signal } = context;
  const url = variables.TOLLGATE_DATABASE_URL;
  const pathOf = (file: keyof typeof DATA_FILES): string => join(dataDir, DATA_FILES[file]);
  const header = await readHeader(path);
  if (header.format > LATEST_FORMAT) throw tooNew(path);
  await using volumes = new Volumes(context);
  const wasCommitting = isFolderCommitting(dataDir);
  const hasOwnVolumes = !isFolderMarked(dataDir) && !wasCommitting && (await volumes.list()).length > 0;
  if (existsSync(pathOf(url ? 'database' : 'postgresMark')) || hasOwnVolumes) {
    throw folderInUse(dataDir);
  }
  const masterKey = await findMasterKey(header.key_id, context, masterKeyPath);
  const key = new MasterKey(masterKey);

  async function requireEmpty(trx: Database, applied: number): Promise<void> {
    if (await isEmpty(trx, applied, header.format)) return;
    if (!wasCommitting && !url) throw folderInUse(dataDir);
    throw new TollgateError(
      'in_use',
      wasCommitting
        ? `The restore into ${dataDir} had finished when it was stopped, and a restore replaces nothing. Start the server.`
        : 'The database of TOLLGATE_DATABASE_URL already holds data, and a restore replaces nothing. Create a new database, and name that.',
    );
  }

  async function fill(trx: Database): Promise<Restored> {
    // Another restore may have run in between, and its files must not be removed.
    ownsFiles = false;
    await requireEmpty(trx, await lockFormat(trx));
    ownsFiles = true;
    await volumes.deleteAll();
    await migrate(trx, header.format);
    const counts = await load(path, readEntries(path, key, signal), trx, volumes);
    await migrate(trx);
    // A backup lacks the files from which a new session would start.
    await giveUp(trx);
    // The first start then treats these instances' work as lost, even if they are still running elsewhere.
    await trx.updateTable('instances').set({ url: null }).execute();
    if (url) await writeFile(pathOf('postgresMark'), '');
    if (!variables.TOLLGATE_MASTER_KEY && !existsSync(pathOf('masterKey'))) {
      await savePrivately(pathOf('masterKey'), masterKey.toString('base64'), link);
    }
    await unmarkDatabase(trx);
    const operatorKey = await provideOperatorKey(trx, context);
    await markCommitting(dataDir);
    return { header, ...counts, operatorKey };
  }

  const before = existsSync(dataDir) ? await readdir(dataDir) : [];
  const madeFolder = await mkdir(dataDir, { recursive: true, mode: 0o700 });
  let ownsFiles = false;
  try {
    await using db = await openDatabase(dataDir, url);
    const wasMarked = await isDatabaseMarked(db);
    await exclusively(db, async (trx) => {
      await requireEmpty(trx, await formatOf(trx));
      ownsFiles = true;
      await markIncomplete(dataDir, trx);
    });
    try {
      // Verify the whole file before anything is restored from it.
      for await (const _ of readEntries(path, key, signal));
      const restored = await exclusively(db, fill);
      ownsFiles = false;
      await unmarkCommitting(dataDir);
      return restored;
    } catch (error) {
      // The commit may have succeeded although its reply was lost, and then its files must stay.
      if (ownsFiles && isFolderCommitting(dataDir)) ownsFiles = await isDatabaseMarked(db).catch(() => false);
      // If the database cannot be reached, its mark stays, which is right: the restore is incomplete.
      if (ownsFiles && !wasMarked) await unmarkDatabase(db).catch(() => {});
      throw error;
    }
  } catch (error) {
    if (ownsFiles) {
      // Deleting a volume needs a sandbox, which may not start on a full disk.
      await removeAllBut(before, dataDir, volumes).catch(() => {
        throw new TollgateError(
          'internal_error',
          `The restore failed, and left files in ${dataDir}, which you must delete. ${messageOf(error)}`,
        );
      });
    }
    if (madeFolder && (await readdir(dataDir)).length === 0) await rm(madeFolder, { recursive: true });
    throw error;
  }
}

/** Tables without rows count as empty, unless their format is newer than the backup's. */
async function isEmpty(trx: Database, applied: number, format: number): Promise<boolean> {
  for (const table of await tablesOf(applied)) if (await hasRows(trx, table)) return false;
  return applied <= format;
}

async function load(
  path: string,
  entries: AsyncGenerator<Entry, undefined>,
  trx: Database,
  volumes: Volumes,
): Promise<Omit<Contents, 'header'>> {
  let entry: Entry | undefined;
  async function advance(): Promise<void> {
    entry = (await entries.next()).value;
  }
  async function* pieces(): AsyncGenerator<Buffer> {
    for (await advance(); entry && 'tar' in entry; await advance()) yield entry.tar;
  }
  async function* archives(): AsyncGenerator<Archive> {
    while (entry && 'volume' in entry) yield { id: entry.volume, bytes: pieces() };
  }

  await using _closing = entries;
  let rows = 0;
  for (await advance(); entry && 'table' in entry; await advance()) {
    await insertRows(trx, entry.table, entry.columns, entry.rows);
    rows += entry.rows.length;
  }
  const count = await volumes.unpack(archives());
  // To stop at a line of an unknown kind would silently lose all that follows it.
  if (entry) throw tooNew(path);
  return { rows, volumes: count };
}

async function removeAllBut(kept: string[], dataDir: string, volumes: Volumes): Promise<void> {
  await volumes.deleteAll();
  for (const name of Object.values(DATA_FILES)) {
    if (name !== DATA_FILES.config && !kept.includes(name)) {
      await rm(join(dataDir, name), { recursive: true, force: true });
    }
  }
}

function folderInUse(dataDir: string): TollgateError {
  return new TollgateError(
    'in_use',
    `${dataDir} already holds data, and a restore replaces nothing. Move that folder away, or name a new one with --data-dir.`,
  );
}
