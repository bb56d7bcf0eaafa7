import { setInterval as every } from 'node:timers/promises';
import { SECOND } from '../base/clock.ts';
import { HEARTBEAT_MS } from '../base/work/instance.ts';
import { engineUpkeep } from '../engine/upkeep.ts';
import { followUp } from '../platform/approvals/follow-up.ts';
import { computeUpkeep } from '../platform/compute/upkeep.ts';
import type { Platform } from '../platform/platform.ts';
import { pruneHistory } from '../platform/retention/history.ts';
import { pruneTranscripts } from '../platform/retention/transcripts.ts';
import { forgetRetiredValues } from '../platform/secrets/retired.ts';
import { upkeep } from '../platform/sessions/upkeep.ts';
import { automationChores, ifLongRunningServer } from '../platform/triggers/chores.ts';
import { keepRoom } from './room.ts';

type Chore = (platform: Platform, until: AbortSignal) => Promise<void>;

/** Each has a loop of its own, so that a slow or failing one holds up no other. The names label their failures. */
const UNTIL_STOPPED: Record<string, Chore> = {
  sessions: upkeep,
  compute: computeUpkeep,
  engine: engineUpkeep,
  workbenches: ({ workbenches }) => workbenches.upkeep(),
  audit: ({ audit }) => audit.flush(),
  retired_secrets: ({ db, clock }) => forgetRetiredValues(db, clock.now()),
};

/** These take up new work, which a draining server leaves to the others. */
const UNTIL_DRAINING: Record<string, Chore> = {
  approvals: ifLongRunningServer((platform) => followUp(platform)),
  history_retention: ifLongRunningServer(pruneHistory),
  transcript_retention: ifLongRunningServer(pruneTranscripts),
  ...automationChores,
};

/** Settles once `stopping` has aborted and the last round has ended. */
export async function doChores(platform: Platform, stopping: AbortSignal): Promise<void> {
  await Promise.all([
    repeat(platform, 'heartbeat', ({ instance }) => instance.heartbeat(), HEARTBEAT_MS, stopping),
    everySecond(platform, UNTIL_STOPPED, stopping),
    keepRoom(platform, stopping),
  ]);
}

/** Settles once the server is draining and what it had claimed, such as a delivery or a poll, has ended. */
export function claimWork(platform: Platform): Promise<void> {
  return everySecond(platform, UNTIL_DRAINING, platform.draining);
}

async function everySecond(
  platform: Platform,
  chores: Record<string, Chore>,
  until: AbortSignal,
): Promise<void> {
  await Promise.all(
    Object.entries(chores).map(([name, chore]) => repeat(platform, name, chore, SECOND, until)),
  );
}

async function repeat(
  platform: Platform,
  name: string,
  chore: Chore,
  intervalMs: number,
  signal: AbortSignal,
): Promise<void> {
  const failures = platform.metrics.choreFailures.labels(name);
  // Prometheus sees no rise in a series that begins at 1.
  failures.inc(0);
  try {
    for await (const _ of every(intervalMs, undefined, { signal })) {
      await chore(platform, signal).catch((err) => {
        failures.inc();
        platform.log.error({ err, chore: name }, 'a background chore failed');
      });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
