import type { Match } from '../scrubber/needles.ts';
import { Scrubber } from '../scrubber/scrubber.ts';
import type { Meaning, Sought, Values } from '../scrubber/values.ts';
import { issuedKeys } from './issued-keys.ts';

const READ_EVERY_MS = 500;

/** A workspace's values, kept up to date for all the streams that are being scrubbed of them. */
export class Followed implements Sought {
  values: Values;
  readonly scrubber: Scrubber = new Scrubber([], [this, issuedKeys]);
  readonly streams = new Set<Disposable>();
  readonly #timer: NodeJS.Timeout;

  constructor(values: Values, read: () => Promise<Values>) {
    this.values = values;
    this.#timer = setInterval(async () => {
      // If the database fails, what is known stays known.
      this.values = await read().catch(() => this.values);
    }, READ_EVERY_MS).unref();
  }

  get longest(): number {
    return this.values.longest;
  }

  get alphabet(): number {
    return this.values.alphabet;
  }

  find(text: string, matches: Match<Meaning>[]): void {
    this.values.find(text, matches);
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
