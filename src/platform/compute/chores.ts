import { daysAgo, HOUR } from '../../base/clock.ts';
import { letOthersRun } from '../../base/large-json/turns.ts';
import type { Parts } from '../../base/parts.ts';
import type { Chore } from '../../base/work/chores.ts';
import { isFree } from '../../base/work/claims.ts';
import type { HeldWork } from '../../base/work/held-work.ts';
import type { WorkloadRow } from './rows.ts';
import { discardVolume, disownVolume, type VolumeParts } from './volumes.ts';
import { freeWorkload } from './workloads/lease.ts';
import { dropLogUpTo } from './workloads/log.ts';
import { dispatch, type QueueParts } from './workloads/queue.ts';
import { changeWorkload, topicOf, type WorkloadParts } from './workloads/store.ts';

type RecoveryParts = WorkloadParts & Parts<'compute'>;

export const computeChores: Chore<QueueParts & Parts<'retention'>>[] = [
  { name: 'compute', until: 'stopping', alsoAt: 'start', run: releaseLostWorkloads },
  { name: 'compute', until: 'stopping', run: dispatch },
  { name: 'compute', until: 'stopping', run: deleteLostVolumes },
  { name: 'compute', until: 'stopping', onlyIfLongRunning: true, run: pruneOldLogs },
];

export const heldWorkloads: HeldWork<RecoveryParts, WorkloadRow> = {
  holder: 'workloads.instance_id',
  recover: releaseLostWorkload,
  // A deployment never ends by itself.
  isBusy: ({ compute }) => compute.held.values().some(({ kind }) => kind === 'training_job'),
  async close({ compute, notifier }) {
    await compute.dispatching;
    for (const id of compute.held.keys()) notifier.notify(topicOf(id));
    await Promise.all(Array.from(compute.held.values(), ({ released }) => released));
  },
};

/** `deleteLostVolumes` deletes each volume once it is released. */
export const heldVolumes: HeldWork<unknown> = { holder: 'loose_volumes.instance_id' };

/** Settles and frees a workload that its server no longer runs. Its unmetered time is not charged. */
async function releaseLostWorkload(
  parts: RecoveryParts,
  { id, kind, instance_id }: WorkloadRow,
): Promise<void> {
  const isRunningHere = (): boolean => instance_id === parts.instance.id && parts.compute.held.has(id);
  if (isRunningHere()) return;
  await changeWorkload(parts, { id, kind }, async (workload, trx) =>
    workload.instance_id === instance_id && !isRunningHere()
      ? { ...(await freeWorkload(trx, workload)), metered_at: null }
      : undefined,
  );
}

/** For workloads whose end could not be recorded, by this server or by a server that has stopped since. */
async function releaseLostWorkloads(parts: RecoveryParts): Promise<void> {
  const claimed = parts.db.selectFrom('workloads').selectAll().where('instance_id', 'is not', null);
  const lost = await claimed.where(isFree('workloads.instance_id', parts.instance)).execute();
  for (const workload of lost) await releaseLostWorkload(parts, workload);
}

async function deleteLostVolumes(parts: VolumeParts, stopping: AbortSignal): Promise<void> {
  const { db, instance } = parts;
  const free = db
    .selectFrom('loose_volumes')
    .selectAll()
    .where(isFree('loose_volumes.instance_id', instance));
  for (const { id, instance_id } of await free.execute()) {
    if (instance_id === instance.id || stopping.aborted) continue;
    // The volume's server may still be alive, and must not make a dataset or a model of it now.
    await disownVolume(db, id);
    await discardVolume(parts, id);
  }
}

/** Jobs are never deleted, so their logs would fill the database. The last piece stays: it says how the work ended. */
async function pruneOldLogs(
  { db, clock, compute, retention }: Parts<'db' | 'clock' | 'compute' | 'retention'>,
  stopping: AbortSignal,
): Promise<void> {
  if (clock.elapsed() - compute.logsPrunedAt < HOUR) return;
  compute.logsPrunedAt = clock.elapsed();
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
