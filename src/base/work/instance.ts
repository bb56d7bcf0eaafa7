import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { SECOND } from '../clock.ts';
import { codeOf } from '../errors.ts';
import { newId } from '../ids.ts';
import type { Parts } from '../parts.ts';
import type { InstanceRow } from './rows.ts';

declare module '../parts.ts' {
  interface AllParts {
    instance: Instance;
  }
}

export const HEARTBEAT_MS = 2 * SECOND;
const SILENCE_BEFORE_GONE_MS = 30 * SECOND;
/** A longer gap between heartbeats means that this process or the database stalled, so it says nothing of others. */
const LONGEST_WATCH_MS = 2 * HEARTBEAT_MS;

/** Another instance that is alive. */
export interface LiveInstance {
  url: string;
  /** Aborts once the instance has stopped or died. */
  gone: AbortSignal;
}

/** Gives the elapsed time on the clock of the instance that is timing some work. */
export type Stopwatches = Pick<Instance, 'elapsedOn'>;

/** Counts only the time that a row has recorded, and none that is still running. */
export const NOT_RUNNING: Stopwatches = { elapsedOn: () => Number.NEGATIVE_INFINITY };

interface Sighting {
  elapsedMs: number;
  seenAt: number;
  /** For how long this instance has watched `seenAt` stand still. No two machines' clocks are ever compared. */
  silentMs: number;
  gone: AbortController;
}

/** This server process, as the others that share its database see it. Its claims last as long as it is listed. */
export class Instance {
  readonly id: string = newId('inst');
  readonly #url: string;
  readonly #machine: string;
  readonly #parts: Parts<'db' | 'clock'>;
  readonly #others = new Map<string, Sighting>();
  #seenAt = 0;
  #isDatabaseFull = false;
  #watchedAt = Infinity;

  /** `url` is where the others reach it. */
  constructor(parts: Parts<'db' | 'clock'>, url: string) {
    this.#parts = parts;
    this.#url = url;
    // Machines that were cloned have one name, and differ only in their address.
    const pids = process.platform === 'linux' ? readlinkSync('/proc/self/ns/pid') : '';
    this.#machine = `${hostname()} ${new URL(url).hostname} ${pids}`;
  }

  /** Whether the last heartbeat failed on a full disk. */
  get isDatabaseFull(): boolean {
    return this.#isDatabaseFull;
  }

  /** Records that this instance is alive, listing it again if it was taken for dead. Then checks the other instances. */
  async heartbeat(): Promise<void> {
    const { db, clock } = this.#parts;
    // `seen_at` must change even if the clock was set back.
    this.#seenAt = Math.max(clock.now(), this.#seenAt + 1);
    const beat = { seen_at: this.#seenAt, elapsed_ms: clock.elapsed() };
    await db
      .insertInto('instances')
      .values({ id: this.id, url: this.#url, machine: this.#machine, pid: process.pid, ...beat })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(beat))
      .execute()
      .catch((error) => {
        this.#isDatabaseFull = codeOf(error) === 'disk_full';
        throw error;
      });
    this.#isDatabaseFull = false;
    await this.#watchOthers();
  }

  /** `elapsed` of an instance's clock. For another instance it is as of the last heartbeat, so it is never ahead. */
  elapsedOn(id: string | null): number {
    if (id === this.id) return this.#parts.clock.elapsed();
    return this.#others.get(id ?? '')?.elapsedMs ?? Number.NEGATIVE_INFINITY;
  }

  /** The instances that have died: known at once on this machine, and by their silence elsewhere. */
  async listDead(): Promise<InstanceRow[]> {
    return (await this.#listOthers()).filter((row) => this.#isDead(row));
  }

  /** For a caller that would wait on an instance. Undefined once it has stopped or died, even before its recovery. */
  async findLive(id: string): Promise<LiveInstance | undefined> {
    const { db } = this.#parts;
    const row = await db.selectFrom('instances').selectAll().where('id', '=', id).executeTakeFirst();
    if (!row?.url || this.#isDead(row)) return undefined;
    return { url: row.url, gone: this.#sightingOf(row).gone.signal };
  }

  #listOthers(): Promise<InstanceRow[]> {
    return this.#parts.db.selectFrom('instances').selectAll().where('id', '!=', this.id).execute();
  }

  async #watchOthers(): Promise<void> {
    const unlisted = new Map(this.#others);
    const rows = await this.#listOthers();
    const now = this.#parts.clock.elapsed();
    const watchedMs = Math.min(Math.max(now - this.#watchedAt, 0), LONGEST_WATCH_MS);
    this.#watchedAt = now;
    for (const row of rows) {
      const isStill = this.#others.get(row.id)?.seenAt === row.seen_at;
      const sighting = this.#sightingOf(row);
      sighting.silentMs = isStill ? sighting.silentMs + watchedMs : 0;
      sighting.seenAt = row.seen_at;
      sighting.elapsedMs = row.elapsed_ms;
      if (this.#isDead(row)) sighting.gone.abort();
      unlisted.delete(row.id);
    }
    for (const [id, { gone }] of unlisted) {
      gone.abort();
      this.#others.delete(id);
    }
  }

  #sightingOf({ id, seen_at, elapsed_ms }: InstanceRow): Sighting {
    const known = this.#others.get(id);
    const hasReturned = known?.gone.signal.aborted && known.seenAt !== seen_at;
    if (known && !hasReturned) return known;
    const sighting = { elapsedMs: elapsed_ms, seenAt: seen_at, silentMs: 0, gone: new AbortController() };
    this.#others.set(id, sighting);
    return sighting;
  }

  #isDead({ id, url, machine, pid, seen_at }: InstanceRow): boolean {
    if (url === null) return true;
    const sighting = this.#others.get(id);
    if (sighting?.seenAt === seen_at && sighting.silentMs >= SILENCE_BEFORE_GONE_MS) return true;
    return machine === this.#machine && !isAlive(pid);
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
