import type { Intent } from './intent.ts';
import { WEIGHTS } from './weights.ts';
import { pairOf, type Term } from './words.ts';

/** One thing to look up in the index. */
export interface Lookup {
  term: Term;
  weight: number;
  /** The weight of the word that it came from. */
  certainty: number;
}

export function lookupsOf({ words, verb }: Intent): Lookup[] {
  const lookups = new Map<Term, Lookup>();
  function add(terms: (Term | undefined)[], share: number, certainty: number): void {
    const weight = (share * certainty) / terms.length;
    for (const term of terms) {
      if (term !== undefined && weight > (lookups.get(term)?.weight ?? 0)) {
        lookups.set(term, { term, weight, certainty });
      }
    }
  }

  if (verb) add(verb.actions, WEIGHTS.synonyms, 1);
  for (const [at, { word, weight }] of words.entries()) {
    const synonyms = word.things.length > 0 || word === verb ? word.things : word.actions;
    add(synonyms, WEIGHTS.synonyms, weight);
    add([word.stem], synonyms.length > 0 || word === verb ? 1 - WEIGHTS.synonyms : 1, weight);
    add([word.root], WEIGHTS.root, weight);
    add([word.form], WEIGHTS.form, weight);
    const previous = words[at - 1];
    if (previous) add([pairOf(previous.word, word)], WEIGHTS.pair, Math.min(previous.weight, weight));
  }
  return [...lookups.values()];
}
