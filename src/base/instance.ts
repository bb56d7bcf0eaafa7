import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { type Clock, SECOND } from './clock.ts';
import type { Database } from './database/database.ts';
import type { InstanceRow } from './database/tables.ts';
import { codeOf } from './errors.ts';
import { newId } from './ids.ts';
import type { Services } from './services.ts';

export const HEARTBEAT_MS = 2 * SECOND;
const SILENCE_BEFORE_GONE_MS = 30 * SECOND;

/** This server process, as the others that share its database see it. Its leases last as long as it does. */
export class Instance {
  readonly id: string = newId('inst');
  readonly #machine =
    `${hostname()} ${process.platform === 'linux' ? readlinkSync('/proc/self/ns/pid') : ''}`;
  readonly #background = new Set<Promise<void>>();
  readonly #db: Database;
  readonly #clock: Clock;

  constructor({ db, clock }: Services) {
    this.#db = db;
    this.#clock = clock;
  }

  /** For work that no request waits for. It must not reject. */
  inBackground(work: Promise<void>): void {
    this.#background.add(work);
    void work.then(() => this.#background.delete(work));
  }

  get isBusy(): boolean {
    return this.#background.size > 0;
  }

  async heartbeat(): Promise<void> {
    const seen_at = this.#clock.now();
    await this.#db
      .insertInto('instances')
      .values({ id: this.id, machine: this.#machine, pid: process.pid, seen_at })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ seen_at }))
      .execute();
  }

  /** The instances that have died: known at once on this machine, and by their silence elsewhere. */
  async departed(): Promise<InstanceRow[]> {
    const others = await this.#db.selectFrom('instances').selectAll().where('id', '!=', this.id).execute();
    const silentSince = this.#clock.now() - SILENCE_BEFORE_GONE_MS;
    return others.filter(
      ({ machine, pid, seen_at }) => seen_at < silentSince || (machine === this.#machine && !isAlive(pid)),
    );
  }

  /** An instance that still holds a lease stays listed, so that the lease is recovered. */
  async forget(id: string): Promise<void> {
    await this.#db
      .deleteFrom('instances')
      .where('id', '=', id)
      .where('id', 'not in', (query) => query.selectFrom('leases').select('instance_id'))
      .execute();
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
