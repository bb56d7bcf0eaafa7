import { cancelled, EXIT } from './exit.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm forwards a terminal's Ctrl-C to a child that already got it. That must not count as a second Ctrl-C. */
const DUPLICATE_SIGNAL_MS = 500;

/** How many calls of `interruptibly` are listening. */
let listenerCount = 0;
let beforeExit = async (): Promise<void> => {};

/** Delays any exit on a signal until `finish` has settled. Returns a function that cancels this. */
export function finishBeforeExit(finish: () => Promise<void>): () => void {
  function release(): void {
    beforeExit = async () => {};
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
  async function onSignal(name: NodeJS.Signals): Promise<void> {
    if (listenerCount > 0) return;
    await finish();
    release();
    process.kill(process.pid, name);
  }

  beforeExit = finish;
  for (const signal of SIGNALS) process.on(signal, onSignal);
  return release;
}

/**
 * Runs `work` with a signal that Ctrl-C aborts, so that it can wind down. A second Ctrl-C exits without that.
 * If `terminated` is given, the first SIGTERM aborts only that controller.
 */
export async function interruptibly<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  terminated?: AbortController,
): Promise<Result> {
  const interrupted = new AbortController();
  let lastSignalAt = Number.NEGATIVE_INFINITY;
  function onSignal(name: NodeJS.Signals): void {
    if (performance.now() - lastSignalAt <= DUPLICATE_SIGNAL_MS) return;
    lastSignalAt = performance.now();
    if (interrupted.signal.aborted) void beforeExit().then(() => process.exit(EXIT.cancelled));
    else if (name === 'SIGTERM' && terminated && !terminated.signal.aborted) terminated.abort();
    else interrupted.abort();
  }

  for (const signal of SIGNALS) process.on(signal, onSignal);
  listenerCount++;
  try {
    return await work(interrupted.signal);
  } catch (error) {
    // Ctrl-C also ends git, npm or an upload. Their errors are only a result, so report the cancellation.
    throw interrupted.signal.aborted ? cancelled() : error;
  } finally {
    listenerCount--;
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
