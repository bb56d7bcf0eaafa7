import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../base/clock.ts';
import { reserveSpace } from '../base/disk.ts';
import type { Parts } from '../base/parts.ts';

/** Keeps room set aside on the data folder's disk, and takes it again once it has been used. */
export async function keepRoom(
  { dataDir, log }: Parts<'dataDir' | 'log'>,
  stopping: AbortSignal,
): Promise<void> {
  if (process.platform !== 'linux') return;
  let hasWarned = false;
  while (!stopping.aborted) {
    const hasFailed = await reserveSpace(dataDir).then(
      () => false,
      (err) => {
        if (!hasWarned) log.warn({ err }, 'could not set room aside for when the disk is full');
        hasWarned = true;
        return true;
      },
    );
    await sleep(hasFailed ? MINUTE : SECOND, undefined, { signal: stopping }).catch(() => {});
  }
}
