import { EventEmitter } from 'node:events';

/** How soon a watcher notices a change that another process made. */
const POLL_MS = 500;

/** Tells watchers in this process that some rows changed. It carries no data: the database is the truth. */
export class Notifier {
  readonly #topics = new EventEmitter().setMaxListeners(0);

  notify(topic: string): void {
    this.#topics.emit(topic);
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
