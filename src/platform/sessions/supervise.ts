import { setTimeout as sleep } from 'node:timers/promises';
import { TollgateError } from '../../base/errors.ts';
import { formatBytes, type Limits } from '../../base/limits.ts';
import { retryDuringOutage } from '../../base/outage.ts';
import type { Parts } from '../../base/parts.ts';
import type { SandboxProcess, SandboxSpec } from '../../sandbox/driver.ts';
import type { LeaseRow } from './rows.ts';
import { leasesTopic } from './store.ts';

export type SuperviseParts = Parts<'db' | 'log' | 'notifier' | 'sandboxes'>;

/** At the cap, the results of the last tools are still on their way into the sandbox. They get this long. */
const CAP_GRACE_MS: Partial<Record<LeaseRow['kind'], number>> = {
  run: 250,
  exec: 2000,
  kept: 2000,
  workbench: 2000,
};

const QUICK_START_MS = 500;

/** Starts a command in a sandbox that is not its own. `signal` gives up a start that has to wait. */
export type Starter = (signal: AbortSignal) => Promise<SandboxProcess>;

interface Supervised<Result> {
  result: Result;
  timedOut: boolean;
  ranOutOfMemory: boolean;
  outOfDisk: TollgateError | undefined;
}

export function outOfMemoryMessage({ sandbox_memory_bytes }: Limits): string {
  return `A process was killed because the sandbox passed its memory limit of ${formatBytes(sandbox_memory_bytes)}. Use less, or have the operator raise limits.sandbox_memory_bytes.`;
}

/**
 * Starts a sandbox under a lease and hands it to `use`, which must read both of its outputs. The sandbox is
 * stopped when the lease says so, when time is up, and when `use` ends; it is gone when this returns.
 * With a `Starter`, all that holds for the command alone.
 * `use` must give up waiting for anything else, such as a slow client, once `stopped` aborts.
 */
export async function supervise<Result>(
  parts: SuperviseParts,
  lease: LeaseRow,
  spec: SandboxSpec | Starter,
  timeoutMs: number | undefined,
  use: (process: SandboxProcess, stopped: AbortSignal) => Promise<Result>,
): Promise<Supervised<Result>> {
  const process = await spawnUnlessStopped(parts, lease, spec);
  const stop = new AbortController();
  stop.signal.addEventListener('abort', process.stop);
  let timedOut = false;
  function timeOut(): void {
    timedOut = true;
    stop.abort();
  }
  const timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);
  // Without its lease nobody could stop the sandbox, so any read failure but an outage stops it.
  const watching = untilStopRequested(parts, lease, stop.signal)
    .catch((err) => stop.signal.aborted || parts.log.error({ err }, 'lost sight of a lease'))
    .then(() => stop.abort());

  let result: Result;
  try {
    result = await use(process, stop.signal);
  } finally {
    clearTimeout(timer);
    stop.abort();
    process.stdout.destroy();
    process.stderr.destroy();
    await Promise.all([watching, process.exited]);
  }
  return {
    result,
    timedOut,
    ranOutOfMemory: await process.ranOutOfMemory,
    outOfDisk: await process.outOfDisk,
  };
}

/** A pod can wait minutes for a node. A start that is quick, as bubblewrap's always is, costs no query. */
async function spawnUnlessStopped(
  parts: SuperviseParts,
  lease: LeaseRow,
  spec: SandboxSpec | Starter,
): Promise<SandboxProcess> {
  const starting = new AbortController();
  const { signal } = starting;
  const giveUp = (): void => starting.abort();
  const watch = setTimeout(
    () => untilStopRequested(parts, lease, signal).then(giveUp, giveUp),
    QUICK_START_MS,
  );
  try {
    return await (typeof spec === 'function' ? spec(signal) : parts.sandboxes.spawn({ ...spec, signal }));
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new TollgateError('sandbox_unavailable', 'The work was stopped before its sandbox had started.');
  } finally {
    clearTimeout(watch);
    giveUp();
  }
}

export async function untilStopRequested(
  parts: SuperviseParts,
  lease: LeaseRow,
  signal: AbortSignal,
): Promise<void> {
  const query = parts.db.selectFrom('leases').select('stop_reason').where('id', '=', lease.id);
  for await (const _ of parts.notifier.follow(leasesTopic(lease.session_id), signal)) {
    const held = await retryDuringOutage(() => query.executeTakeFirst(), signal);
    if (held?.stop_reason === 'tool_call_cap') await sleep(CAP_GRACE_MS[lease.kind], undefined, { signal });
    if (held?.stop_reason !== null) return;
  }
}
