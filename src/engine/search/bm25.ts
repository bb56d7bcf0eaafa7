import { stemmer } from 'stemmer';

const K1 = 1.2;
const B = 0.75;

const STOP_WORDS = new Set(
  'a an and are as at be by can do for from how i in is it of on or please that the this to want with you'.split(
    ' ',
  ),
);

/** Ranks short texts against a query by Okapi BM25 over word stems. */
export class Bm25<Item> {
  /** For each term, what it adds to the score of each item that has it. */
  readonly #postings = new Map<string, { item: Item; weight: number }[]>();

  constructor(items: Item[], textOf: (item: Item) => string) {
    const documents = items.map((item) => ({ item, terms: termsOf(textOf(item)) }));
    const averageLength = documents.reduce((sum, { terms }) => sum + terms.length, 0) / documents.length;
    for (const { item, terms } of documents) {
      const damping = K1 * (1 - B + (B * terms.length) / averageLength);
      for (const [term, { length: count }] of Map.groupBy(terms, (term) => term)) {
        const postings = this.#postings.get(term) ?? [];
        postings.push({ item, weight: (count * (K1 + 1)) / (count + damping) });
        this.#postings.set(term, postings);
      }
    }
    for (const postings of this.#postings.values()) {
      const rarity = Math.log(1 + (items.length - postings.length + 0.5) / (postings.length + 0.5));
      for (const posting of postings) posting.weight *= rarity;
    }
  }

  /** The items that share a term with `query`, best first. */
  rank(query: string): Item[] {
    const scores = new Map<Item, number>();
    for (const term of new Set(termsOf(query))) {
      for (const { item, weight } of this.#postings.get(term) ?? []) {
        scores.set(item, (scores.get(item) ?? 0) + weight);
      }
    }
    return [...scores].sort(([, a], [, b]) => b - a).map(([item]) => item);
  }
}

function termsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word)).map(stemmer);
}
