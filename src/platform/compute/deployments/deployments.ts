import { z } from 'zod';
import { durably } from '../../../base/database/database.ts';
import { newId } from '../../../base/ids.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { presentModel } from '../artifacts/models.ts';
import { getArtifact, lockArtifact } from '../artifacts/store.ts';
import { hardwareSchema, requireHardware } from '../hardware/catalog.ts';
import { innerPath } from '../paths.ts';
import type { WorkloadRow, WorkloadStatus } from '../rows.ts';
import { admit, enqueue, hostsOf, type LaunchParts, requireQueueSpace } from '../workloads/launch.ts';
import { dispatch } from '../workloads/queue.ts';
import { changeWorkload, findWorkload, topicOf, type WorkloadParts } from '../workloads/store.ts';
import type { DeploymentSpec } from '../workloads/wire.ts';
import { chooseModelFile, requireEngine } from './engines.ts';

export const newDeploymentSchema = z.strictObject({
  name: z
    .string()
    .regex(
      /^[A-Za-z0-9][\w.-]{0,63}$/,
      'must be up to 64 letters, digits, ".", "_" and "-", such as "support-bot".',
    )
    .describe('Unique in the workspace. Letters, digits, ".", "_" and "-"'),
  model: z.string().describe("A model's id or name"),
  engine: z.string(),
  model_file: innerPath('must be a path inside the model, such as "model.gguf".')
    .optional()
    .describe('Which file to serve, if several fit'),
  gpu: hardwareSchema.nullish(),
  scale_to_zero_window_seconds: z
    .number()
    .min(1)
    .nullable()
    .default(900)
    .describe('After this long with no call, it stops costing anything until the next one. null: never'),
});

export async function createDeployment(
  parts: LaunchParts,
  caller: Caller,
  request: z.output<typeof newDeploymentSchema>,
): Promise<WorkloadRow> {
  const launcher = await admit(parts, caller);
  const workspace_id = caller.workspaceId;
  const hardware = await requireHardware(parts, request.gpu ?? undefined);
  const model = await getArtifact(parts.db, workspace_id, 'model', request.model);
  const { name, engine, scale_to_zero_window_seconds } = request;
  const model_file = chooseModelFile(requireEngine(parts, engine), presentModel(model), request.model_file);
  const spec: DeploymentSpec = { model_file, engine, scale_to_zero_window_seconds };
  const deployment = { ...hardware, id: newId('dep'), workspace_id, name, spec, input_id: model.id };
  return enqueue(parts, launcher, { ...deployment, kind: 'deployment', person_id: caller.personId }, (trx) =>
    lockArtifact(trx, model),
  );
}

/** Queues the deployment if its status is one of `from`. Until it next stops, it reaches only what the caller may. */
export async function wakeDeployment(
  parts: LaunchParts,
  caller: Caller,
  deployment: WorkloadRow,
  from: WorkloadStatus[],
): Promise<WorkloadRow> {
  const launcher = await admit(parts, caller);
  const waker = { waker_hosts: hostsOf(launcher), waker_session_id: launcher?.sessionId ?? null };
  const queued_at = parts.clock.now();
  const woken = await changeWorkload(parts, deployment, async ({ status }, trx) => {
    if (!from.includes(status)) return undefined;
    await requireQueueSpace(trx, deployment, parts.compute.settings.queued);
    return { status: 'queued', queued_at, ...waker, failure_code: null, failure_message: null };
  });
  void dispatch(parts);
  return woken;
}

/** The charge ends now. Whichever server holds the deployment sees its status, and ends its engine. */
export function stopDeployment(parts: WorkloadParts, deployment: WorkloadRow): Promise<WorkloadRow> {
  return changeWorkload(parts, deployment, ({ status }) =>
    status === 'stopped' ? undefined : { status: 'stopped', failure_code: null, failure_message: null },
  );
}

/** Stops the deployment, and removes it once its server has released it. */
export async function deleteDeployment(parts: WorkloadParts, { id }: WorkloadRow): Promise<void> {
  const { db, notifier } = parts;
  for await (const _ of notifier.watch(topicOf(id))) {
    const deployment = await findWorkload(db, { id });
    if (!deployment) return;
    if (deployment.status !== 'stopped') await stopDeployment(parts, deployment);
    else if (deployment.instance_id === null && (await remove(parts, id))) return;
  }
}

/** False if the deployment was woken meanwhile. */
function remove({ db }: Parts<'db'>, id: string): Promise<boolean> {
  return durably(db, async (trx) => {
    const locked = await trx
      .updateTable('workloads')
      .set({ status: 'stopped' })
      .where((row) => row.and({ id, status: 'stopped' }))
      .where('instance_id', 'is', null)
      .executeTakeFirst();
    if (locked.numUpdatedRows === 0n) return false;
    await trx.deleteFrom('workload_logs').where('workload_id', '=', id).execute();
    await trx.deleteFrom('workloads').where('id', '=', id).execute();
    return true;
  });
}
