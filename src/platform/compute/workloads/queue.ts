import type { Parts } from '../../../base/parts.ts';
import { type ServeParts, serve } from '../deployments/serve.ts';
import { CPU, freeGpus, type Gpu, gpusOf } from '../hardware/catalog.ts';
import { type RunJobParts, runJob } from '../jobs/run.ts';
import type { WorkloadRow } from '../rows.ts';
import { type LeaseParts, runWithLease } from './lease.ts';
import { changeWorkload } from './store.ts';

export type QueueParts = LeaseParts & RunJobParts & ServeParts & Parts<'isLongRunningServer'>;

type Waiting = Pick<WorkloadRow, 'id' | 'kind' | 'gpu_type' | 'gpu_count'>;

const WORK = { training_job: runJob, deployment: serve };

/** Starts whatever in the queue this server has room for. It never rejects. */
export function dispatch(parts: QueueParts): Promise<void> {
  const { compute, log } = parts;
  compute.dispatching = compute.dispatching
    .then(() => startWhatFits(parts))
    .catch((err) => log.error({ err }, 'could not start queued work'));
  return compute.dispatching;
}

async function startWhatFits(parts: QueueParts): Promise<void> {
  const { db, compute, isLongRunningServer } = parts;
  if (!isLongRunningServer || parts.stop.draining.aborted) return;
  const { running_jobs, running_deployments } = compute.settings;
  const freeSlots = { training_job: running_jobs, deployment: running_deployments };
  for (const { kind } of compute.held.values()) freeSlots[kind]--;
  const queue = await db
    .selectFrom('workloads')
    .select(['id', 'kind', 'gpu_type', 'gpu_count'])
    .where('status', '=', 'queued')
    .where('instance_id', 'is', null)
    .orderBy('queued_at')
    .orderBy('id')
    .execute();
  // A server that cannot isolate leaves the queue to those that can.
  if (queue.length > 0) await parts.sandboxes.check();

  // Small requests do not pass a large one that waits for the same GPUs, or it could wait for ever.
  const awaitedTypes = new Set<string>();
  for (const waiting of queue) {
    const { id, kind, gpu_type, gpu_count } = waiting;
    if (freeSlots[kind] <= 0 || awaitedTypes.has(gpu_type) || compute.held.has(id)) continue;
    const needed = gpu_type === CPU ? 0 : gpu_count;
    const isWanted = ({ type }: Gpu): boolean => type === gpu_type;
    const free = needed === 0 ? [] : (await freeGpus(parts)).filter(isWanted);
    if (free.length >= needed) {
      if (await start(parts, waiting, free.slice(0, needed))) freeSlots[kind]--;
    } else if ((await gpusOf(parts)).filter(isWanted).length >= needed) {
      awaitedTypes.add(gpu_type);
    }
  }
}

/** False if another server was first. */
async function start(parts: QueueParts, waiting: Waiting, gpus: Gpu[]): Promise<boolean> {
  const { id, kind } = waiting;
  const { compute, instance } = parts;
  // The workload is listed before it is claimed, so that no chore mistakes it for work that this server has lost.
  compute.held.set(id, { kind });
  const workload = await claimWithGpus(parts, waiting, gpus).catch((error) => {
    compute.held.delete(id);
    throw error;
  });
  if (workload.instance_id !== instance.id) {
    compute.held.delete(id);
    return false;
  }
  const released = runWithLease(parts, workload, gpus, (lease) => WORK[kind](parts, lease))
    .catch((err) => parts.log.error({ err, workload: id }, 'could not record the end of some work'))
    .then(() => {
      compute.held.delete(id);
      void dispatch(parts);
    });
  compute.held.set(id, { kind, released });
  parts.stop.inBackground(released);
  return true;
}

/** The server, the GPUs and the status change in one transaction, under the row's lock. */
function claimWithGpus(parts: QueueParts, which: Waiting, gpus: Gpu[]): Promise<WorkloadRow> {
  const { instance, clock, stop } = parts;
  return changeWorkload(parts, which, async ({ status, instance_id }, trx) => {
    if (status !== 'queued' || instance_id !== null || stop.stopping.aborted) return undefined;
    for (const { uuid } of gpus) {
      const claimed = await trx
        .insertInto('gpu_claims')
        .values({ uuid, workload_id: which.id })
        .onConflict((conflict) => conflict.doNothing())
        .returning('uuid')
        .executeTakeFirst();
      if (claimed) continue;
      await trx.deleteFrom('gpu_claims').where('workload_id', '=', which.id).execute();
      return undefined;
    }
    return { status: 'provisioning', instance_id: instance.id, started_at: clock.now() };
  });
}
