import { notFound } from '../../base/errors.ts';
import type { Services } from '../../base/services.ts';
import type { WorkbenchHost } from './host.ts';
import { provide } from './store.ts';

// A kernel lives in one process, so one replica holds each workbench: the first to get a cell for it, while it lives.

/** The id of the instance that holds it, which is this one unless another already does. */
export async function holderOf(services: Services, host: WorkbenchHost, id: string): Promise<string> {
  const { db } = services;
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
    if (holder !== null && (holder === instance.id || (await instance.living(holder)))) return holder;
    if (row.id === null) await provide(services, sandboxes, id);
    await db
      .updateTable('workbenches')
      .set({ instance_id: instance.id })
      .where((workbench) => workbench.and({ id, instance_id: holder }))
      .execute();
  }
}

/** For an instance that has stopped or died. If it was only silent, it stops their kernels when it returns. */
export async function releaseWorkbenchesOf({ db }: Services, instanceId: string): Promise<void> {
  await db
    .updateTable('workbenches')
    .set({ instance_id: null })
    .where('instance_id', '=', instanceId)
    .execute();
}
