import { route } from '../../../tenancy/route.ts';
import { ADMINS_AND_AGENTS } from '../access.ts';
import { logRoute } from '../workloads/log-route.ts';
import { readRoutes } from '../workloads/routes.ts';
import { getWorkload } from '../workloads/store.ts';
import { jobSchema, presentJob } from '../workloads/wire.ts';
import { cancelJob, createJob, type JobParts, newJobSchema } from './jobs.ts';

export function jobRoutes(parts: JobParts) {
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
    ...readRoutes(parts, kind, 'TrainingJob', jobSchema, presentJob),
    logRoute(parts, kind, 'getTrainingJobLogs', ADMINS_AND_AGENTS),
    route({
      method: 'POST',
      path: '/v1/training_jobs/{id}/cancel',
      name: 'cancelTrainingJob',
      summary: 'Cancel a training job, and discard its output',
      keys: ADMINS_AND_AGENTS,
      reply: jobSchema,
      async handle({ caller, params }) {
        const job = await getWorkload(db, { workspace_id: caller.workspaceId, kind }, params.id);
        return presentJob(await cancelJob(parts, job), instance);
      },
    }),
  ];
}
