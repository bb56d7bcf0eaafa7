import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { SECOND } from '../base/clock.ts';
import type { AllParts } from '../base/parts.ts';
import { isAnyBusy } from '../base/work/held-work.ts';
import { HELD_WORK } from './chores.ts';
import type { Listener } from './listener.ts';
import { withTimeLimit } from './time-limit.ts';

const POLL_MS = 50;

const seconds = z.number().min(0).max(86_400);

/** The `[shutdown]` table of tollgate.toml. */
export const shutdownSchema = z
  .strictObject({
    unready_seconds: seconds
      .default(0)
      .describe('How long it first serves on with /readyz at 503, for a load balancer to notice'),
    drain_seconds: seconds.default(20).describe('How long runs, jobs and requests then have to finish'),
  })
  .describe('What the server does on SIGTERM');

/** Waits for this server's work to end by itself, until its time is up or `skipWait` aborts. */
export async function drain(
  parts: AllParts,
  listener: Listener,
  claimedWork: Promise<void>,
  { unready_seconds, drain_seconds }: z.output<typeof shutdownSchema>,
  skipWait: AbortSignal,
): Promise<void> {
  async function waitWhile(isBusy: () => boolean | Promise<boolean>, deadline: number): Promise<void> {
    while (!skipWait.aborted && performance.now() < deadline && (await isBusy())) await sleep(POLL_MS);
  }

  let holdsClaims = true;
  void claimedWork.then(() => {
    holdsClaims = false;
  });
  const askIfBusy = withTimeLimit(SECOND, () => isAnyBusy(parts, HELD_WORK));
  // A database that is away for a moment is no reason to interrupt a run.
  const hasSandboxAtWork = (): Promise<boolean> => askIfBusy().catch(() => true);

  parts.stop.drain();
  parts.log.info({ unready_seconds, drain_seconds }, 'draining');
  listener.endKeepAlive();
  await waitWhile(() => true, performance.now() + unready_seconds * SECOND);
  const deadline = performance.now() + drain_seconds * SECOND;
  // Sandboxes reach this server through its port, so that stays open for as long as they work.
  await waitWhile(hasSandboxAtWork, deadline);
  listener.stopAccepting();
  await waitWhile(
    () => holdsClaims || listener.isAnswering() || parts.metrics.toolCallsInFlight > 0,
    deadline,
  );
}
