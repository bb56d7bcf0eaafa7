import { MINUTE, SECOND } from '../../../base/clock.ts';
import type { Database } from '../../../base/database/database.ts';
import { newId } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import { explain } from '../../../base/log.ts';
import { ignoreOutage, retryDuringOutage } from '../../../base/outage.ts';
import type { Parts } from '../../../base/parts.ts';
import { requireCredit } from '../../ledger/ledger.ts';
import type { Gpu } from '../hardware/catalog.ts';
import type { WorkloadRow } from '../rows.ts';
import { createLooseVolume, discardVolume, type VolumeParts } from '../volumes.ts';
import { LogWriter } from './log.ts';
import { changeWorkload, failure, findWorkload, isActive, topicOf, type Update } from './store.ts';
import { type DeploymentSpec, usedMsOf } from './wire.ts';

export type LeaseParts = VolumeParts &
  Parts<'clock' | 'compute' | 'knownValues' | 'notifier' | 'pricing' | 'stop'>;

/** A crash loses at most this much time, which is then not charged. */
const METER_MS = 2 * SECOND;
const SETTLE_MS = 10 * MINUTE;

/** A workload for as long as this server holds it. */
export interface WorkloadLease {
  workload: WorkloadRow;
  gpus: Gpu[];
  log: LogWriter;
  /** Aborts when any server cancels or stops the workload, and when this server shuts down. */
  stopped: AbortSignal;
  /** Returns the volume's id. The volume is deleted when the lease ends, unless it was kept. */
  newVolume(prefix?: string): Promise<string>;
  /** Does nothing once the workload is no longer active here. `alongside` runs in the same transaction. */
  update(update: Update, alongside?: (trx: Database) => Promise<void>): Promise<void>;
}

/** Does the `work` of a workload that this server has claimed, meters it, and then frees its GPUs and volumes. */
export async function runWithLease(
  parts: LeaseParts,
  workload: WorkloadRow,
  gpus: Gpu[],
  work: (lease: WorkloadLease) => Promise<void>,
): Promise<void> {
  const stop = new AbortController();
  const volumes: string[] = [];
  const lease: WorkloadLease = {
    workload,
    gpus,
    log: await LogWriter.open(parts, workload, stop.signal),
    stopped: stop.signal,
    async newVolume(prefix = 'vol') {
      const id = newId(prefix);
      volumes.push(id);
      await createLooseVolume(parts, id);
      return id;
    },
    async update(update, alongside) {
      const write = (): Promise<unknown> =>
        changeWorkload(parts, workload, async (current, trx) => {
          if (!isActiveHere(parts, current)) return undefined;
          await alongside?.(trx);
          return update;
        });
      await retryDuringOutage(write, stop.signal);
    },
  };

  // Without its row nobody could stop the sandbox or charge for it, so any read failure but an outage stops it.
  const metering = meter(parts, lease)
    .catch((err) => parts.log.error({ err, workload: workload.id }, 'lost sight of some work'))
    .then(() => stop.abort());
  try {
    // The credit may have run out while it was in the queue.
    await requireCredit(parts, workload.workspace_id);
    await work(lease);
  } catch (error) {
    if (!stop.signal.aborted) {
      const { code, message } = explain(error, parts.log);
      await lease.update(failure(code, message));
    }
  } finally {
    stop.abort();
    await Promise.all([metering, lease.log.flushed()]);
    for (const volume of volumes) await discardVolume(parts, volume);
  }
  await changeWorkload(parts, workload, (current, trx) =>
    current.instance_id === parts.instance.id ? freeWorkload(trx, current) : undefined,
  );
}

/** Frees a workload whose sandbox is gone. If the workload is still active, its server stopped while it ran. */
export async function freeWorkload(trx: Database, workload: WorkloadRow): Promise<Update> {
  await trx.deleteFrom('gpu_claims').where('workload_id', '=', workload.id).execute();
  return { instance_id: null, ...(isActive(workload) && afterServerStop(workload)) };
}

function afterServerStop({ kind, spec }: WorkloadRow): Update {
  if (kind === 'training_job') {
    return failure('server_stopped', 'The server stopped or restarted while the job ran. Create it again.');
  }
  const { scale_to_zero_window_seconds }: DeploymentSpec = readJson(spec);
  return { status: scale_to_zero_window_seconds === null ? 'queued' : 'scaled_to_zero' };
}

function isActiveHere({ instance }: Parts<'instance'>, workload: WorkloadRow): boolean {
  return workload.instance_id === instance.id && isActive(workload);
}

/** Counts the workload's time until it is no longer active here. Time during an outage is counted afterwards. */
async function meter(parts: LeaseParts, { workload: { id }, stopped, update }: WorkloadLease): Promise<void> {
  const { db, clock, stop, notifier } = parts;
  let settledAt = clock.elapsed();

  /** False once the workload is no longer active here. */
  async function count(): Promise<boolean> {
    const workload = await findWorkload(db, { id });
    if (!workload || !isActiveHere(parts, workload)) return false;
    const now = clock.elapsed();
    const { used_ms, metered_at } = workload;
    if (now - settledAt >= SETTLE_MS) {
      settledAt = now;
      await update({});
    } else if (now - (metered_at ?? now) >= METER_MS) {
      await db
        .updateTable('workloads')
        .set({ used_ms: usedMsOf(workload, now), metered_at: now })
        .where((row) => row.and({ id, used_ms, metered_at }))
        .execute();
    }
    return true;
  }

  for await (const _ of notifier.watch(topicOf(id), stopped)) {
    if (stop.stopping.aborted || (await count().catch(ignoreOutage)) === false) return;
  }
}
