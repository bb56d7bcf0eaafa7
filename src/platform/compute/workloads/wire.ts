import { z } from 'zod';
import { isoTime, SECOND } from '../../../base/clock.ts';
import { readJson } from '../../../base/json.ts';
import { toUsd } from '../../../base/money.ts';
import { timestamp } from '../../../base/wire.ts';
import type { Stopwatches } from '../../../base/work/instance.ts';
import { DEPLOYMENT_STATUSES, JOB_STATUSES } from '../../../webhooks/events.ts';
import { costInMicros } from '../hardware/catalog.ts';
import type { WorkloadRow } from '../rows.ts';

const sharedSchema = z.object({
  gpu: z.object({ gpu_type: z.string(), gpu_count: z.int() }),
  failure_code: z.string().nullable(),
  failure_message: z.string().nullable(),
  usd_per_hour: z.number(),
  billed_seconds: z.number(),
  cost_usd: z.number(),
  session_id: z.string().nullable().describe('The session that launched it'),
  created_at: timestamp,
  started_at: timestamp.nullable(),
  ended_at: timestamp.nullable(),
});

export const jobSchema = z
  .object({
    id: z.string(),
    object: z.literal('training_job'),
    status: z.enum(JOB_STATUSES),
    entrypoint: z.string(),
    dataset_id: z.string().nullable(),
    output_name: z.string(),
    model_id: z.string().nullable().describe('Set once it has completed, if it wrote any output'),
    timeout_minutes: z.number(),
    exit_code: z.int().nullable(),
    ...sharedSchema.shape,
  })
  .meta({ id: 'TrainingJob' });

export const deploymentSchema = z
  .object({
    id: z.string(),
    object: z.literal('deployment'),
    name: z.string(),
    status: z.enum(DEPLOYMENT_STATUSES),
    model: z.string().describe("The model's id"),
    model_file: z.string().nullable(),
    engine: z.string(),
    scale_to_zero_window_seconds: z.number().nullable(),
    ...sharedSchema.shape,
  })
  .meta({ id: 'Deployment' });

export type Job = z.infer<typeof jobSchema>;
export type Deployment = z.infer<typeof deploymentSchema>;

/** What the `spec` column holds. */
export type JobSpec = Pick<Job, 'entrypoint' | 'output_name' | 'timeout_minutes'>;
export type DeploymentSpec = Pick<Deployment, 'model_file' | 'engine' | 'scale_to_zero_window_seconds'>;

export function presentJob(row: WorkloadRow, stopwatches: Stopwatches): Job {
  return {
    id: row.id,
    object: 'training_job',
    status: row.status as Job['status'],
    ...(readJson(row.spec) as JobSpec),
    dataset_id: row.input_id,
    model_id: row.output_id,
    exit_code: row.exit_code,
    ...presentShared(row, stopwatches),
  };
}

export function presentDeployment(row: WorkloadRow, stopwatches: Stopwatches): Deployment {
  return {
    id: row.id,
    object: 'deployment',
    name: row.name as string,
    status: row.status as Deployment['status'],
    model: row.input_id as string,
    ...(readJson(row.spec) as DeploymentSpec),
    ...presentShared(row, stopwatches),
  };
}

/** `until` is `elapsed` of the clock of the instance that holds it. */
export function usedMsOf({ used_ms, metered_at }: WorkloadRow, until: number): number {
  return used_ms + (metered_at === null ? 0 : Math.max(0, until - metered_at));
}

function presentShared(row: WorkloadRow, stopwatches: Stopwatches): z.infer<typeof sharedSchema> {
  const usedMs = usedMsOf(row, stopwatches.elapsedOn(row.instance_id));
  return {
    gpu: { gpu_type: row.gpu_type, gpu_count: row.gpu_count },
    failure_code: row.failure_code,
    failure_message: row.failure_message,
    usd_per_hour: toUsd(row.micros_per_hour),
    billed_seconds: usedMs / SECOND,
    cost_usd: toUsd(costInMicros(row, usedMs)),
    session_id: row.session_id,
    created_at: isoTime(row.created_at),
    started_at: isoTime(row.started_at),
    ended_at: isoTime(row.ended_at),
  };
}
