import { totalmem } from 'node:os';
import { join } from 'node:path';
import { formatBytes } from '../../../base/limits.ts';
import type { Parts } from '../../../base/parts.ts';
import {
  HOME_DIR,
  PROGRAMS_DIR,
  type SandboxLimits,
  type SandboxProcess,
  type SandboxSpec,
} from '../../../sandbox/driver.ts';
import { runtimeFiles, sandboxVariables, type Variables } from '../../environments/runtimes.ts';
import { type AllowList, gateFor } from './gate.ts';
import type { WorkloadLease } from './lease.ts';
import { failure, type Update } from './store.ts';

export type WorkloadSandboxParts = Parts<'audit' | 'compute' | 'limits' | 'proxy' | 'sandboxes'>;

/** With both outputs in one pipe, the log has them in the order they were written. */
const ONE_OUTPUT = ['/bin/sh', '-c', 'exec "$@" 2>&1', 'sandbox'];

type Program = Pick<SandboxSpec, 'command' | 'volumes' | 'readOnlyVolumes'> & {
  env: Variables;
  /** The `bin` of each is on the PATH. */
  hostFolders: string[];
  allow: AllowList;
};

export interface WorkloadSandbox extends Pick<SandboxProcess, 'dial' | 'wasEvicted'>, AsyncDisposable {
  /** The exit code, once all of the output is in the log. */
  finished: Promise<number>;
  /** Aborts when the program has finished, or the workload was stopped. */
  over: AbortSignal;
  /** The failure to record, if the program passed its limit on disk. Its exit code then means nothing. */
  diskFailure(): Promise<Update | undefined>;
  /** The failure to record, if the kernel killed a process because the sandbox ran out of memory. */
  memoryFailure(): Promise<Update | undefined>;
}

/** Weights pass through the machine's memory on their way to a GPU, and each GPU has a worker with a thread for every core. */
const PER_GPU = { memoryBytes: 64 * 2 ** 30, processes: 4096 };
const MAX_MEMORY_SHARE = 3 / 4;

/** Starts a workload's program in its home folder. Disposing of it stops it, and waits until it is gone. */
export async function startSandbox(
  parts: WorkloadSandboxParts,
  { workload, gpus, log, stopped }: WorkloadLease,
  { command, env, allow, ...mounts }: Program,
): Promise<WorkloadSandbox> {
  stopped.throwIfAborted();
  const { sandboxes, proxy, compute, audit } = parts;
  const limits = workloadLimits(parts, gpus.length);
  const path = [...mounts.hostFolders.map((folder) => join(folder, 'bin')), PROGRAMS_DIR];
  const process = await sandboxes.spawn({
    ...mounts,
    command: [...ONE_OUTPUT, ...command],
    workload: workload.kind === 'deployment' ? 'deployment' : 'job',
    signal: stopped,
    cwd: HOME_DIR,
    env: sandboxVariables({
      PATH: `${path.join(':')}:/usr/local/bin:/usr/bin:/bin`,
      USER: 'agent',
      LANG: 'C.UTF-8',
      PYTHONUNBUFFERED: '1',
      ...env,
    }),
    gpus: gpus.map(({ device }) => device),
    limits,
    disk: {
      volumes: Object.values(mounts.volumes),
      limitBytes: compute.settings.disk_bytes,
      setting: 'compute.disk_bytes',
      files: 'Its files',
      remedy: 'Write less',
    },
    etcFiles: runtimeFiles(proxy.caCertificate),
    namedHosts: allow.hosts,
    onEgress: proxy.connectionHandlerFor(gateFor(workload, allow, log, audit)),
  });
  process.stdin.end();

  const ended = new AbortController();
  const finished = Promise.all([process.exited, log.copy(process.stdout), log.copy(process.stderr)]).then(
    ([exitCode]) => exitCode,
  );
  const gone = Promise.allSettled([finished]).then(() => ended.abort());
  return {
    dial: process.dial,
    finished,
    wasEvicted: process.wasEvicted,
    over: AbortSignal.any([stopped, ended.signal]),
    async diskFailure() {
      const error = await process.outOfDisk;
      return error && failure(error.code, error.message);
    },
    async memoryFailure() {
      if (!(await process.ranOutOfMemory)) return undefined;
      return failure(
        'out_of_memory',
        `It passed its memory limit of ${formatBytes(limits.memoryBytes)}. Use less, or have the operator raise compute.memory_bytes.`,
      );
    },
    async [Symbol.asyncDispose]() {
      process.stop();
      await gone;
    },
  };
}

/** The operator's limits for jobs and deployments or, where there are none, ones that suit the hardware. */
export function workloadLimits(parts: WorkloadSandboxParts, gpuCount: number): SandboxLimits {
  const { compute, limits, sandboxes } = parts;
  const available = sandboxes.cluster ? Infinity : Math.floor(totalmem() * MAX_MEMORY_SHARE);
  const {
    memory_bytes = Math.max(limits.sandbox_memory_bytes, Math.min(gpuCount * PER_GPU.memoryBytes, available)),
    processes = Math.max(limits.sandbox_processes, gpuCount * PER_GPU.processes),
  } = compute.settings;
  return { memoryBytes: memory_bytes, processes };
}
