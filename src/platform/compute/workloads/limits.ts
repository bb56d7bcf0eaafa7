import { totalmem } from 'node:os';
import type { Parts } from '../../../base/parts.ts';
import type { SandboxLimits } from '../../../sandbox/driver.ts';

/** Weights pass through the machine's memory on their way to a GPU, and each GPU has a worker with a thread for every core. */
const FOR_EACH_GPU = { memoryBytes: 64 * 2 ** 30, processes: 4096 };
const MOST_OF_THE_MACHINE = 3 / 4;

/** The operator's limits for jobs and deployments or, where there are none, ones that suit the hardware. */
export function workloadLimits(
  { compute, limits, sandboxes }: Parts<'compute' | 'limits' | 'sandboxes'>,
  gpuCount: number,
): SandboxLimits {
  const available = sandboxes.cluster ? Infinity : Math.floor(totalmem() * MOST_OF_THE_MACHINE);
  const {
    memory_bytes = Math.max(
      limits.sandbox_memory_bytes,
      Math.min(gpuCount * FOR_EACH_GPU.memoryBytes, available),
    ),
    processes = Math.max(limits.sandbox_processes, gpuCount * FOR_EACH_GPU.processes),
  } = compute.settings;
  return { memoryBytes: memory_bytes, processes };
}
