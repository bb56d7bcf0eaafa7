import type { ComputeSettings } from './settings.ts';

export interface Compute {
  settings: ComputeSettings;
}

export function createCompute(settings: ComputeSettings): Compute {
  return { settings };
}
