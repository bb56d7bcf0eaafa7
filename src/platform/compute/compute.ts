import type { LiveEngine } from './deployments/live-engine.ts';
import type { Gpu } from './hardware/catalog.ts';
import type { WorkloadRow } from './rows.ts';
import type { ComputeSettings } from './settings.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    compute: Compute;
  }
}

/** What this process knows about compute that the database does not. */
export interface Compute {
  settings: ComputeSettings;
  /** Looked up on first use. */
  gpus?: Promise<Gpu[]>;
  /** The jobs and deployments that this process runs, by id. */
  held: Map<string, { kind: WorkloadRow['kind']; released?: Promise<void> }>;
  /** The engines here that take calls, by deployment id. */
  engines: Map<string, LiveEngine>;
  /** The latest pass over the queue. Passes take turns. */
  dispatching: Promise<void>;
  logsPrunedAt: number;
}

export function createCompute(settings: ComputeSettings): Compute {
  return {
    settings,
    held: new Map(),
    engines: new Map(),
    dispatching: Promise.resolve(),
    logsPrunedAt: Number.NEGATIVE_INFINITY,
  };
}
