import { type Database, durably } from '../../../base/database/database.ts';
import { inTurn } from '../../../base/database/turns.ts';
import { notFound } from '../../../base/errors.ts';
import { type List, newestFirst, type PageQuery } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { NOT_RUNNING } from '../../../base/work/instance.ts';
import { publish } from '../../../webhooks/outbox.ts';
import { settleCharge } from '../../ledger/ledger.ts';
import { costInMicros } from '../hardware/catalog.ts';
import type { WorkloadRow, WorkloadStatus } from '../rows.ts';
import { presentDeployment, presentJob, usedMsOf } from './wire.ts';

type Scope = Pick<WorkloadRow, 'workspace_id' | 'kind'>;
export type Update = Partial<WorkloadRow>;

export const KINDS = {
  training_job: { noun: 'training job', present: presentJob },
  deployment: { noun: 'deployment', present: presentDeployment },
};

const ACTIVE: WorkloadStatus[] = ['provisioning', 'running', 'serving', 'unhealthy'];

/** Whether it has hardware, and is charged for. */
export function isActive({ status }: Pick<WorkloadRow, 'status'>): boolean {
  return ACTIVE.includes(status);
}

/** Whether it is neither active nor waiting to be. */
export function isAtRest(workload: Pick<WorkloadRow, 'status'>): boolean {
  return workload.status !== 'queued' && !isActive(workload);
}

export function failure(failure_code: string, failure_message: string): Update {
  return { status: 'failed', failure_code, failure_message };
}

/** Notified when its row or its log changes. */
export function topicOf(id: string): string {
  return `workload ${id}`;
}

export function findWorkload(db: Database, which: Update): Promise<WorkloadRow | undefined> {
  return db
    .selectFrom('workloads')
    .selectAll()
    .where((row) => row.and(which))
    .executeTakeFirst();
}

export async function getWorkload(db: Database, scope: Scope, idOrName: string): Promise<WorkloadRow> {
  const workload =
    (await findWorkload(db, { ...scope, id: idOrName })) ??
    (await findWorkload(db, { ...scope, name: idOrName }));
  if (!workload) throw notFound(KINDS[scope.kind].noun, idOrName);
  return workload;
}

export function listWorkloads(
  db: Database,
  which: Scope & Update,
  page: PageQuery,
): Promise<List<WorkloadRow>> {
  return newestFirst(
    db
      .selectFrom('workloads')
      .selectAll()
      .where((row) => row.and(which)),
    page,
  );
}

/**
 * The one way that a workload's status changes. `decide` sees the locked row, and returns nothing to leave it be.
 * The change, its charge and its event reach the disk together. Returns the row as it then is.
 */
export async function changeWorkload(
  { db, clock, instance, notifier }: Parts<'db' | 'clock' | 'instance' | 'notifier'>,
  { id, kind }: Pick<WorkloadRow, 'id' | 'kind'>,
  decide: (workload: WorkloadRow, trx: Database) => Update | undefined | Promise<Update | undefined>,
): Promise<WorkloadRow> {
  async function change(trx: Database): Promise<WorkloadRow> {
    const before = await trx
      .selectFrom('workloads')
      .selectAll()
      .where('id', '=', id)
      .forNoKeyUpdate()
      .executeTakeFirst();
    if (!before) throw notFound(KINDS[kind].noun, id);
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
    // However early a job ends, its variables do not stay.
    if (isAtRest(after)) await trx.deleteFrom('job_scripts').where('job_id', '=', id).execute();
    if (after.status !== before.status) await announce(trx, after, now);
    return after;
  }

  const changed = await inTurn(db, id, () => durably(db, change));
  notifier.notify(topicOf(id));
  return changed;
}

export function announce(trx: Database, workload: WorkloadRow, now: number): Promise<void> {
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
    description: `${gpu_count} x ${gpu_type} for ${KINDS[kind].noun} ${name ?? id}`,
  };
  return settleCharge(trx, charge, now);
}
