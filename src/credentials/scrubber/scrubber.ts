import { isContainer } from '../../base/json.ts';
import { reveal } from '../reveal.ts';
import { formsOf } from './forms.ts';
import type { Match } from './needles.ts';
import { ALPHABETS, type Label, type Replacement, type Searcher, Values } from './values.ts';

/** Scrubs one stream, a chunk at a time. After `end` it can take another stream. */
export interface Scrubbing {
  /** Gives all that is safe to pass on, holding back the last word, which the next chunk could make a secret. */
  write(chunk: Buffer): Buffer;
  end(): Buffer;
}

/** Searches one file, a chunk at a time. After `end` it can take another file. */
export interface Finder {
  /** The names of the values that it has found so far. */
  readonly names: ReadonlySet<string>;
  /** True once it has found something. */
  write(chunk: Buffer): boolean;
  /** The names of the values that the file holds, each once. */
  end(): string[];
}

const NOTHING = Buffer.alloc(0);
/** The most bytes held back is rounded up to a multiple of this, so that it does not give away a secret's length. */
const HOLD_STEP = 64;
const UTF16_MARK = /^(\xff\xfe|\xfe\xff)/;
const lowerCaseForms = new WeakMap<Replacement[], string[]>();

/** Finds secrets and takes them out, in each of their forms. */
export class Scrubber {
  #replacements: Replacement[];
  /** If two of these match the same text, the earlier gives the stand-in. */
  readonly #searchers: Searcher[];

  constructor(replacements: Replacement[], others: Searcher[] = []) {
    this.#replacements = replacements;
    this.#searchers = others;
    if (replacements.length === 0) return;
    const values = new Values();
    for (const replacement of replacements.toReversed()) values.add(replacement);
    if (values.longest > 0) this.#searchers = [values, ...others];
  }

  /** A scrubber for this one's secrets, and then those of `other`. It is cheap to make. */
  and(other: Scrubber): Scrubber {
    const both = new Scrubber([], [...this.#searchers, ...other.#searchers]);
    both.#replacements = this.#replacements;
    return both;
  }

  get isEmpty(): boolean {
    return this.#searchers.length === 0;
  }

  text(text: string): string {
    let [clean, cursor] = ['', 0];
    for (const { start, end, label } of this.#find(text)) {
      clean += text.slice(cursor, start) + label.standIn;
      cursor = end;
    }
    return cursor === 0 ? text : clean + text.slice(cursor);
  }

  /** Scrubs every text and key in a JSON value. The parts that hold no secret stay the same objects. */
  json<Value>(value: Value): Value {
    if (typeof value === 'string') return this.text(value) as Value;
    if (!isContainer(value) || ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) {
      let copy: unknown[] | undefined;
      for (let at = 0; at < value.length; at++) {
        const clean = this.json(value[at]);
        if (clean === value[at]) continue;
        copy ??= [...value];
        copy[at] = clean;
      }
      return (copy ?? value) as Value;
    }
    const keys = Object.keys(value);
    let entries: [string, unknown][] | undefined;
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at] as string & keyof Value;
      const cleanKey = this.text(key);
      const clean = this.json(value[key]);
      if (cleanKey === key && clean === value[key]) continue;
      entries ??= Object.entries(value);
      entries[at] = [cleanKey, clean];
    }
    return entries ? (Object.fromEntries(entries) as Value) : value;
  }

  /** The names of the values that `text` holds, each once. */
  namesIn(text: string): string[] {
    return [...new Set(this.#find(text).map(({ label }) => label.name ?? 'a credential'))];
  }

  /** For text that was put in lower case, as the name of a header is. */
  findsInLowerCase(text: string): boolean {
    return this.#formsInLowerCase().some((form) => text.includes(form)) || this.#find(text).length > 0;
  }

  bytes(whole: Buffer): Buffer {
    return this.#scan(whole, whole.length).clean;
  }

  begin(): Scrubbing {
    let held: Buffer = NOTHING;
    return {
      write: (chunk) => {
        const data = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
        const scanned = this.#scan(data, this.#lastWordAt(data));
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

  finder(): Finder {
    const names = new Set<string>();
    let tail = '';
    let isUtf16 = false;
    return {
      names,
      write: (chunk) => {
        const read = chunk.toString('latin1');
        if (tail.length < 2) isUtf16 ||= UTF16_MARK.test(tail + read.slice(0, 2));
        // PowerShell's ">" writes UTF-16, in which ASCII has a zero beside each character.
        const text = isUtf16 ? read.replaceAll('\0', '') : read;
        const reach = this.#maxHeld();
        const seam = tail && tail + text.slice(0, reach);
        for (const name of [...this.namesIn(seam), ...this.namesIn(text)]) names.add(name);
        tail = (text.length < reach ? tail + text : text).slice(-reach);
        return names.size > 0;
      },
      end: () => {
        const found = [...names];
        names.clear();
        [tail, isUtf16] = ['', false];
        return found;
      },
    };
  }

  /** In order, and none overlapping. A secret which begins with another is matched whole. */
  #find(text: string): Match<Label>[] {
    const matches: Match<Label>[] = [];
    for (const searcher of this.#searchers) searcher.find(text, matches);
    if (matches.length < 2) return matches;
    let cursor = 0;
    return matches
      .sort((a, b) => a.start - b.start || b.end - a.end)
      .filter(({ start, end }) => {
        if (start < cursor) return false;
        cursor = end;
        return true;
      });
  }

  #scan(data: Buffer, holdFrom: number): { clean: Buffer; held: Buffer } {
    const pieces: Buffer[] = [];
    let cursor = 0;
    for (const { start, end, label } of this.#find(data.toString('latin1'))) {
      if (start >= holdFrom) break;
      pieces.push(data.subarray(cursor, start), Buffer.from(label.standIn));
      cursor = end;
    }
    const rest = data.subarray(cursor, holdFrom);
    return {
      clean: pieces.length > 0 ? Buffer.concat([...pieces, rest]) : rest,
      held: data.subarray(Math.max(cursor, holdFrom)),
    };
  }

  /**
   * Never compares the tail with a secret. If only a secret's start were held back, a host could send guesses, and
   * the sandbox could tell the right ones from where the chunks end, and so learn the secret a character at a time.
   */
  #lastWordAt(data: Buffer): number {
    const from = Math.max(0, data.length - this.#maxHeld());
    const alphabet = ALPHABETS[Math.max(0, ...this.#searchers.map(({ alphabet }) => alphabet))];
    const isOutside = (byte: number): boolean => !alphabet?.test(String.fromCharCode(byte));
    return from + data.subarray(from).findLastIndex(isOutside) + 1;
  }

  #maxHeld(): number {
    return Math.ceil(Math.max(0, ...this.#searchers.map(({ longest }) => longest)) / HOLD_STEP) * HOLD_STEP;
  }

  #formsInLowerCase(): string[] {
    const forms =
      lowerCaseForms.get(this.#replacements) ??
      this.#replacements.flatMap(({ secret }) => formsOf(reveal(secret))).map((form) => form.toLowerCase());
    lowerCaseForms.set(this.#replacements, forms);
    return forms;
  }
}
