import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { SECOND } from '../../base/clock.ts';
import { codeOf } from '../../base/errors.ts';
import { errorIn } from '../../client/api-error.ts';
import type { Tollgate } from '../../client/index.ts';
import { neverConnected } from '../../client/node-transport.ts';
import type { Outgoing } from '../../client/transport.ts';
import { chosenServer, type GlobalOptions, loginEnded, withClient } from '../connection.ts';
import { CliError } from '../exit.ts';

/** How long a message waits for a server that is restarting. Clients give up after a minute. */
const RESTART_MS = 15 * SECOND;
const RETRY_MS = 250;

interface Held {
  client: Tollgate;
  release(): void;
}

/** The CLI's connection, for a command that may outlive the server that it began with. */
export class HeldConnection implements AsyncDisposable {
  readonly #options: GlobalOptions;
  #held: Promise<Held> | undefined;

  constructor(options: GlobalOptions) {
    this.#options = { ...options, staysLong: true };
  }

  /** If no server takes the connection, this finds or starts one, as a new command would, and does `work` again. */
  async use<Result>(work: (client: Tollgate) => Promise<Result>, until?: AbortSignal): Promise<Result> {
    const deadline = performance.now() + RESTART_MS;
    for (;;) {
      this.#held ??= hold(this.#options);
      const held = this.#held;
      const { client } = await held.catch(async (error) => {
        await this.#drop(held);
        throw error;
      });
      try {
        return await work(client);
      } catch (error) {
        if (codeOf(error) === 'invalid_api_key') throw await this.#forgetKey(held, error);
        // After any other failure, a tool may have run.
        if (!neverConnected(error) || performance.now() > deadline) throw error;
        await this.#drop(held);
        await sleep(RETRY_MS, undefined, { signal: until });
      }
    }
  }

  exchange(outgoing: Outgoing<string>): Promise<Dispatcher.ResponseData> {
    return this.use(async ({ api }) => {
      const reply = await api.exchange(outgoing);
      if (reply.statusCode === 401)
        throw errorIn(await reply.body.text(), 401, 'The server refused the key.');
      return reply;
    }, outgoing.signal);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#drop(this.#held);
  }

  /** The next message reads the login again, so the client need not be restarted after a new one. */
  async #forgetKey(held: Promise<Held>, refusal: unknown): Promise<unknown> {
    const login = (await chosenServer(this.#options))?.login;
    if (!login) return refusal;
    await this.#drop(held);
    return new CliError(loginEnded(login.url));
  }

  async #drop(held: Promise<Held> | undefined): Promise<void> {
    if (this.#held === held) this.#held = undefined;
    (await held?.catch(() => undefined))?.release();
  }
}

function hold(options: GlobalOptions): Promise<Held> {
  return new Promise((resolve, reject) => {
    withClient(options, (client) => new Promise<void>((release) => resolve({ client, release }))).catch(
      reject,
    );
  });
}
