import type { Platform } from '../platform.ts';
import { discardVolume } from './volumes.ts';
import { release } from './workloads/hold.ts';
import { dispatch } from './workloads/queue.ts';
import { changeWorkload, topicOf } from './workloads/store.ts';

/** What must happen to compute though nobody asks. Any server may do it, and several at once. */
export async function computeUpkeep(platform: Platform, stopping: AbortSignal): Promise<void> {
  const { db, instance, compute } = platform;
  // Read before the servers are, so that work which a new server has just claimed is not taken for a dead one's.
  const held = await db
    .selectFrom('workloads')
    .select(['id', 'kind', 'instance_id'])
    .where('instance_id', 'is not', null)
    .execute();
  const volumes = await db.selectFrom('loose_volumes').selectAll().execute();
  const living = await livingInstances(platform);

  for (const { id, kind, instance_id } of held) {
    const isLost = (): boolean =>
      instance_id === instance.id ? !compute.held.has(id) : !living.has(instance_id);
    if (!isLost()) continue;
    // Its sandbox died with its server. The time since it was last metered is not charged.
    await changeWorkload(platform, { id, kind }, async (workload, trx) =>
      workload.instance_id === instance_id && isLost()
        ? { ...(await release(trx, workload)), metered_at: null }
        : undefined,
    );
  }
  await dispatch(platform);
  for (const { id, instance_id } of volumes) {
    if (!living.has(instance_id) && !stopping.aborted) await discardVolume(platform, id);
  }
}

/** Ends this server's jobs and deployments, and waits until that is recorded. */
export async function stopCompute({ compute, notifier }: Platform): Promise<void> {
  compute.isStopping = true;
  await compute.dispatching;
  for (const id of compute.held.keys()) notifier.notify(topicOf(id));
  await Promise.all(Array.from(compute.held.values(), ({ released }) => released));
}

async function livingInstances({ db, instance }: Platform): Promise<Set<string | null>> {
  const departed = await instance.departed();
  const listed = await db.selectFrom('instances').select('id').execute();
  const ids = (rows: { id: string }[]): Set<string> => new Set(rows.map(({ id }) => id));
  return ids(listed).difference(ids(departed)).add(instance.id);
}
