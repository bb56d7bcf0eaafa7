import { daysAgo, HOUR } from '../../base/clock.ts';
import { letOthersRun } from '../../base/large-json/turns.ts';
import type { Chore } from '../../base/work/chores.ts';
import type { Platform } from '../platform.ts';
import { discardVolume, disownVolume } from './volumes.ts';
import { release } from './workloads/hold.ts';
import { dropLogUpTo } from './workloads/log-writer.ts';
import { dispatch } from './workloads/queue.ts';
import { changeWorkload, topicOf } from './workloads/store.ts';

export const computeChores: Chore<Platform>[] = [
  { name: 'compute', until: 'stopping', alsoAt: 'start', run: recoverLostWork },
  { name: 'compute', until: 'stopping', run: dispatch },
  { name: 'compute', until: 'stopping', run: deleteLostVolumes },
  { name: 'compute', until: 'stopping', onlyIfLongRunning: true, run: cutOldLogs },
];

/** Closes the books on work whose server died. Its sandbox died too, and its unmetered time is not charged. */
async function recoverLostWork(platform: Platform): Promise<void> {
  const { db, instance, compute } = platform;
  const held = await db
    .selectFrom('workloads')
    .select(['id', 'kind', 'instance_id'])
    .where('instance_id', 'is not', null)
    .execute();
  if (held.length === 0) return;
  const living = await livingInstances(platform);
  for (const { id, kind, instance_id } of held) {
    const isLost = (): boolean =>
      instance_id === instance.id ? !compute.held.has(id) : !living.has(instance_id);
    if (!isLost()) continue;
    await changeWorkload(platform, { id, kind }, async (workload, trx) =>
      workload.instance_id === instance_id && isLost()
        ? { ...(await release(trx, workload)), metered_at: null }
        : undefined,
    );
  }
}

async function deleteLostVolumes(platform: Platform, stopping: AbortSignal): Promise<void> {
  const volumes = await platform.db.selectFrom('loose_volumes').selectAll().execute();
  if (volumes.length === 0) return;
  const living = await livingInstances(platform);
  for (const { id, instance_id } of volumes) {
    if (living.has(instance_id) || stopping.aborted) continue;
    // Its server may only have been silent, and must not make a dataset or a model of it now.
    await disownVolume(platform.db, id);
    await discardVolume(platform, id);
  }
}

/** Jobs are never deleted, so their logs would fill the database. The last piece stays: it says how the work ended. */
async function cutOldLogs({ db, clock, compute, retention }: Platform, stopping: AbortSignal): Promise<void> {
  if (clock.elapsed() - compute.logsCutAt < HOUR) return;
  compute.logsCutAt = clock.elapsed();
  const cutoff = daysAgo(clock, retention.compute_log_days);
  const logs = await db
    .selectFrom('workload_logs')
    .select(({ fn }) => ['workload_id', fn.max('position').as('end')])
    .where('workload_id', 'in', db.selectFrom('workloads').select('id').where('ended_at', '<', cutoff))
    .groupBy('workload_id')
    .having(({ fn }) => fn.countAll(), '>', 1)
    .execute();
  for (const { workload_id, end } of logs) {
    if (stopping.aborted) return;
    await dropLogUpTo(db, workload_id, Number(end) - 1);
    // SQLite answers without yielding, and requests must get their turn.
    await letOthersRun();
  }
}

/** Ends this server's jobs and deployments, and waits until that is recorded. */
export async function stopCompute({ compute, notifier }: Platform): Promise<void> {
  compute.isStopping = true;
  await compute.dispatching;
  for (const id of compute.held.keys()) notifier.notify(topicOf(id));
  await Promise.all(Array.from(compute.held.values(), ({ released }) => released));
}

/** Ask after reading what they hold, or a server that has just started could be taken for a dead one. */
async function livingInstances({ db, instance }: Platform): Promise<Set<string | null>> {
  const departed = await instance.departed();
  const listed = await db.selectFrom('instances').select('id').execute();
  const ids = (rows: { id: string }[]): Set<string> => new Set(rows.map(({ id }) => id));
  return ids(listed).difference(ids(departed)).add(instance.id);
}
