import type { SelectQueryBuilder } from 'kysely';
import { type Database, durably } from '../../../base/database/database.ts';
import type { Tables } from '../../../base/database/tables.ts';
import { inTurn } from '../../../base/database/turns.ts';
import { notFound } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { NOT_RUNNING } from '../../../base/work/instance.ts';
import { publish } from '../../../webhooks/outbox.ts';
import { settleCharge } from '../../ledger/ledger.ts';
import { costInMicros } from '../hardware/catalog.ts';
import type { WorkloadRow, WorkloadStatus } from '../rows.ts';
import { presentDeployment, presentJob, usedMsOf } from './wire.ts';

export type WorkloadParts = Parts<'db' | 'clock' | 'instance' | 'notifier'>;
export type Update = Partial<WorkloadRow>;

export const NOUNS = { training_job: 'training job', deployment: 'deployment' };

const ACTIVE: WorkloadStatus[] = ['provisioning', 'running', 'serving', 'unhealthy'];

/** Whether the workload has hardware, and is charged for. */
export function isActive({ status }: Pick<WorkloadRow, 'status'>): boolean {
  return ACTIVE.includes(status);
}

/** Whether the workload is neither active nor queued. */
export function isAtRest(workload: Pick<WorkloadRow, 'status'>): boolean {
  return workload.status !== 'queued' && !isActive(workload);
}

export function failure(failure_code: string, failure_message: string): Update {
  return { status: 'failed', failure_code, failure_message };
}

/** The topic that is notified when a workload's row or log changes. */
export function topicOf(id: string): string {
  return `workload ${id}`;
}

export function selectWorkloads(
  db: Database,
  which: Update,
): SelectQueryBuilder<Tables, 'workloads', WorkloadRow> {
  return db
    .selectFrom('workloads')
    .selectAll()
    .where((row) => row.and(which));
}

export function findWorkload(db: Database, which: Update): Promise<WorkloadRow | undefined> {
  return selectWorkloads(db, which).executeTakeFirst();
}

export async function getWorkload(
  db: Database,
  workspace_id: string,
  kind: WorkloadRow['kind'],
  idOrName: string,
): Promise<WorkloadRow> {
  const workload =
    (await findWorkload(db, { workspace_id, kind, id: idOrName })) ??
    (await findWorkload(db, { workspace_id, kind, name: idOrName }));
  if (!workload) throw notFound(NOUNS[kind], idOrName);
  return workload;
}

/**
 * The one way that a workload's status changes. `decide` sees the locked row, and returns nothing to leave it be.
 * The change, its charge and its event reach the disk together. Returns the row as it then is.
 */
export async function changeWorkload(
  { db, clock, instance, notifier }: WorkloadParts,
  { id, kind }: Pick<WorkloadRow, 'id' | 'kind'>,
  decide: (workload: WorkloadRow, trx: Database) => Update | undefined | Promise<Update | undefined>,
): Promise<WorkloadRow> {
  async function change(trx: Database): Promise<WorkloadRow> {
    const before = await selectWorkloads(trx, { id }).forNoKeyUpdate().executeTakeFirst();
    if (!before) throw notFound(NOUNS[kind], id);
    const update = await decide(before, trx);
    if (!update) return before;

    const now = clock.now();
    const next = { ...before, ...update };
    const elapsed = instance.elapsedOn(before.instance_id ?? next.instance_id);
    const after = await trx
      .updateTable('workloads')
      .set({
        ...update,
        used_ms: usedMsOf(next, elapsed),
        metered_at: isActive(next) ? Math.max(elapsed, next.metered_at ?? 0) : null,
        ended_at: isAtRest(next) ? (before.ended_at ?? now) : null,
      })
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirstOrThrow();
    if (isActive(before) && (after.status === before.status || !isActive(after)))
      await settle(trx, after, now);
    // A job's variables may be private, so they are deleted however early it ends.
    if (isAtRest(after)) await trx.deleteFrom('job_scripts').where('job_id', '=', id).execute();
    if (after.status !== before.status) await publishStatus(trx, after, now);
    return after;
  }

  const changed = await inTurn(db, id, () => durably(db, change));
  notifier.notify(topicOf(id));
  return changed;
}

export function publishStatus(trx: Database, workload: WorkloadRow, now: number): Promise<void> {
  const workspaceId = workload.workspace_id;
  if (workload.kind === 'training_job') {
    const job = presentJob(workload, NOT_RUNNING);
    return publish(trx, { workspaceId, type: `job.${job.status}`, data: job }, now);
  }
  const deployment = presentDeployment(workload, NOT_RUNNING);
  return publish(trx, { workspaceId, type: `deployment.${deployment.status}`, data: deployment }, now);
}

function settle(trx: Database, workload: WorkloadRow, now: number): Promise<void> {
  const { id, kind, name, workspace_id, gpu_count, gpu_type, used_ms } = workload;
  const charge = {
    workspaceId: workspace_id,
    kind,
    subjectId: id,
    totalMicros: costInMicros(workload, used_ms),
    description: `${gpu_count} x ${gpu_type} for ${NOUNS[kind]} ${name ?? id}`,
  };
  return settleCharge(trx, charge, now);
}
