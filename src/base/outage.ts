import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from './clock.ts';
import { codeOf, type ErrorCode } from './errors.ts';

// Work that is under way outlasts an outage of the database. If this replica alone is cut off, another ends that work.

const RETRY_MS = 500;
const LONGEST_WAIT_MS = 10 * MINUTE;

/** For the `catch` of a check that will be made again. */
export function ignoreOutage(error: unknown): undefined {
  if (codeOf(error) !== 'database_unavailable') throw error;
}

/** Tries until the database is back, or `givenUp` aborts. A try that failed may yet have been committed. */
export async function throughOutage<Result>(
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

/** For a write of what cannot be had again, which also waits for room on the disk. It must be safe to repeat. */
export function persistently<Result>(write: () => Promise<Result>): Promise<Result> {
  return throughOutage(write, AbortSignal.timeout(LONGEST_WAIT_MS), 'disk_full');
}
