import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../base/clock.ts';
import { Unavailable } from '../errors.ts';
import type { RunnerLink } from './link.ts';
import type { Address } from './runner/protocol.ts';

/** A cluster may apply a policy some time after the pod has started. */
const TIME_TO_APPLY_MS = 10 * SECOND;
const RETRY_MS = 100;

const FIX =
  "Apply Tollgate's NetworkPolicy in this namespace, use a network plugin that enforces it, and let no rule of that plugin's own allow sandboxes more.";

/** Returns once the pod reaches none of the addresses, each named by its key, and the server cannot reach the pod. */
export async function proveIsolation(
  link: RunnerLink,
  forbidden: Record<string, Address>,
  signal: AbortSignal,
  patienceMs = TIME_TO_APPLY_MS,
): Promise<void> {
  const deadline = performance.now() + patienceMs;
  for (; ; await sleep(RETRY_MS)) {
    const { reached, isOpen } = await link.probe(Object.values(forbidden), signal);
    const leaks = Object.entries(forbidden)
      .filter(([, { host, port }]) => reached.some((each) => each.host === host && each.port === port))
      .map(([name]) => `reach ${name}`)
      .concat(isOpen ? 'be reached from another pod' : []);
    if (leaks.length === 0) return;
    if (performance.now() < deadline) continue;
    throw new Unavailable(`The cluster does not isolate pods: a new one could ${leaks.join(', and ')}.`, FIX);
  }
}
