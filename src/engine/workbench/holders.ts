import { notFound } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { claim, release } from '../../base/work/claims.ts';
import type { WorkbenchHost } from './host.ts';
import { HOLDER, provide } from './store.ts';

// A kernel lives in one process, so one replica holds each workbench: the first to get a cell for it, while it lives.

/** The id of the instance that holds it, which is this one unless another already does. */
export async function holderOf(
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
    if (row.id === null) await provide(parts, sandboxes, id);
    // A cell does not wait for a dead holder to be recovered. If that was only silent, it stops the kernel when it returns.
    if (holder !== null) await release(db, HOLDER, holder, id);
    await claim({ db, instance }, HOLDER, db.selectFrom('workbenches').select('id').where('id', '=', id));
  }
}
