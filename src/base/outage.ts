import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from './clock.ts';
import { codeOf, type ErrorCode } from './errors.ts';

// Running work waits out a database outage. If only this replica is cut off, another replica ends that work.

const RETRY_MS = 500;
const LONGEST_WAIT_MS = 10 * MINUTE;

/** For the `catch` of a check that will be made again. Rethrows any error but an outage. */
export function ignoreOutage(error: unknown): undefined {
  if (codeOf(error) !== 'database_unavailable') throw error;
}

/** Retries until the database is back, or `givenUp` aborts. An attempt that failed may still have committed. */
export async function retryDuringOutage<Result>(
  work: () => Promise<Result>,
  givenUp: AbortSignal,
  alsoThrough?: ErrorCode,
): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (givenUp.aborted) throw error;
      if (!alsoThrough || codeOf(error) !== alsoThrough) ignoreOutage(error);
      await sleep(RETRY_MS);
    }
  }
}

/** For data that cannot be fetched again, so it also waits out a full disk. `write` must be safe to repeat. */
export function retryWrite<Result>(write: () => Promise<Result>): Promise<Result> {
  return retryDuringOutage(write, AbortSignal.timeout(LONGEST_WAIT_MS), 'disk_full');
}
