import { reveal } from '../reveal.ts';
import type { Secret } from '../secret.ts';
import { formsOf } from './forms.ts';
import { type Match, Needles } from './needles.ts';

export const REDACTED = 'REDACTED';

export interface Label {
  standIn: string;
  /** For a person, such as "the secret NPM_TOKEN". */
  name?: string;
}

export interface Replacement extends Label {
  secret: Secret;
}

/** What a word is made of, narrowest first: the characters of keys and their escapes, of one line, and all. */
export const ALPHABETS = [/^[\w.~+/=%\\&#;:-]*$/, /^[^\r\n]*$/, /^/];

/** Something that a scrubber looks for. Bytes are searched as Latin-1 text. */
export interface Searcher {
  /** The length of the longest match. */
  readonly longest: number;
  /** The index of the first of `ALPHABETS` that holds every match. */
  readonly alphabet: number;
  find(text: string, matches: Match<Label>[]): void;
}

/** Secrets, in each of their forms. */
export class Values implements Searcher {
  longest = 0;
  alphabet = 0;
  /** The total length of all the forms. */
  characters = 0;
  readonly #needles = new Needles<Label>();

  /** A value that is added again takes its new label. */
  add({ secret, ...label }: Replacement): void {
    for (const form of new Set(formsOf(reveal(secret)))) {
      const asBytes = Buffer.byteLength(form) === form.length ? form : Buffer.from(form).toString('latin1');
      this.#needles.set(form, label);
      if (asBytes !== form) this.#needles.set(asBytes, label);
      this.characters += asBytes.length;
      this.longest = Math.max(this.longest, asBytes.length);
      while (ALPHABETS[this.alphabet]?.test(asBytes) === false) this.alphabet++;
    }
  }

  find(text: string, matches: Match<Label>[]): void {
    this.#needles.find(text, matches);
  }
}
