import { setImmediate as letOthersRun } from 'node:timers/promises';
import { type Clock, DAY } from '../clock.ts';

/** Bounds how long one write keeps the database, and with SQLite this process, from other work. */
export const BATCH_ROWS = 500;

export function daysAgo(clock: Clock, days: number): number {
  return clock.now() - Math.round(days * DAY);
}

/** Repeats a write of at most `BATCH_ROWS` rows until it finds fewer, or `until` aborts. */
export async function inBatches(
  write: { executeTakeFirstOrThrow(): Promise<{ numDeletedRows: bigint } | { numUpdatedRows: bigint }> },
  until: AbortSignal,
): Promise<void> {
  while (!until.aborted) {
    const done = await write.executeTakeFirstOrThrow();
    await letOthersRun();
    if (('numDeletedRows' in done ? done.numDeletedRows : done.numUpdatedRows) < BATCH_ROWS) return;
  }
}
