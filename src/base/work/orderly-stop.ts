import { TollgateError } from '../errors.ts';

/** Holds a stop back for short work that must not be cut in half, such as storing tokens that a provider issues only once. */
export class OrderlyStop {
  readonly #running = new Set<Promise<unknown>>();
  #hasBegun = false;

  get isWaiting(): boolean {
    return this.#running.size > 0;
  }

  /** Runs `work` to its end before the server stops, or else does not start it. */
  async finishFirst<Result>(work: () => Promise<Result>): Promise<Result> {
    this.refuseIfBegun();
    const running = work();
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  refuseIfBegun(): void {
    if (this.#hasBegun) throw serverStopping();
  }

  /** Refuses new work from now on, and settles once the rest has ended. */
  async begin(): Promise<void> {
    this.#hasBegun = true;
    await Promise.allSettled(this.#running);
  }
}

function serverStopping(): TollgateError {
  return new TollgateError(
    'server_draining',
    'This server is stopping. Try again: another replica will answer, or this one once it is back.',
    { headers: { 'retry-after': '1' } },
  );
}

export function refuseIfDraining({ draining }: { draining: AbortSignal }): void {
  if (draining.aborted) throw serverStopping();
}
