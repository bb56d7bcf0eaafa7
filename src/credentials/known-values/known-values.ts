import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { HOUR, MINUTE } from '../../base/clock.ts';
import { ignoreOutage } from '../../base/outage.ts';
import type { Parts } from '../../base/parts.ts';
import { reveal } from '../reveal.ts';
import type { Match } from '../scrubber/needles.ts';
import { Scrubber } from '../scrubber/scrubber.ts';
import { type Label, REDACTED, type Searcher, Values } from '../scrubber/values.ts';
import { hide, type Secret } from '../secret.ts';
import { changesAfter, lastChange, type SourceName } from './changes.ts';
import { issuedKeys } from './issued-keys.ts';

/** Values are only ever added to a workspace's set. The set is read anew this often, which drops deleted values. */
const MAX_AGE_MS = 10 * MINUTE;
const MAX_WORKSPACES = 2000;
const MAX_CHARACTERS = 64_000_000;
/** Reading thousands of accounts lets other work run this often. */
const SLICE_MS = 10;
const LIVE_REFRESH_MS = 500;

declare module '../../base/parts.ts' {
  interface AllParts {
    knownValues: KnownValues;
  }
}

export interface KnownValue {
  secret: Secret;
  /** For a person, such as "the secret NPM_TOKEN". */
  name: string;
}

/** The values in one table: those of the rows with these `ids`, or else all of the workspace's. */
export type Source = (workspaceId: string, ids?: string[]) => Promise<Iterable<KnownValue>>;

interface Loaded {
  values: Values;
  scrubber: Scrubber;
  /** The number of the last change that `values` includes. */
  seq: number;
  readAt: number;
}

/**
 * What must never reach a workspace's sandboxes or transcripts: the credentials that it stores, the operator's own,
 * and the keys that Tollgate issues. Another workspace's values are left out, since scrubbing one would confirm it.
 */
export class KnownValues {
  readonly #parts: Parts<'db' | 'clock'>;
  readonly #sources: Record<SourceName, Source>;
  readonly #operators: KnownValue[];
  readonly #loaded = new LRUCache<string, Loaded>({
    max: MAX_WORKSPACES,
    maxSize: MAX_CHARACTERS,
    // The cap keeps a set that is too large by itself from being read again for every call.
    sizeCalculation: ({ values }) => Math.min(values.characters + 1, MAX_CHARACTERS / 2),
    ttl: HOUR,
    ttlAutopurge: true,
  });
  readonly #loading = new Map<string, Promise<Loaded>>();
  readonly #nextChecks = new Map<string, Promise<Loaded>>();
  readonly #live = new Map<string, LiveValues>();

  constructor(parts: Parts<'db' | 'clock'>, sources: Record<SourceName, Source>, operators: KnownValue[]) {
    this.#parts = parts;
    this.#sources = sources;
    this.#operators = operators;
  }

  /** The scrubber knows every value that any server stored before this call. Never call it inside a transaction. */
  async of(workspaceId: string): Promise<Scrubber> {
    return (await this.#current(workspaceId)).scrubber;
  }

  /** For a stream. Until it is disposed of, the scrubber also learns of new values, within a second or so. */
  async follow(workspaceId: string): Promise<{ scrubber: Scrubber } & Disposable> {
    const { values } = await this.#current(workspaceId);
    const live =
      this.#live.get(workspaceId) ??
      new LiveValues(values, async () => (await this.#current(workspaceId)).values);
    this.#live.set(workspaceId, live);
    live.values = values;
    const stream = {
      scrubber: live.scrubber,
      [Symbol.dispose]: () => {
        if (!live.streams.delete(stream) || live.streams.size > 0) return;
        live.stop();
        this.#live.delete(workspaceId);
      },
    };
    live.streams.add(stream);
    return stream;
  }

  /** All callers in one turn of the event loop share one query. It starts after they call, so it misses nothing. */
  #current(workspaceId: string): Promise<Loaded> {
    const next =
      this.#nextChecks.get(workspaceId) ??
      nextTurn().then(() => {
        this.#nextChecks.delete(workspaceId);
        return this.#check(workspaceId);
      });
    this.#nextChecks.set(workspaceId, next);
    return next;
  }

  async #check(workspaceId: string): Promise<Loaded> {
    // Nothing can be stored while the database is down, so work that is under way can go on with what is known.
    const seq = (await lastChange(this.#parts.db, workspaceId).catch(ignoreOutage)) ?? 0;
    let loaded = this.#loaded.get(workspaceId);
    // A load that was already running may have begun before that change.
    while (!loaded || loaded.seq < seq) {
      const loading =
        this.#loading.get(workspaceId) ??
        this.#catchUp(workspaceId, loaded).finally(() => this.#loading.delete(workspaceId));
      this.#loading.set(workspaceId, loading);
      loaded = await loading;
    }
    const now = this.#parts.clock.elapsed();
    if (now - loaded.readAt >= MAX_AGE_MS) {
      loaded.readAt = now;
      // Nobody waits for this read. If it fails, deleted values are scrubbed for a while longer.
      this.#readAll(workspaceId).catch(() => {});
    }
    return loaded;
  }

  async #catchUp(workspaceId: string, loaded: Loaded | undefined): Promise<Loaded> {
    const changes = loaded && (await changesAfter(this.#parts.db, workspaceId, loaded.seq));
    if (!loaded || !changes) return this.#readAll(workspaceId);
    for (const [source, rows] of Map.groupBy(changes, (change) => change.source)) {
      const ids = rows.map(({ source_id }) => source_id);
      await addAll(loaded.values, await this.#sources[source](workspaceId, ids));
    }
    loaded.seq += changes.length;
    return loaded;
  }

  async #readAll(workspaceId: string): Promise<Loaded> {
    const { db, clock } = this.#parts;
    const seq = await lastChange(db, workspaceId);
    const values = new Values();
    await addAll(values, this.#operators);
    for (const read of Object.values(this.#sources)) await addAll(values, await read(workspaceId));
    const scrubber = new Scrubber([], [values, issuedKeys]);
    const loaded = { values, scrubber, seq, readAt: clock.elapsed() };
    this.#loaded.set(workspaceId, loaded);
    return loaded;
  }
}

/** A workspace's values, kept up to date for all the streams that are being scrubbed. */
class LiveValues implements Searcher {
  values: Values;
  readonly scrubber: Scrubber = new Scrubber([], [this, issuedKeys]);
  readonly streams = new Set<Disposable>();
  readonly #timer: NodeJS.Timeout;

  constructor(values: Values, read: () => Promise<Values>) {
    this.values = values;
    this.#timer = setInterval(async () => {
      // If the database fails, keep the values that are already known.
      this.values = await read().catch(() => this.values);
    }, LIVE_REFRESH_MS).unref();
  }

  get longest(): number {
    return this.values.longest;
  }

  get alphabet(): number {
    return this.values.alphabet;
  }

  find(text: string, matches: Match<Label>[]): void {
    this.values.find(text, matches);
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}

async function addAll(values: Values, known: Iterable<KnownValue>): Promise<void> {
  let sliceAt = performance.now();
  for (const { secret, name } of known) {
    // A line at a time, so that no stream ever has to be held back past the end of a line.
    const lines = reveal(secret).split(/[\r\n]+/);
    for (const line of lines.map(hide)) {
      if (!line.isCommon) values.add({ secret: line, standIn: REDACTED, name });
    }
    if (performance.now() - sliceAt < SLICE_MS) continue;
    await nextTurn();
    sliceAt = performance.now();
  }
}
