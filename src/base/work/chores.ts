import { setInterval as every } from 'node:timers/promises';
import { SECOND } from '../clock.ts';
import type { Parts } from '../parts.ts';

/** Recurring background work. Every server does it, so several servers may run one chore at once. */
export interface Chore<Used> {
  /**
   * Labels the chore's failures in `chore_failures_total`, which operators alert on. Each name has a loop of its own,
   * so that a slow or failing chore holds up no other. Chores with the same name run in turn.
   */
  name: string;
  /** A chore that takes up new work ends at `draining`, and leaves that work to other servers. */
  until: 'draining' | 'stopping';
  /** Skips a server that a command started for itself, which would cut a run short and may have other settings. */
  onlyIfLongRunning?: boolean;
  /** One more round: before the server serves, or after its last request. */
  alsoAt?: 'start' | 'exit';
  /** A second if omitted. */
  everyMs?: number;
  run(parts: Used, until: AbortSignal): Promise<void>;
}

/** What the chores that delete records past their `[retention]` have in common. */
export const PRUNING = { name: 'history_retention', until: 'draining', onlyIfLongRunning: true } as const;

type ChoreRunnerParts = Parts<'isLongRunningServer' | 'log' | 'metrics' | 'stop'>;

/** The extra round of each chore that has one at this moment. */
export function roundsAt<Used extends ChoreRunnerParts>(
  moment: 'start' | 'exit',
  parts: Used,
  chores: Chore<Used>[],
): (() => Promise<void>)[] {
  return chores
    .filter((chore) => chore.alsoAt === moment && runsOn(parts, chore))
    .map((chore) => () => chore.run(parts, parts.stop[chore.until]));
}

/** Repeats the chores that have this `until`, and settles once their last rounds have ended. */
export async function repeatUntil<Used extends ChoreRunnerParts>(
  until: Chore<Used>['until'],
  parts: Used,
  chores: Chore<Used>[],
): Promise<void> {
  const signal = parts.stop[until];

  async function repeat([name, round]: [string, Chore<Used>[]]): Promise<void> {
    const failures = parts.metrics.choreFailures.labels(name);
    // Prometheus sees no rise in a series that begins at 1.
    failures.inc(0);
    for await (const _ of every(round[0]?.everyMs ?? SECOND, undefined, { signal })) {
      try {
        for (const chore of round) if (runsOn(parts, chore)) await chore.run(parts, signal);
      } catch (err) {
        failures.inc();
        parts.log.error({ err, chore: name }, 'a background chore failed');
      }
    }
  }

  const byName = Map.groupBy(
    chores.filter((chore) => chore.until === until),
    ({ name }) => name,
  );
  await Promise.all(
    Array.from(byName, (named) =>
      repeat(named).catch((error) => {
        if (!signal.aborted) throw error;
      }),
    ),
  );
}

function runsOn<Used extends ChoreRunnerParts>(
  { isLongRunningServer }: Used,
  { onlyIfLongRunning }: Chore<Used>,
): boolean {
  return isLongRunningServer || !onlyIfLongRunning;
}
