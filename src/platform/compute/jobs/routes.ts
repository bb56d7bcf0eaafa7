import { z } from 'zod';
import { invalidField, TollgateError } from '../../../base/errors.ts';
import { newId } from '../../../base/ids.ts';
import { displayName } from '../../../base/wire.ts';
import { refuseKnownValues } from '../../../credentials/known-values/refuse.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { route } from '../../../tenancy/route.ts';
import { ADMINS_AND_AGENTS } from '../access.ts';
import { getArtifact, lockArtifact } from '../artifacts/store.ts';
import { hardwareSchema, requireHardware } from '../hardware/catalog.ts';
import type { WorkloadRow } from '../rows.ts';
import { admit, enqueue, type LaunchParts } from '../workloads/launch.ts';
import { readRoutes } from '../workloads/routes.ts';
import { changeWorkload, getWorkload, isAtRest, type WorkloadParts } from '../workloads/store.ts';
import { type JobSpec, jobSchema, presentJob } from '../workloads/wire.ts';
import { scriptSchema } from './script.ts';

/** Every list repeats a job's entrypoint, which can be a whole program. */
const SHOWN_ENTRYPOINT_CHARS = 500;

const newJobSchema = z.strictObject({
  script: scriptSchema,
  dataset_id: z.string().nullish().describe("A dataset's id or name"),
  gpu: hardwareSchema.nullish(),
  output_name: displayName.nullish().describe("A name for the model. Default: the job's id"),
  timeout_minutes: z.number().positive().optional().describe("Default and most: the operator's limit"),
});

export function jobRoutes(parts: LaunchParts) {
  const { db, instance } = parts;
  const kind = 'training_job';
  return [
    route({
      method: 'POST',
      path: '/v1/training_jobs',
      name: 'createTrainingJob',
      idempotency: 'for a day',
      summary: 'Queue a script to run in a sandbox of its own, and keep what it writes as a model',
      keys: ADMINS_AND_AGENTS,
      body: newJobSchema,
      hasVariables: true,
      status: 201,
      reply: jobSchema,
      handle: async ({ caller, body }) => presentJob(await createJob(parts, caller, body), instance),
    }),
    ...readRoutes(parts, kind, 'TrainingJob', jobSchema, presentJob, ADMINS_AND_AGENTS),
    route({
      method: 'POST',
      path: '/v1/training_jobs/{id}/cancel',
      name: 'cancelTrainingJob',
      summary: 'Cancel a training job, and discard its output',
      keys: ADMINS_AND_AGENTS,
      reply: jobSchema,
      async handle({ caller, params }) {
        const job = await getWorkload(db, caller.workspaceId, kind, params.id);
        return presentJob(await cancelJob(parts, job), instance);
      },
    }),
  ];
}

async function createJob(
  parts: LaunchParts,
  caller: Caller,
  { script, dataset_id, gpu, output_name, timeout_minutes }: z.output<typeof newJobSchema>,
): Promise<WorkloadRow> {
  const launcher = await admit(parts, caller);
  const { job_minutes } = parts.compute.settings;
  if ((timeout_minutes ?? 0) > job_minutes) {
    throw invalidField(
      'timeout_minutes',
      `must be at most ${job_minutes}, unless the operator raises compute.job_minutes.`,
    );
  }
  const workspace_id = caller.workspaceId;
  await refuseKnownValues(parts, workspace_id, { script }, 'Take it out: a job is given no credential.');
  const hardware = await requireHardware(parts, gpu ?? undefined);
  const dataset =
    typeof dataset_id === 'string'
      ? await getArtifact(parts.db, workspace_id, 'dataset', dataset_id)
      : undefined;
  const id = newId('job');
  const spec: JobSpec = {
    entrypoint: shortened(script.entrypoint),
    output_name: output_name ?? id,
    timeout_minutes: timeout_minutes ?? job_minutes,
  };
  const job = { ...hardware, id, workspace_id, name: null, spec, input_id: dataset?.id ?? null };
  return enqueue(
    parts,
    launcher,
    { ...job, kind: 'training_job', person_id: caller.personId },
    async (trx) => {
      if (dataset) await lockArtifact(trx, dataset);
      await trx
        .insertInto('job_scripts')
        .values({ job_id: id, script: JSON.stringify(script) })
        .execute();
    },
  );
}

/** The charge ends now. Whichever server holds the job sees its status, and kills it. */
function cancelJob(parts: WorkloadParts, job: WorkloadRow): Promise<WorkloadRow> {
  return changeWorkload(parts, job, ({ status }) => {
    if (status === 'cancelled') return undefined;
    if (isAtRest({ status })) {
      throw new TollgateError(
        'wrong_status',
        `The job has already ${status}, so there is nothing to cancel.`,
      );
    }
    return { status: 'cancelled' };
  });
}

function shortened(text: string): string {
  return text.length > SHOWN_ENTRYPOINT_CHARS
    ? `${text.slice(0, SHOWN_ENTRYPOINT_CHARS).toWellFormed()}...`
    : text;
}
