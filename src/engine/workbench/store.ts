import { notFound } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import { claim, isFree, release } from '../../base/work/claims.ts';
import type { DiskQuota, SandboxDriver } from '../../sandbox/driver.ts';
import { HOME, MOUNT, type WorkbenchHost } from './host.ts';

export const HOLDER = 'workbenches.instance_id';

export function volumesOf(toolSessionId: string): Record<typeof HOME | typeof MOUNT, string> {
  return { [HOME]: `${toolSessionId}-home`, [MOUNT]: `${toolSessionId}-files` };
}

export function quotaOf({ sandbox_disk_bytes }: Limits, toolSessionId: string): DiskQuota {
  return {
    volumes: Object.values(volumesOf(toolSessionId)),
    limitBytes: sandbox_disk_bytes,
    setting: 'limits.sandbox_disk_bytes',
    files: "The workbench's files",
    remedy: `Delete some in ${HOME} or ${MOUNT}`,
  };
}

/** Makes the row and the volumes, unless they exist. */
export async function ensureWorkbench(
  { db, clock }: Parts<'db' | 'clock'>,
  sandboxes: SandboxDriver,
  id: string,
): Promise<void> {
  const tool_session_id = db.selectFrom('tool_sessions').select('id').where('id', '=', id);
  await db
    .insertInto('workbenches')
    .values({ id, tool_session_id, llm_day: 0, llm_calls: 0, created_at: clock.now() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await Promise.all(Object.values(volumesOf(id)).map((volume) => sandboxes.createVolume(volume)));
}

interface Assignment {
  /** The instance that holds the workbench. */
  holderId: string | null;
  /** The kernel that ran its last cell. */
  kernelId: string | null;
}

/** For each of these tool sessions that still exists. */
export async function assignmentsOf({ db }: Parts<'db'>, ids: string[]): Promise<Map<string, Assignment>> {
  const rows = await db
    .selectFrom('tool_sessions')
    .leftJoin('workbenches', 'workbenches.id', 'tool_sessions.id')
    .select(['tool_sessions.id', 'instance_id as holderId', 'kernel_id as kernelId'])
    .where('tool_sessions.id', 'in', ids)
    .execute();
  return new Map(rows.map(({ id, ...assignment }) => [id, assignment]));
}

/** Deletes the files of deleted tool sessions, except for workbenches that are in use here or held by another server. */
export async function deleteOrphans(
  { db, log }: Parts<'db' | 'log'>,
  { instance, sandboxes }: WorkbenchHost,
  isInUse: (id: string) => boolean,
): Promise<void> {
  const orphans = await db
    .selectFrom('workbenches')
    .select('id')
    .where('tool_session_id', 'is', null)
    .where(isFree(HOLDER, instance))
    .execute();
  for (const { id } of orphans) {
    if (isInUse(id)) continue;
    try {
      for (const volume of Object.values(volumesOf(id))) await sandboxes.deleteVolume(volume);
      await db.deleteFrom('workbenches').where('id', '=', id).execute();
    } catch (err) {
      log.warn({ err, tool_session: id }, "could not delete a workbench's files yet");
    }
  }
}

/**
 * A kernel lives in one process, so one replica holds each workbench: the first to get a cell for it, until it dies.
 * Returns that instance's id, and claims the workbench for this instance if no other has it.
 */
export async function findOrClaimReplica(
  parts: Parts<'db' | 'clock'>,
  host: WorkbenchHost,
  id: string,
): Promise<string> {
  const { db } = parts;
  const { instance, sandboxes } = host;
  for (;;) {
    const row = await db
      .selectFrom('tool_sessions')
      .leftJoin('workbenches', 'workbenches.id', 'tool_sessions.id')
      .select(['workbenches.id', 'instance_id'])
      .where('tool_sessions.id', '=', id)
      .executeTakeFirst();
    if (!row) throw notFound('tool session', id);
    const { instance_id: holder } = row;
    if (holder !== null && (holder === instance.id || (await instance.findLive(holder)))) return holder;
    if (row.id === null) await ensureWorkbench(parts, sandboxes, id);
    // A cell does not wait for a dead replica's recovery. If the replica was only silent, it stops its kernel on return.
    if (holder !== null) await release(db, HOLDER, holder, id);
    await claim({ db, instance }, HOLDER, db.selectFrom('workbenches').select('id').where('id', '=', id));
  }
}
