import { EventEmitter } from 'node:events';

const POLL_MS = 500;
/** While notices from other processes arrive, polling only covers a notice that was lost when its sender died. */
const POLLS_PER_RELAYED_POLL = 10;
/** Wakes every watcher. */
export const EVERY_TOPIC = '*';

/** Tells watchers that some rows changed. A notice carries no data, so watchers read the database. */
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

  /** Pass undefined while this process is cut off from other processes' notices. */
  relayTo(relay: ((topic: string) => void) | undefined): void {
    this.#relay = relay;
  }

  /** Yields at once, whenever `topic` is notified, and twice a second, until `signal` aborts. */
  watch(topic: string, signal?: AbortSignal): AsyncGenerator<void> {
    return this.#watch(topic, signal, 1);
  }

  /** Like `watch`, but polls far less on PostgreSQL. Use it only if every change of the topic is notified. */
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
