import { existsSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DATA_FILES } from '../../base/data-folder.ts';
import type { Database } from '../../base/database/database.ts';
import { hasTable } from '../../base/database/migrate.ts';
import { TollgateError } from '../../base/errors.ts';
import { syncFolderOf } from '../../base/private-file.ts';

// A restore that is killed leaves an empty database, which would start as a new installation. So a restore first
// marks both the folder and the database, since either may later be used without the other.
// The two marks cannot be removed in one step, so just before the commit the folder's mark is replaced by a
// "committing" mark, which does not block a start.

const MARK_TABLE = 'restore_incomplete';
const FIX =
  'It was stopped before its end, or is still running. Run the same "tollgate restore" again, which starts over.';

export function isFolderMarked(dataDir: string): boolean {
  return existsSync(join(dataDir, DATA_FILES.restoreMark));
}

export function isFolderCommitting(dataDir: string): boolean {
  return existsSync(join(dataDir, DATA_FILES.restoreCommitMark));
}

export async function markCommitting(dataDir: string): Promise<void> {
  const path = join(dataDir, DATA_FILES.restoreCommitMark);
  await rename(join(dataDir, DATA_FILES.restoreMark), path);
  await writeFile(
    path,
    'A restore has written all its files here. Start the server, which says if it did not finish.\n',
  );
  // Without this, a power cut could keep the commit and undo the rename.
  await syncFolderOf(path);
}

/** After this, the folder's volumes are in use, and a later restore must not delete them as its own leftovers. */
export async function unmarkCommitting(dataDir: string): Promise<void> {
  if (isFolderCommitting(dataDir)) await rm(join(dataDir, DATA_FILES.restoreCommitMark), { force: true });
}

export function isDatabaseMarked(db: Database): Promise<boolean> {
  return hasTable(db, MARK_TABLE);
}

export async function markIncomplete(dataDir: string, trx: Database): Promise<void> {
  await writeFile(
    join(dataDir, DATA_FILES.restoreMark),
    `The restore into this folder is incomplete. ${FIX}\n`,
    { flush: true },
  );
  await unmarkCommitting(dataDir);
  await trx.schema.createTable(MARK_TABLE).ifNotExists().addColumn('unused', 'integer').execute();
}

export async function unmarkDatabase(db: Database): Promise<void> {
  await db.schema.dropTable(MARK_TABLE).ifExists().execute();
}

export function refuseIncompleteFolder(dataDir: string): void {
  if (!isFolderMarked(dataDir)) return;
  throw new TollgateError(
    'cannot_start',
    `The restore into ${dataDir} is incomplete. ${FIX} To start empty instead, delete that folder.`,
  );
}

export async function refuseIncompleteDatabase(db: Database): Promise<void> {
  if (!(await isDatabaseMarked(db))) return;
  throw new TollgateError(
    'cannot_start',
    `The restore into this database is incomplete. ${FIX} To start empty instead, use a new database.`,
  );
}
