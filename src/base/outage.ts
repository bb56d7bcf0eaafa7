import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from './errors.ts';

// Work that is under way outlasts an outage of the database. If this replica alone is cut off, another ends that work.

const RETRY_MS = 500;

/** For the `catch` of a check that will be made again. */
export function ignoreOutage(error: unknown): undefined {
  if (codeOf(error) !== 'database_unavailable') throw error;
}

/** Tries until the database is back, or `givenUp` aborts. A try that failed may yet have been committed. */
export async function throughOutage<Result>(
  work: () => Promise<Result>,
  givenUp: AbortSignal,
): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (givenUp.aborted) throw error;
      ignoreOutage(error);
      await sleep(RETRY_MS);
    }
  }
}
