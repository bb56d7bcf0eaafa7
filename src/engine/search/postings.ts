import type { Term } from './words.ts';

/** Fractions from 0 to 1 are stored in a byte. */
const STEPS = 255;

/** What one term says about one document. Both are from 0 to 1. */
export interface Mention {
  strength: number;
  /** The share of the document's name that the term accounts for. */
  nameShare: number;
}

/** Each document's running totals during one search. */
export interface Tally {
  scores: Float32Array;
  nameShares: Float32Array;
}

/** An inverted index in flat arrays: six bytes a mention, and no strings. */
export class Postings {
  /** In ascending order. The mentions of `terms[n]` run from `starts[n]` to `starts[n + 1]`. */
  readonly #terms: Int32Array;
  readonly #starts: Uint32Array;
  readonly #documents: Uint32Array;
  readonly #strengths: Uint8Array;
  readonly #nameShares: Uint8Array;

  constructor({ lists, size }: PostingsDraft) {
    this.#terms = Int32Array.from(lists.keys()).sort();
    this.#starts = new Uint32Array(lists.size + 1);
    this.#documents = new Uint32Array(size);
    this.#strengths = new Uint8Array(size);
    this.#nameShares = new Uint8Array(size);
    let at = 0;
    for (const [row, term] of this.#terms.entries()) {
      const list = lists.get(term) ?? [];
      for (let from = 0; from < list.length; from += 3, at++) {
        this.#documents[at] = list[from] ?? 0;
        this.#strengths[at] = list[from + 1] ?? 0;
        this.#nameShares[at] = list[from + 2] ?? 0;
      }
      this.#starts[row + 1] = at;
    }
  }

  /** Where the term's mentions are, or -1 if it has none. */
  rowOf(term: Term): number {
    const terms = this.#terms;
    let low = 0;
    let high = terms.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((terms[middle] ?? 0) < term) low = middle + 1;
      else high = middle;
    }
    return low < terms.length && terms[low] === term ? low : -1;
  }

  /** How many documents have the term. */
  countAt(row: number): number {
    return row < 0 ? 0 : (this.#starts[row + 1] ?? 0) - (this.#starts[row] ?? 0);
  }

  /** Credits each document that has the term. `certainty` is how far it counts as a match of a name. */
  credit(row: number, weight: number, certainty: number, { scores, nameShares }: Tally): void {
    const end = this.#starts[row + 1] ?? 0;
    const perStrength = weight / STEPS;
    const perShare = certainty / STEPS;
    for (let at = this.#starts[row] ?? 0; at < end; at++) {
      const document = this.#documents[at] ?? 0;
      scores[document] = (scores[document] ?? 0) + perStrength * (this.#strengths[at] ?? 0);
      nameShares[document] = (nameShares[document] ?? 0) + perShare * (this.#nameShares[at] ?? 0);
    }
  }
}

/** Postings while they are being gathered. */
export class PostingsDraft {
  /** For each term, three numbers a mention: the document, the strength and the name share. */
  readonly lists = new Map<Term, number[]>();
  size = 0;

  add(document: number, mentions: Map<Term, Mention>): void {
    for (const [term, { strength, nameShare }] of mentions) {
      const list = this.lists.get(term) ?? [];
      if (list.length === 0) this.lists.set(term, list);
      list.push(document, Math.ceil(strength * STEPS), Math.round(nameShare * STEPS));
    }
    this.size += mentions.size;
  }
}
