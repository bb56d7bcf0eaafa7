import { setInterval as every } from 'node:timers/promises';
import { SECOND } from '../clock.ts';
import type { Services } from '../services.ts';

/** Something that must happen though nobody asks. Every server does it, so several may at once. */
export interface Chore<Parts> {
  /**
   * Labels its failures in `chore_failures_total`, which operators alert on. Each name has a loop of its own, so that
   * a slow or failing one holds up no other. Chores of one name run in turn.
   */
  name: string;
  /** One that takes up new work ends at `draining`, and leaves that work to other servers. */
  until: 'draining' | 'stopping';
  /** Not on a server that a command started for itself, which would cut a run short and may have other settings. */
  onlyIfLongRunning?: boolean;
  /** One more round: before the server serves, or after its last request. */
  alsoAt?: 'start' | 'exit';
  /** A second if omitted. */
  everyMs?: number;
  run(parts: Parts, until: AbortSignal): Promise<void>;
}

/** What the chores that delete records past their `[retention]` have in common. */
export const PRUNING = { name: 'history_retention', until: 'draining', onlyIfLongRunning: true } as const;

/** Settles once `until` has aborted and the last round has ended. */
export async function repeatChores<Parts extends Pick<Services, 'log' | 'metrics'>>(
  parts: Parts,
  chores: Chore<Parts>[],
  until: AbortSignal,
): Promise<void> {
  async function repeat([name, round]: [string, Chore<Parts>[]]): Promise<void> {
    const failures = parts.metrics.choreFailures.labels(name);
    // Prometheus sees no rise in a series that begins at 1.
    failures.inc(0);
    for await (const _ of every(round[0]?.everyMs ?? SECOND, undefined, { signal: until })) {
      try {
        for (const { run } of round) await run(parts, until);
      } catch (err) {
        failures.inc();
        parts.log.error({ err, chore: name }, 'a background chore failed');
      }
    }
  }

  const loops = Array.from(
    Map.groupBy(chores, ({ name }) => name),
    repeat,
  );
  await Promise.all(
    loops.map((loop) =>
      loop.catch((error) => {
        if (!until.aborted) throw error;
      }),
    ),
  );
}
