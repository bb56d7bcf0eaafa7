import type { CatalogEntry } from '../catalog/catalog.ts';
import type { Intent } from './intent.ts';
import type { Tally } from './postings.ts';
import { appFactor, tagFactors } from './preferences.ts';
import type { Scope } from './scope.ts';
import { type Lookup, lookupsOf } from './terms.ts';
import type { ToolkitIndex } from './toolkit-index.ts';
import { WEIGHTS } from './weights.ts';

/** The best `count` tools that the scope allows. */
export function rank(intent: Intent, indexes: ToolkitIndex[], scope: Scope, count: number): CatalogEntry[] {
  const lookups = byRarity(lookupsOf(intent), indexes);
  const factors = tagFactors(intent);
  const largest = indexes.reduce((most, { tools }) => Math.max(most, tools.length + 1), 0);
  const tally: Tally = { scores: new Float32Array(largest), nameShares: new Float32Array(largest) };
  const best: { entry: CatalogEntry; score: number }[] = [];
  let bar = 0;

  for (const index of indexes) {
    const { toolkit, tools } = index;
    const scores = scoresIn(index, lookups, factors, tally);
    const preference = appFactor(intent, toolkit.slug, scope.connected.has(toolkit.slug));
    for (let document = 0; document < tools.length; document++) {
      const score = (scores[document] ?? 0) * preference;
      const tool = score > bar ? tools[document] : undefined;
      if (!tool || !scope.allowsTool({ toolkit, tool })) continue;
      best.splice(placeOf(score, best), 0, { entry: { toolkit, tool }, score });
      if (best.length > count) best.pop();
      if (best.length === count) bar = best.at(-1)?.score ?? 0;
    }
  }
  return best.map(({ entry }) => entry);
}

/** Weighs each term by BM25's IDF over all of the indexes together, which puts their scores on one scale. */
function byRarity(lookups: Lookup[], indexes: ToolkitIndex[]): Lookup[] {
  const total = indexes.reduce((sum, { tools }) => sum + tools.length + 1, 0);
  return lookups.flatMap(({ term, weight, certainty }) => {
    let found = 0;
    for (const { postings } of indexes) found += postings.countAt(postings.slotOf(term));
    const rarity = Math.min(WEIGHTS.rarest, Math.log((total + 1) / (found + 0.5)));
    return found === 0 ? [] : [{ term, weight: weight * rarity, certainty }];
  });
}

/** The score of each of a toolkit's tools, in the tally's own array. */
function scoresIn(index: ToolkitIndex, lookups: Lookup[], factors: Float32Array, tally: Tally): Float32Array {
  const { tools, tagBits, priors, postings } = index;
  const { scores, nameShares } = tally;
  scores.fill(0, 0, tools.length + 1);
  nameShares.fill(0, 0, tools.length + 1);
  for (const { term, weight, certainty } of lookups)
    postings.credit(postings.slotOf(term), weight, certainty, tally);

  const appScore = WEIGHTS.app * (scores[tools.length] ?? 0);
  const { nameUnmatched } = WEIGHTS;
  for (let document = 0; document < tools.length; document++) {
    const nameFit = nameUnmatched + (1 - nameUnmatched) * (nameShares[document] ?? 0);
    const preference = (priors[document] ?? 1) * (factors[tagBits[document] ?? 0] ?? 1);
    scores[document] = ((scores[document] ?? 0) + appScore) * nameFit * preference;
  }
  return scores;
}

/** Of two equal scores, the earlier in the catalog stays ahead. */
function placeOf(score: number, best: { score: number }[]): number {
  return best.findLastIndex((other) => other.score >= score) + 1;
}
