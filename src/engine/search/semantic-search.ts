import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { MINUTE, SECOND } from '../../base/clock.ts';
import { messageOf } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import { cosine, Embedder, type Vector } from './embedder.ts';
import type { SearchSettings } from './settings.ts';

const BATCH = 32;
const EMBEDDED_CHARACTERS = 500;
const PAUSE_MS = MINUTE;
/** Room for the tools of several different scopes, as a multiple of what one search compares. */
const CACHED_SEARCHES = 4;

/** Orders tools by meaning. Each is embedded when a search first needs it. */
export class SemanticSearch {
  readonly capacity: number;
  readonly #parts: Parts<'clock' | 'log'>;
  readonly #embedder: Embedder;
  readonly #waitMs: number;
  /** By the text that was embedded. */
  readonly #vectors: LRUCache<string, Promise<Vector | undefined>>;
  /** Batches go one at a time, so that a new server does not flood the endpoint. */
  #lastBatch: Promise<unknown> = Promise.resolve();
  #pausedUntil = 0;

  constructor(
    parts: Parts<'clock' | 'limits' | 'log' | 'outbound' | 'secretVariables'>,
    url: string,
    settings: SearchSettings,
  ) {
    this.capacity = settings.max_embedded_tools;
    this.#parts = parts;
    this.#embedder = new Embedder(parts, url, settings);
    this.#waitMs = settings.wait_seconds * SECOND;
    this.#vectors = new LRUCache({ max: CACHED_SEARCHES * this.capacity });
  }

  /** The entries, nearest first. Undefined if the endpoint fails or is slow; a slow one's work is kept. */
  async order(query: string, entries: CatalogEntry[]): Promise<CatalogEntry[] | undefined> {
    if (this.#isPaused()) return undefined;
    const waiting = new AbortController();
    const embedded = await Promise.race([
      Promise.all([this.#embed([query]), Promise.all(this.#vectorsOf(entries.map(textOf)))]),
      sleep(this.#waitMs, undefined, { signal: waiting.signal }),
    ]).finally(() => waiting.abort());
    if (!embedded) {
      this.#parts.log.warn('embeddings were not ready in time; this search used words alone');
      return undefined;
    }
    const [[wanted], vectors] = embedded;
    if (!wanted || vectors.includes(undefined)) return undefined;
    return entries
      .map((entry, at) => ({ entry, nearness: cosine(wanted, vectors[at] ?? wanted) }))
      .sort((a, b) => b.nearness - a.nearness)
      .map(({ entry }) => entry);
  }

  #vectorsOf(texts: string[]): (Promise<Vector | undefined> | undefined)[] {
    const missing = texts.filter((text) => !this.#vectors.get(text));
    for (let from = 0; from < missing.length; from += BATCH) {
      const batch = missing.slice(from, from + BATCH);
      const embedded = this.#lastBatch.then(async () => {
        const vectors = await this.#embed(batch);
        if (vectors.length === 0) for (const text of batch) this.#vectors.delete(text);
        return vectors;
      });
      this.#lastBatch = embedded;
      for (const [at, text] of batch.entries()) {
        this.#vectors.set(
          text,
          embedded.then((vectors) => vectors[at]),
        );
      }
    }
    return texts.map((text) => this.#vectors.get(text));
  }

  /** No vectors, if the endpoint fails. It is then left alone for a while. */
  async #embed(texts: string[]): Promise<Vector[]> {
    try {
      return this.#isPaused() ? [] : await this.#embedder.embed(texts);
    } catch (error) {
      const { log, clock } = this.#parts;
      if (!this.#isPaused()) {
        log.warn({ reason: messageOf(error) }, 'embeddings failed; search uses words alone for a minute');
      }
      this.#pausedUntil = clock.elapsed() + PAUSE_MS;
      return [];
    }
  }

  #isPaused(): boolean {
    return this.#parts.clock.elapsed() < this.#pausedUntil;
  }
}

function textOf({ toolkit, tool }: CatalogEntry): string {
  const name = tool.slug.toLowerCase().replaceAll('_', ' ');
  return `${toolkit.name}: ${name}. ${tool.description}`.slice(0, EMBEDDED_CHARACTERS).toWellFormed();
}
