import { reveal } from '../reveal.ts';
import type { Secret } from '../secret.ts';
import { formsOf } from './forms.ts';
import { type Match, Needles } from './needles.ts';

export const REDACTED = 'REDACTED';

export interface Meaning {
  standIn: string;
  /** For a person, such as "the secret NPM_TOKEN". */
  name?: string;
}

export interface Replacement extends Meaning {
  secret: Secret;
}

/** What a word is made of, narrowest first: the characters of keys and their escapes, of one line, and all. */
export const ALPHABETS = [/^[\w.~+/=%\\&#;:-]*$/, /^[^\r\n]*$/, /^/];

/** Something that a scrubber looks for. Bytes are searched as Latin-1 text. */
export interface Sought {
  /** The length of the longest match. */
  readonly longest: number;
  /** The place in `ALPHABETS` of the first that holds every match. */
  readonly alphabet: number;
  find(text: string, matches: Match<Meaning>[]): void;
}

/** Secrets, in each of their forms. */
export class Values implements Sought {
  longest = 0;
  alphabet = 0;
  /** Of all the forms together. */
  characters = 0;
  readonly #needles = new Needles<Meaning>();

  /** A value that is added again takes its new meaning. */
  add({ secret, ...meaning }: Replacement): void {
    for (const form of new Set(formsOf(reveal(secret)))) {
      const asBytes = Buffer.byteLength(form) === form.length ? form : Buffer.from(form).toString('latin1');
      this.#needles.set(form, meaning);
      if (asBytes !== form) this.#needles.set(asBytes, meaning);
      this.characters += asBytes.length;
      this.longest = Math.max(this.longest, asBytes.length);
      while (ALPHABETS[this.alphabet]?.test(asBytes) === false) this.alphabet++;
    }
  }

  find(text: string, matches: Match<Meaning>[]): void {
    this.#needles.find(text, matches);
  }
}
