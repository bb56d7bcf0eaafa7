import { pollTriggers } from '../../engine/triggers/poll.ts';
import { deliver } from '../../webhooks/deliver.ts';
import type { Platform } from '../platform.ts';
import { queueEvents, queueTicks } from './queue.ts';
import { resumeReconnected } from './reconnect.ts';
import { startRuns } from './start-runs.ts';
import { endRestingSessions } from './tidy.ts';

type Chore = (platform: Platform, stopping: AbortSignal) => Promise<void>;

/** A server that a command started for a moment would kill a run when it exits, and may have other settings than the one that serves. */
export function ifLongRunningServer(chore: Chore): Chore {
  return async (platform, stopping) => (platform.isLongRunningServer ? chore(platform, stopping) : undefined);
}

export const automationChores: Record<string, Chore> = {
  deliveries: deliver,
  trigger_polls: pollTriggers,
  trigger_accounts: resumeReconnected,
  trigger_events: queueEvents,
  trigger_ticks: ifLongRunningServer(queueTicks),
  trigger_runs: ifLongRunningServer(startRuns),
  trigger_sessions: endRestingSessions,
};
