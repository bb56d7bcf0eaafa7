import { deliver } from '../../base/outbox/deliver.ts';
import { pollTriggers } from '../../engine/triggers/poll.ts';
import type { Platform } from '../platform.ts';
import { queueEvents, queueTicks } from './queue.ts';
import { startRuns } from './start-runs.ts';
import { endRestingSessions, forgetOldHistory } from './tidy.ts';

type Chore = (platform: Platform, stopping: AbortSignal) => Promise<void>;

/** A server that a command started for a moment would kill the run when it exits. */
function ifLasting(chore: Chore): Chore {
  return async (platform, stopping) => (platform.isLasting ? chore(platform, stopping) : undefined);
}

export const automationChores: Chore[] = [
  deliver,
  ({ engine, instance }, stopping) => pollTriggers(engine, instance, stopping),
  queueEvents,
  ifLasting(queueTicks),
  ifLasting(startRuns),
  endRestingSessions,
  forgetOldHistory,
];
