import type { Intent } from './intent.ts';
import { WEIGHTS } from './weights.ts';
import { pairOf, type Term, wordOf } from './words.ts';

/** One thing to look up in the index. */
export interface Lookup {
  term: Term;
  weight: number;
  /** How far a match counts as a match of a tool's name, from 0 to 1. */
  certainty: number;
}

/** Markers that are paired with a noun's term to record its role, as in "in" + database or "the" + ticket. */
const PARTS = {
  place: wordOf('in').stem,
  object: wordOf('it').stem,
  definite: wordOf('the').stem,
  indefinite: wordOf('a').stem,
};

export function lookupsOf(intent: Intent): Lookup[] {
  const { words, verb } = intent;
  const lookups = new Map<Term, Lookup>();
  function add(terms: (Term | undefined)[], total: number, certainty = 0): void {
    const weight = total / terms.length;
    for (const term of terms) {
      if (term !== undefined && weight > (lookups.get(term)?.weight ?? 0))
        lookups.set(term, { term, weight, certainty });
    }
  }

  if (verb) add(verb.actions, WEIGHTS.verb, 1);
  for (const [at, { word, weight, isPlace }] of words.entries()) {
    const certainty = weight * (isPlace ? WEIGHTS.placeInName : 1);
    const synonyms = word.things.length > 0 || word === verb ? word.things : word.actions;
    add(synonyms, weight * WEIGHTS.synonyms, certainty);
    add([word.stem], weight * (synonyms.length > 0 || word === verb ? WEIGHTS.knownWord : 1), certainty);
    add([word.root], weight * WEIGHTS.root);
    add([word.form], weight * WEIGHTS.form);
    const previous = words[at - 1];
    if (previous)
      add([pairOf(previous.word.stem, word.stem)], Math.min(previous.weight, weight) * WEIGHTS.pair);
  }
  for (const { terms, weight } of phrasingOf(intent)) add(terms, weight);
  return [...lookups.values()];
}

/**
 * Terms for how a request is put, which only example requests are indexed by. They tell "create a database" from
 * "create it in a database", and "who" from "when".
 */
export function phrasingOf({ words, smallWords }: Intent): { terms: Term[]; weight: number }[] {
  return [
    ...smallWords.map(({ form }) => ({ terms: [form], weight: WEIGHTS.smallWord })),
    ...words.flatMap(({ word, weight, isPlace, article }) => {
      const as = (part: Term): Term[] => word.things.map((thing) => pairOf(part, thing));
      return [
        { terms: as(isPlace ? PARTS.place : PARTS.object), weight: weight * WEIGHTS.role },
        { terms: article ? as(PARTS[article]) : [], weight: weight * WEIGHTS.article },
      ];
    }),
  ];
}
