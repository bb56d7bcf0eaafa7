import { existsSync } from 'node:fs';
import { type FileHandle, rename } from 'node:fs/promises';
import { anotherMasterKey } from '../../base/cipher.ts';
import { isoTime } from '../../base/clock.ts';
import { pagesOf } from '../../base/database/any-table.ts';
import type { Database } from '../../base/database/database.ts';
import { openSnapshot } from '../../base/database/maintenance.ts';
import { tablesOf } from '../../base/database/schema.ts';
import { messageOf, TollgateError } from '../../base/errors.ts';
import { writePrivately } from '../../base/private-file.ts';
import { VERSION } from '../../base/version.ts';
import { MasterKey } from '../../credentials/encryption.ts';
import { volumesOfCache } from '../../platform/sessions/preparation/setup/results.ts';
import { describeData, openExisting } from '../stored-data.ts';
import type { BackupContext } from './context.ts';
import { type Entry, type Header, LAYOUT_VERSION, writeBackup } from './file.ts';
import { Volumes } from './volumes.ts';

export interface Contents {
  header: Header;
  rows: number;
  volumes: number;
}

/** Writes every row as it is at one moment, and then each volume. Servers may run meanwhile. */
export async function backUp(
  path: string,
  context: BackupContext,
  warn: (text: string) => void,
): Promise<Contents> {
  const { dataDir, variables, signal } = context;
  requireUnused(path);
  await using db = await openExisting(dataDir, variables);
  await using volumes = new Volumes(context);
  await using snapshot = await openSnapshot(db);
  const { format, keyId, masterKey } = await describeData(snapshot.trx, dataDir, variables);
  const key = new MasterKey(masterKey);
  if (key.keyId !== keyId) throw anotherMasterKey();

  const created_at = isoTime(Date.now());
  const header = { tollgate_backup: LAYOUT_VERSION, version: VERSION, format, key_id: keyId, created_at };
  const ids = await worthKeeping(snapshot.trx, await volumes.list());
  const contents = { header, rows: 0, volumes: ids.length };

  async function* entries(): AsyncGenerator<Header | Entry> {
    yield header;
    for (const table of await tablesOf(format)) {
      const { name, columns } = table;
      for await (const page of pagesOf(snapshot.trx, table)) {
        contents.rows += page.length;
        yield { table: name, columns, rows: page.map((row) => columns.map((column) => row[column] ?? null)) };
      }
    }
    // An open snapshot keeps the database from reusing space, and volumes can take long.
    await snapshot[Symbol.asyncDispose]();
    for (const { id, bytes } of volumes.pack(ids, warn)) {
      yield { volume: id };
      for await (const tar of bytes) yield { tar };
    }
  }

  async function write(file: FileHandle): Promise<void> {
    await writeBackup(file, key, entries(), signal);
    // Another backup may have taken the name by now. A hard link would close that race, but some disks have none.
    requireUnused(path);
  }

  await writePrivately(path, write, rename).catch((error) => {
    if (!Object(error).syscall) throw error;
    throw new TollgateError(
      'invalid_request',
      `${path} cannot be written (${messageOf(error).split(',')[0]}), so there is no backup. Fix that, or name another place.`,
    );
  });
  return contents;
}

function requireUnused(path: string): void {
  if (!existsSync(path)) return;
  throw new TollgateError('name_taken', `${path} exists, and a backup replaces nothing. Name a new file.`);
}

/** Loose volumes belong to work in progress, which a restore does not continue. */
async function worthKeeping(trx: Database, ids: string[]): Promise<string[]> {
  const loose = await trx.selectFrom('loose_volumes').select('id').execute();
  const leftOut = new Set([...loose.map(({ id }) => id), ...(await volumesOfCache(trx, ids))]);
  return ids.filter((id) => !leftOut.has(id));
}
