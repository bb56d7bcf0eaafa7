import type { Database } from '../../../../base/database/database.ts';
import { newId } from '../../../../base/ids.ts';
import type { Limits } from '../../../../base/limits.ts';
import type { Parts } from '../../../../base/parts.ts';
import type { DiskQuota } from '../../../../sandbox/driver.ts';
import type { VolumeEntry } from '../../../../sandbox/volumes.ts';
import { environmentOf } from '../../placeholders.ts';
import type { SessionRow } from '../../rows.ts';
import { type Change, selectSession } from '../../store.ts';
import { type SetupResultRow, volumesOfResult } from './rows.ts';
import type { PARTS } from './scripts.ts';

// A session names the result that it is making, copying or running on. That keeps the result from being deleted.

const ID_PREFIX = 'setup';

/**
 * A result can hold anything that its session's folder held, and later sessions run what is in it. So a person's results
 * are theirs alone, and those of their sessions with personal accounts, where nobody else can work, are kept apart again.
 */
function ownKey({ person_id, has_personal_accounts }: SessionRow, key: string): string {
  return person_id ? `${key} ${person_id} ${has_personal_accounts}` : key;
}

/** Takes up the newest result that has one of the keys. */
export async function takeResult(change: Change, wanted: string[]): Promise<SetupResultRow | undefined> {
  const { trx, session, now } = change;
  if (session.was_shared_to_work) return undefined;
  const keys = wanted.map((key) => ownKey(session, key));
  const newest = trx
    .selectFrom('setup_results')
    .select('id')
    .where('workspace_id', '=', session.workspace_id)
    .where('key', 'in', keys)
    .orderBy('id', 'desc')
    .limit(1);
  return await trx
    .updateTable('setup_results')
    .set({ used_at: now })
    .where('id', '=', newest)
    // It may have been given up since the search.
    .where('key', 'is not', null)
    .returningAll()
    .executeTakeFirst();
}

/** Gives a session the spare copy of one part of a result, as `landing` in its volume, if there is one. */
export async function takeSpare(
  { sandboxes }: Parts<'sandboxes'>,
  { id, file_bytes, file_count }: SetupResultRow,
  part: (typeof PARTS)[number],
  landing: VolumeEntry,
): Promise<void> {
  // The size is that of all parts, so it is counted once.
  const size = part === 'workspace' ? { bytes: file_bytes, entries: file_count } : undefined;
  await sandboxes.moveEntry({ volume: volumesOfResult(id).files, name: `spare-${part}` }, landing, size);
}

export async function requestSpare(db: Database, id: string): Promise<void> {
  await db.updateTable('setup_results').set({ needs_spare: 1 }).where('id', '=', id).execute();
}

export async function beginResult(change: Change, kind: SetupResultRow['kind']): Promise<string> {
  const { trx, session, now } = change;
  const id = newId(ID_PREFIX);
  await trx
    .insertInto('setup_results')
    .values({
      id,
      workspace_id: session.workspace_id,
      person_id: session.person_id,
      kind,
      environment_name: environmentOf(session).name,
      file_bytes: 0,
      file_count: 0,
      disk_bytes: 0,
      needs_spare: 0,
      created_at: now,
      used_at: now,
    })
    .execute();
  change.update({ setup_result_id: id });
  return id;
}

/** Lets later sessions find a result, in place of any other with its key. */
export async function publishResult(
  { db, sandboxes }: Parts<'db' | 'sandboxes'>,
  sessionId: string,
  id: string,
  wanted: string,
): Promise<void> {
  // Read now, since it may have been shared while the result was made.
  const session = await selectSession(db, sessionId).executeTakeFirstOrThrow();
  if (session.was_shared_to_work) return;
  const key = ownKey(session, wanted);
  const { files, system } = volumesOfResult(id);
  const own = await sandboxes.measureVolumes([files]);
  const changes = await sandboxes.measureVolumes([system]);
  await giveUp(db, { workspace_id: session.workspace_id, key });
  await db
    .updateTable('setup_results')
    .set({
      key,
      file_bytes: own.bytes,
      file_count: own.entries,
      disk_bytes: 2 * own.bytes + changes.bytes,
      needs_spare: 1,
    })
    .where('id', '=', id)
    .execute();
}

/** No later session starts from these. Returns how many there were. */
export async function giveUp(db: Database, which: Partial<SetupResultRow> = {}): Promise<number> {
  const { numUpdatedRows } = await db
    .updateTable('setup_results')
    .set({ key: null })
    .where((row) => row.and(which))
    .where('key', 'is not', null)
    .executeTakeFirst();
  return Number(numUpdatedRows);
}

/** For a result with `copies` copies of its files. The cache must have room for two. */
export function quotaOfResult({ setup_cache_bytes }: Limits, id: string, copies: 1 | 2): DiskQuota {
  return {
    volumes: Object.values(volumesOfResult(id)),
    limitBytes: (setup_cache_bytes * copies) / 2,
    setting: 'limits.setup_cache_bytes, which must hold them twice',
    files: "The setup's files",
    remedy: 'Have the setup make less',
  };
}

export function isVolumeOfResult(id: string): boolean {
  return id.startsWith(`${ID_PREFIX}_`);
}

/** Of all volumes, those that a backup can do without. It keeps the changes to an image that a session runs on. */
export async function volumesOfCache(trx: Database, ids: string[]): Promise<string[]> {
  const ofResults = ids.filter(isVolumeOfResult);
  // Data from before there were results has no such column.
  if (ofResults.length === 0) return [];
  const users = await trx
    .selectFrom('sessions')
    .select('setup_result_id as id')
    .distinct()
    .where('setup_result_id', 'is not', null)
    .where('prepared_at', 'is not', null)
    .execute();
  const inUse = users.map(({ id }) => id && volumesOfResult(id).system);
  return ofResults.filter((id) => !inUse.includes(id));
}
