import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

/** Joining a long text, growing a long list and collecting garbage cannot be divided, and take longer than this. */
const STALL_MS = 40;
/** Enough for an ordinary call to be answered. */
const REST_MS = 20;

let resting: Promise<void> | undefined;
let isTiming = false;

/**
 * Call it between two pieces of large work. After a stall, all such work rests for a moment, so that a call which
 * waited through one stall can end before the next stall.
 */
export async function letOthersRun(): Promise<void> {
  await nextTurn();
  if (resting) await resting;
  if (!isTiming) timeThisTurn();
}

function timeThisTurn(): void {
  const startedAt = performance.now();
  isTiming = true;
  setImmediate(() => {
    isTiming = false;
    if (performance.now() - startedAt < STALL_MS) return;
    resting = sleep(REST_MS).then(() => {
      resting = undefined;
    });
  });
}
