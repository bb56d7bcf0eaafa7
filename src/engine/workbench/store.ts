import type { Services } from '../../base/services.ts';
import type { SandboxDriver } from '../../sandbox/driver.ts';
import { HOME, MOUNT } from './host.ts';

export function volumesOf(toolSessionId: string): Record<typeof HOME | typeof MOUNT, string> {
  return { [HOME]: `${toolSessionId}-home`, [MOUNT]: `${toolSessionId}-files` };
}

/** Makes the row and the volumes, unless they exist. */
export async function provide({ db, clock }: Services, sandboxes: SandboxDriver, id: string): Promise<void> {
  const tool_session_id = db.selectFrom('tool_sessions').select('id').where('id', '=', id);
  await db
    .insertInto('workbenches')
    .values({ id, tool_session_id, llm_day: 0, llm_calls: 0, created_at: clock.now() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await Promise.all(Object.values(volumesOf(id)).map((volume) => sandboxes.createVolume(volume)));
}

/** From each of these tool sessions that still exists to the kernel that ran its last cell. */
export async function currentKernels({ db }: Services, ids: string[]): Promise<Map<string, string | null>> {
  const rows = await db
    .selectFrom('tool_sessions')
    .leftJoin('workbenches', 'workbenches.id', 'tool_sessions.id')
    .select(['tool_sessions.id', 'kernel_id'])
    .where('tool_sessions.id', 'in', ids)
    .execute();
  return new Map(rows.map(({ id, kernel_id }) => [id, kernel_id]));
}

export async function makeCurrent({ db }: Services, id: string, kernel_id: string): Promise<void> {
  await db.updateTable('workbenches').set({ kernel_id }).where('id', '=', id).execute();
}

/** Deletes the files of tool sessions that are gone. One that is still in use waits for the next time. */
export async function deleteOrphans(
  { db, log }: Services,
  sandboxes: SandboxDriver,
  isInUse: (id: string) => boolean,
): Promise<void> {
  const orphans = await db
    .selectFrom('workbenches')
    .select('id')
    .where('tool_session_id', 'is', null)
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
