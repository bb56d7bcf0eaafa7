import { setMaxListeners } from 'node:events';
import { TollgateError } from '../errors.ts';

/** How far this server has got with stopping, and what the stop must wait for. It may drain first, and then it stops. */
export class OrderlyStop {
  readonly #draining = new AbortController();
  readonly #stopping = new AbortController();
  readonly #uninterruptible = new Set<Promise<unknown>>();
  readonly #background = new Set<Promise<void>>();
  /** Aborts when this server takes up no more work. Running work goes on. */
  readonly draining: AbortSignal = this.#draining.signal;
  /** Aborts when running work is to be interrupted. */
  readonly stopping: AbortSignal = this.#stopping.signal;

  constructor() {
    setMaxListeners(0, this.draining, this.stopping);
  }

  drain(): void {
    this.#draining.abort();
  }

  /** Begins the stop. Settles once all the work that was given to `finishFirst` has ended. */
  async begin(): Promise<void> {
    this.#draining.abort();
    this.#stopping.abort();
    await Promise.allSettled(this.#uninterruptible);
  }

  refuseIfDraining(): void {
    if (this.draining.aborted) throw serverStopping();
  }

  refuseIfStopping(): void {
    if (this.stopping.aborted) throw serverStopping();
  }

  /** For short work that must not be cut in half, such as storing tokens that a provider issues only once. */
  async finishFirst<Result>(work: () => Promise<Result>): Promise<Result> {
    this.refuseIfStopping();
    const running = work();
    this.#uninterruptible.add(running);
    return running.finally(() => this.#uninterruptible.delete(running));
  }

  /** Whether any work that was given to `finishFirst` is still running. */
  get hasUninterruptibleWork(): boolean {
    return this.#uninterruptible.size > 0;
  }

  /** For work that no request waits for. A stop gives it some seconds to record its end. `work` must not reject. */
  inBackground(work: Promise<void>): void {
    this.#background.add(work);
    void work.then(() => this.#background.delete(work));
  }

  get hasBackgroundWork(): boolean {
    return this.#background.size > 0;
  }
}

function serverStopping(): TollgateError {
  return new TollgateError(
    'server_draining',
    'This server is stopping. Try again: another replica will answer, or this one once it is back.',
    { headers: { 'retry-after': '1' } },
  );
}
