import { type IncomingMessage, request } from 'node:http';
import type { Duplex } from 'node:stream';
import { type Clock, SECOND } from '../../../base/clock.ts';
import { codeOf, TollgateError } from '../../../base/errors.ts';
import type { EngineSettings } from '../settings.ts';

const HEALTH_TIMEOUT_MS = 10 * SECOND;

/** Speaks HTTP to an engine in its sandbox, and tracks how long the engine has been idle. */
export class LiveEngine {
  readonly #dial: (port: number) => Promise<Duplex>;
  readonly #settings: EngineSettings;
  readonly #clock: Clock;
  #calls = 0;
  #usedAt: number | undefined;

  constructor(dial: (port: number) => Promise<Duplex>, settings: EngineSettings, clock: Clock) {
    this.#dial = dial;
    this.#settings = settings;
    this.#clock = clock;
  }

  /** Since its last call ended, or since it was first healthy. */
  get idleMs(): number {
    return this.#calls > 0 || this.#usedAt === undefined ? 0 : this.#clock.elapsed() - this.#usedAt;
  }

  async isHealthy(over: AbortSignal): Promise<boolean> {
    const signal = AbortSignal.any([over, AbortSignal.timeout(HEALTH_TIMEOUT_MS)]);
    const reply = await this.#send(this.#settings.health_path, undefined, signal).catch(() => undefined);
    reply?.destroy();
    if (reply?.statusCode !== 200) return false;
    this.#usedAt ??= this.#clock.elapsed();
    return true;
  }

  /** The call lasts until its reply is read or destroyed, or `signal` aborts. */
  async chat(body: string, signal?: AbortSignal): Promise<IncomingMessage> {
    const finish = (): void => {
      this.#calls--;
      this.#usedAt = this.#clock.elapsed();
    };
    this.#calls++;
    try {
      return (await this.#send(this.#settings.chat_path, body, signal)).once('close', finish);
    } catch (error) {
      finish();
      throw new TollgateError(
        'upstream_unreachable',
        `The deployment's engine gave no answer (${codeOf(error)}). Check the deployment's status, and call again.`,
      );
    }
  }

  async #send(path: string, body: string | undefined, signal?: AbortSignal): Promise<IncomingMessage> {
    const { port } = this.#settings;
    const connection = await this.#dial(port);
    const content =
      body === undefined ? {} : { method: 'POST', headers: { 'content-type': 'application/json' } };
    return new Promise((resolve, reject) => {
      request(
        { ...content, host: '127.0.0.1', port, path, signal, createConnection: () => connection },
        resolve,
      )
        .on('error', reject)
        .on('close', () => connection.destroy())
        .end(body);
    });
  }
}
