import { cancelled, EXIT } from './exit.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm passes a terminal's Ctrl-C on to a child that has had it already. That is not a second one. */
const ECHO_MS = 500;

/**
 * Runs `work` with a signal that Ctrl-C aborts, so that it can wind down. A second Ctrl-C exits at once.
 * Given `gently`, a first SIGTERM aborts only that.
 */
export async function interruptibly<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  gently?: AbortController,
): Promise<Result> {
  const interrupted = new AbortController();
  let heardAt = Number.NEGATIVE_INFINITY;
  function onSignal(name: NodeJS.Signals): void {
    if (performance.now() - heardAt <= ECHO_MS) return;
    heardAt = performance.now();
    if (interrupted.signal.aborted) process.exit(EXIT.cancelled);
    if (name === 'SIGTERM' && gently && !gently.signal.aborted) gently.abort();
    else interrupted.abort();
  }

  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    return await work(interrupted.signal);
  } catch (error) {
    // Ctrl-C also ends git, npm or an upload. What they then complain of is not the cause.
    throw interrupted.signal.aborted ? cancelled() : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
