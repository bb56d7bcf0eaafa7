import { EventEmitter } from 'node:events';

const POLL_MS = 500;
/** While notices from other processes arrive, polling is only for one that was lost with its sender. */
const POLLS_PER_RELAYED_POLL = 10;
/** Wakes every watcher. */
export const EVERY_TOPIC = '*';

/** Tells watchers that some rows changed. It carries no data: the database is the truth. */
export class Notifier {
  readonly #topics = new EventEmitter().setMaxListeners(0);
  #relay: ((topic: string) => void) | undefined;

  /** Call it after the commit. On PostgreSQL it reaches every replica. */
  notify(topic: string): void {
    this.wake(topic);
    this.#relay?.(topic);
  }

  /** Tells only the watchers in this process. */
  wake(topic: string): void {
    for (const name of topic === EVERY_TOPIC ? this.#topics.eventNames() : [topic]) this.#topics.emit(name);
  }

  /** Undefined while this process is cut off from the notices of others. */
  relayTo(relay: ((topic: string) => void) | undefined): void {
    this.#relay = relay;
  }

  /** Yields at once, whenever `topic` is notified, and twice a second, until `signal` aborts. */
  watch(topic: string, signal?: AbortSignal): AsyncGenerator<void> {
    return this.#watch(topic, signal, 1);
  }

  /** As `watch`, but far cheaper on PostgreSQL: for a topic whose every change is notified. */
  follow(topic: string, signal?: AbortSignal): AsyncGenerator<void> {
    return this.#watch(topic, signal, POLLS_PER_RELAYED_POLL);
  }

  async *#watch(topic: string, signal: AbortSignal | undefined, every: number): AsyncGenerator<void> {
    let next = Promise.withResolvers<void>();
    let polls = 0;
    const wake = (): void => next.resolve();
    const poll = setInterval(() => {
      if (++polls % every === 0 || !this.#relay) wake();
    }, POLL_MS);
    this.#topics.on(topic, wake);
    signal?.addEventListener('abort', wake);
    try {
      while (!signal?.aborted) {
        yield;
        await next.promise;
        next = Promise.withResolvers();
      }
    } finally {
      clearInterval(poll);
      this.#topics.off(topic, wake);
      signal?.removeEventListener('abort', wake);
    }
  }
}
