import { setInterval as every } from 'node:timers/promises';
import { SECOND } from '../base/clock.ts';
import { HEARTBEAT_MS } from '../base/instance.ts';
import { engineUpkeep } from '../engine/upkeep.ts';
import { followUp } from '../platform/approvals/follow-up.ts';
import { automationChores } from '../platform/automation/chores.ts';
import { computeUpkeep } from '../platform/compute/upkeep.ts';
import type { Platform } from '../platform/platform.ts';
import { forgetRetiredValues } from '../platform/secrets/retired.ts';
import { upkeep } from '../platform/sessions/upkeep.ts';

type Chore = (platform: Platform, stopping: AbortSignal) => Promise<void>;

/** Each has a loop of its own, so that a slow or failing one holds up no other. */
const EVERY_SECOND: Chore[] = [
  upkeep,
  computeUpkeep,
  async (platform) => (platform.isLasting ? followUp(platform) : undefined),
  ({ engine }) => engineUpkeep(engine),
  ({ engine }) => engine.workbenches.upkeep(),
  ({ audit }) => audit.flush(),
  ({ audit }, stopping) => audit.prune(stopping),
  ({ db, clock }) => forgetRetiredValues(db, clock.now()),
  ...automationChores,
];

/** Does the background work until `stopping` aborts, and settles once the last of it has ended. */
export async function doChores(platform: Platform, stopping: AbortSignal): Promise<void> {
  await Promise.all([
    repeat(platform, ({ instance }) => instance.heartbeat(), HEARTBEAT_MS, stopping),
    ...EVERY_SECOND.map((chore) => repeat(platform, chore, SECOND, stopping)),
  ]);
}

async function repeat(
  platform: Platform,
  chore: Chore,
  intervalMs: number,
  signal: AbortSignal,
): Promise<void> {
  try {
    for await (const _ of every(intervalMs, undefined, { signal })) {
      await chore(platform, signal).catch((err) => platform.log.error({ err }, 'a background chore failed'));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
