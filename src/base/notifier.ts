import { EventEmitter } from 'node:events';

/** How soon a watcher notices a change that it was not told of, as when another process made it on SQLite. */
const POLL_MS = 500;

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
    this.#topics.emit(topic);
  }

  relayTo(relay: (topic: string) => void): void {
    this.#relay = relay;
  }

  /** Yields at once, and then whenever `topic` may have changed, until `signal` aborts. */
  async *watch(topic: string, signal?: AbortSignal): AsyncGenerator<void> {
    let next = Promise.withResolvers<void>();
    const wake = (): void => next.resolve();
    const poll = setInterval(wake, POLL_MS);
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
