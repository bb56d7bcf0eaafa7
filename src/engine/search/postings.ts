import type { Term } from './words.ts';

/** Fractions from 0 to 1 are stored in a byte. */
const STEPS = 255;
const SLOTS_PER_TERM = 1.5;
/** A draft holds four numbers a mention: its term, document, strength and name share. */
const RECORD = 4;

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

/** Postings while they are being gathered. They stay off the heap, which would otherwise grow and stay grown. */
export class PostingsDraft {
  readonly terms = new Set<Term>();
  records = new Int32Array(256 * RECORD);
  length = 0;

  add(document: number, mentions: Map<Term, Mention>): void {
    const needed = this.length + mentions.size * RECORD;
    if (needed > this.records.length) {
      this.records = new Int32Array(this.records.buffer.transfer(2 * needed * Int32Array.BYTES_PER_ELEMENT));
    }
    mentions.forEach(({ strength, nameShare }, term) => {
      this.terms.add(term);
      this.records[this.length++] = term;
      this.records[this.length++] = document;
      this.records[this.length++] = Math.ceil(strength * STEPS);
      this.records[this.length++] = Math.round(nameShare * STEPS);
    });
  }
}

/** An inverted index in flat arrays: six bytes a mention, and no strings. */
export class Postings {
  /** A hash table with open addressing, where 0 is a free slot. Slot `n`'s mentions begin at `starts[n]`. */
  readonly #terms: Int32Array;
  readonly #starts: Uint32Array;
  readonly #documents: Uint32Array;
  readonly #strengths: Uint8Array;
  readonly #nameShares: Uint8Array;

  /** Uses the draft up. */
  constructor({ terms, records, length }: PostingsDraft) {
    this.#terms = new Int32Array(Math.ceil(terms.size * SLOTS_PER_TERM) + 1);
    for (const term of terms) this.#terms[this.slotOf(term)] = term;

    // A counting sort by slot: find where each slot's mentions end, then fill them in from the back.
    const starts = new Uint32Array(this.#terms.length + 1);
    for (let from = 0; from < length; from += RECORD) {
      const slot = this.slotOf(records[from] ?? 0);
      starts[slot] = (starts[slot] ?? 0) + 1;
    }
    for (let slot = 1; slot < starts.length; slot++)
      starts[slot] = (starts[slot] ?? 0) + (starts[slot - 1] ?? 0);
    this.#starts = starts;
    this.#documents = new Uint32Array(length / RECORD);
    this.#strengths = new Uint8Array(length / RECORD);
    this.#nameShares = new Uint8Array(length / RECORD);
    for (let from = length - RECORD; from >= 0; from -= RECORD) {
      const slot = this.slotOf(records[from] ?? 0);
      const at = (starts[slot] ?? 0) - 1;
      starts[slot] = at;
      this.#documents[at] = records[from + 1] ?? 0;
      this.#strengths[at] = records[from + 2] ?? 0;
      this.#nameShares[at] = records[from + 3] ?? 0;
    }
    records.buffer.transfer(0);
  }

  /** The term's slot, or a free one, which has no mentions. */
  slotOf(term: Term): number {
    const terms = this.#terms;
    let slot = (term >>> 1) % terms.length;
    while (terms[slot] !== term && terms[slot] !== 0) slot = (slot + 1) % terms.length;
    return slot;
  }

  /** How many documents have the slot's term. */
  countAt(slot: number): number {
    return (this.#starts[slot + 1] ?? 0) - (this.#starts[slot] ?? 0);
  }

  /** Credits each document that has the slot's term. `certainty` is how far it counts as a match of a name. */
  credit(slot: number, weight: number, certainty: number, { scores, nameShares }: Tally): void {
    const end = this.#starts[slot + 1] ?? 0;
    const perStrength = weight / STEPS;
    const perShare = certainty / STEPS;
    for (let at = this.#starts[slot] ?? 0; at < end; at++) {
      const document = this.#documents[at] ?? 0;
      scores[document] = (scores[document] ?? 0) + perStrength * (this.#strengths[at] ?? 0);
      nameShares[document] = (nameShares[document] ?? 0) + perShare * (this.#nameShares[at] ?? 0);
    }
  }
}
