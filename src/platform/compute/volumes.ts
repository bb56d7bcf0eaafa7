import type { Database } from '../../base/database/database.ts';
import type { Parts } from '../../base/parts.ts';
import { PROGRAMS_DIR, type SandboxSpec } from '../../sandbox/driver.ts';

export type VolumeParts = Parts<'db' | 'instance' | 'log' | 'sandboxes'>;

const MOUNT = '/volume';

/** How much of a volume command's standard error is kept. */
export const STDERR_BYTES = 500;

/** The volume is recorded before it is made, so that no crash can leave a volume that nobody knows of. */
export async function createLooseVolume({ db, instance, sandboxes }: VolumeParts, id: string): Promise<void> {
  await db.insertInto('loose_volumes').values({ id, instance_id: instance.id }).execute();
  await sandboxes.createVolume(id);
}

/** Call it in the transaction that gives the volume an owner. Throws if a server has begun to delete it. */
export async function keepVolume(trx: Database, id: string): Promise<void> {
  await trx
    .deleteFrom('loose_volumes')
    .where('id', '=', id)
    .where('instance_id', 'is not', null)
    .returning('id')
    .executeTakeFirstOrThrow();
}

/** Deletes a volume unless it was kept. If that fails, a chore tries again. */
export async function discardVolume({ db, sandboxes, log }: VolumeParts, id: string): Promise<void> {
  if (!(await db.selectFrom('loose_volumes').select('id').where('id', '=', id).executeTakeFirst())) return;
  try {
    await sandboxes.deleteVolume(id);
    await db.deleteFrom('loose_volumes').where('id', '=', id).execute();
  } catch (err) {
    log.warn({ err, volume: id }, 'could not delete a volume yet');
    await disownVolume(db, id);
  }
}

/** Leaves a loose volume to the chores of any server. */
export async function disownVolume(db: Database, id: string): Promise<void> {
  await db.updateTable('loose_volumes').set({ instance_id: null }).where('id', '=', id).execute();
}

/** A job may have planted links in a volume, so whatever reads or writes one runs in a sandbox that has nothing else. */
export function inVolume(id: string, access: 'read' | 'write', command: string[]): SandboxSpec {
  return {
    command,
    cwd: MOUNT,
    env: { PATH: `${PROGRAMS_DIR}:/usr/bin:/bin`, LC_ALL: 'C' },
    volumes: access === 'write' ? { [MOUNT]: id } : {},
    readOnlyVolumes: access === 'read' ? { [MOUNT]: id } : {},
  };
}
