import { formsOf } from './scrubber-forms.ts';
import type { Secret } from './secret.ts';

export interface Replacement {
  secret: Secret;
  standIn: string;
}

/** Scrubs one stream, a chunk at a time. After `end` it can take the next. */
export interface Scrubbing {
  /** Gives all that is safe to pass on, holding back the last word, which the next chunk could make a secret. */
  write(chunk: Buffer): Buffer;
  end(): Buffer;
}

interface Needle {
  bytes: Buffer;
  /** The same bytes as text, read in each way. */
  utf8: string;
  latin1: string;
  lowerCase: string;
  standIn: Buffer;
}

const NOTHING = Buffer.alloc(0);

/** What a word is made of, narrowest first: the characters of keys and their escapes, of one line, and all. */
const ALPHABETS = [/^[\w.~+/=%\\&#;:-]*$/, /^[ -~]*$/];
const ANY_TEXT = /^/;
/** The most that is held back is rounded up to this, so that it does not tell a secret's length. */
const HOLD_STEP = 64;

/** Takes secrets out of replies, in each of their forms. */
export class Scrubber {
  /** Longest first, so that a secret which begins with another is replaced whole. */
  readonly #needles: Needle[];
  readonly #shortest: number;
  readonly #alphabet: RegExp;
  readonly #maxHeld: number;

  constructor(replacements: Replacement[]) {
    const standIns = new Map<string, string>();
    for (const { secret, standIn } of replacements) {
      for (const form of formsOf(secret.reveal())) if (!standIns.has(form)) standIns.set(form, standIn);
    }
    this.#needles = Array.from(standIns, ([form, standIn]) => {
      const bytes = Buffer.from(form);
      const latin1 = bytes.toString('latin1');
      return { bytes, utf8: form, latin1, lowerCase: form.toLowerCase(), standIn: Buffer.from(standIn) };
    }).sort((a, b) => b.bytes.length - a.bytes.length);
    this.#shortest = Math.min(...this.#needles.map(({ utf8 }) => utf8.length));
    this.#alphabet =
      ALPHABETS.find((alphabet) => this.#needles.every(({ latin1 }) => alphabet.test(latin1))) ?? ANY_TEXT;
    this.#maxHeld = Math.ceil((this.#needles[0]?.bytes.length ?? 0) / HOLD_STEP) * HOLD_STEP;
  }

  get isEmpty(): boolean {
    return this.#needles.length === 0;
  }

  text(text: string, encoding: 'utf8' | 'latin1' = 'utf8'): string {
    // Nearly all text holds no secret, and need not be turned into bytes to show it.
    if (text.length < this.#shortest || !this.#needles.some((needle) => text.includes(needle[encoding]))) {
      return text;
    }
    return this.bytes(Buffer.from(text, encoding)).toString(encoding);
  }

  /** For text that was put in lower case, as the name of a header is. */
  findsInLowerCase(text: string): boolean {
    return text.length >= this.#shortest && this.#needles.some(({ lowerCase }) => text.includes(lowerCase));
  }

  bytes(whole: Buffer): Buffer {
    return this.#scan(whole, true).clean;
  }

  begin(): Scrubbing {
    let held: Buffer = NOTHING;
    return {
      write: (chunk) => {
        const scanned = this.#scan(held.length > 0 ? Buffer.concat([held, chunk]) : chunk, false);
        held = scanned.held;
        return scanned.clean;
      },
      end: () => {
        const rest = held.length > 0 ? this.bytes(held) : NOTHING;
        held = NOTHING;
        return rest;
      },
    };
  }

  async *stream(source: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
    const scrubbing = this.begin();
    for await (const chunk of source) {
      const clean = scrubbing.write(chunk);
      if (clean.length > 0) yield clean;
    }
    const rest = scrubbing.end();
    if (rest.length > 0) yield rest;
  }

  #scan(data: Buffer, isLast: boolean): { clean: Buffer; held: Buffer } {
    const matches = this.#needles.map((needle) => ({ needle, at: data.indexOf(needle.bytes) }));
    const pieces: Buffer[] = [];
    let cursor = 0;
    const holdFrom = isLast ? data.length : this.#lastWordAt(data);
    for (;;) {
      let first: (typeof matches)[number] | undefined;
      for (const match of matches) {
        if (match.at !== -1 && match.at < cursor) match.at = data.indexOf(match.needle.bytes, cursor);
        if (match.at !== -1 && match.at < (first?.at ?? holdFrom)) first = match;
      }
      if (!first) break;
      pieces.push(data.subarray(cursor, first.at), first.needle.standIn);
      cursor = first.at + first.needle.bytes.length;
    }
    const rest = data.subarray(cursor, holdFrom);
    return {
      clean: pieces.length > 0 ? Buffer.concat([...pieces, rest]) : rest,
      held: data.subarray(Math.max(cursor, holdFrom)),
    };
  }

  /**
   * Never compares the tail with a secret. If only a secret's start were held back, a host could send guesses to the
   * sandbox, which would see from where the chunks end which were right, and so learn it a character at a time.
   */
  #lastWordAt(data: Buffer): number {
    const from = Math.max(0, data.length - this.#maxHeld);
    const isOutside = (byte: number): boolean => !this.#alphabet.test(String.fromCharCode(byte));
    return from + data.subarray(from).findLastIndex(isOutside) + 1;
  }
}
