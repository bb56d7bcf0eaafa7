import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { SECOND } from '../../clock.ts';
import { EVERY_TOPIC, type Notifier } from '../../notifier.ts';
import { newClient } from './client.ts';

const CHANNEL = 'tollgate';
/** PostgreSQL commits one NOTIFY at a time, so topics are batched for this long after each NOTIFY. */
const BATCH_MS = 20;
/** A payload must be under 8,000 bytes, and a topic is a word and an id. */
const TOPICS_PER_PAYLOAD = 50;
const RECONNECT_MS = SECOND;

/**
 * Carries a notifier's topics to and from the other replicas, by LISTEN and NOTIFY on a connection of its own.
 * While that connection is down, watchers poll.
 */
export class Relay {
  readonly #closing = new AbortController();
  readonly #unsent = new Set<string>();
  readonly #running: Promise<void>;
  #client: pg.Client | undefined;
  #isSending = false;

  constructor(settings: pg.ClientConfig, notifier: Notifier) {
    this.#running = this.#stayConnected(settings, notifier);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
  }

  async #stayConnected(settings: pg.ClientConfig, notifier: Notifier): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      await this.#listen(settings, notifier).catch(() => {});
      await sleep(RECONNECT_MS, undefined, { signal }).catch(() => {});
    }
  }

  async #listen(settings: pg.ClientConfig, notifier: Notifier): Promise<void> {
    const client = newClient(settings).on('error', () => {});
    try {
      await client.connect();
      const { rows } = await client.query('select pg_backend_pid() as pid');
      client.on('notification', ({ processId, payload = '' }) => {
        if (processId !== rows[0].pid) for (const topic of payload.split('\n')) notifier.wake(topic);
      });
      await client.query(`listen ${CHANNEL}`);
      this.#client = client;
      notifier.relayTo((topic) => this.#gather(topic));
      // Notices were missed in both directions.
      notifier.notify(EVERY_TOPIC);
      await once(client, 'end', { signal: this.#closing.signal });
    } finally {
      this.#client = undefined;
      notifier.relayTo(undefined);
      await client.end();
    }
  }

  #gather(topic: string): void {
    this.#unsent.add(topic);
    if (!this.#isSending) void this.#send();
  }

  async #send(): Promise<void> {
    this.#isSending = true;
    while (this.#unsent.size > 0) {
      const topics = [...this.#unsent];
      this.#unsent.clear();
      const payloads: string[] = [];
      while (topics.length > 0) payloads.push(topics.splice(0, TOPICS_PER_PAYLOAD).join('\n'));
      await this.#client
        ?.query('select pg_notify($1, payload) from unnest($2::text[]) as payload', [CHANNEL, payloads])
        .catch(() => {});
      await sleep(BATCH_MS, undefined, { ref: false });
    }
    this.#isSending = false;
  }
}
