import type { Json, OwnedRow } from '../../base/database/row.ts';
import type { DEPLOYMENT_STATUSES, JOB_STATUSES } from '../../webhooks/events.ts';

/** A dataset or a model. Its files are in the volume of the same id. */
export interface ArtifactRow extends OwnedRow {
  kind: 'dataset' | 'model';
  name: string;
  size_bytes: number;
  details: Json;
}

export type WorkloadStatus = (typeof JOB_STATUSES | typeof DEPLOYMENT_STATUSES)[number];

/** A training job or a deployment. */
export interface WorkloadRow extends OwnedRow {
  kind: 'training_job' | 'deployment';
  /** Null for a job. */
  name: string | null;
  status: WorkloadStatus;
  spec: Json;
  /** A job's dataset, or a deployment's model. */
  input_id: string | null;
  /** The model that a job made. */
  output_id: string | null;
  exit_code: number | null;
  failure_code: string | null;
  failure_message: string | null;
  gpu_type: string;
  gpu_count: number;
  /** For all of its hardware, fixed when it was made. */
  micros_per_hour: number;
  used_ms: number;
  /** While it is charged for: the time up to which `used_ms` counts, as `elapsed` of its instance's clock. */
  metered_at: number | null;
  /** Who launched it, or had started the work of the session that did. */
  person_id: string | null;
  session_id: string | null;
  /** The hosts that the session which made it may reach, and those of the session which last woke it. */
  maker_hosts: Json | null;
  waker_hosts: Json | null;
  waker_session_id: string | null;
  /** The server that runs it. This is cleared a moment after the status changes, once the sandbox is gone. */
  instance_id: string | null;
  queued_at: number;
  started_at: number | null;
  ended_at: number | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    artifacts: ArtifactRow;
    workloads: WorkloadRow;
    /** Kept only until its job starts: it can be large, and its variables may be private. */
    job_scripts: { job_id: string; script: Json };
    /** `position` counts the log's characters up to the end of this piece. */
    workload_logs: { workload_id: string; position: number; text: string };
    gpu_claims: { uuid: string; workload_id: string };
    /** Volumes that no artifact owns. Each is deleted once no living server holds it. */
    loose_volumes: { id: string; instance_id: string | null };
  }
}
