import type { CatalogEntry } from '../catalog/catalog.ts';
import type { Intent } from './intent.ts';
import type { Tally } from './postings.ts';
import { appFactor, traitFactors } from './preferences.ts';
import type { Scope } from './scope.ts';
import { lookupsOf } from './terms.ts';
import type { ToolkitIndex } from './toolkit-index.ts';
import { WEIGHTS } from './weights.ts';

/** The best `count` tools that the scope allows. A term's rarity is taken over all of `indexes` together. */
export function rank(intent: Intent, indexes: ToolkitIndex[], scope: Scope, count: number): CatalogEntry[] {
  const total = indexes.reduce((sum, { tools }) => sum + tools.length + 1, 0);
  const lookups = lookupsOf(intent).map(({ term, weight, certainty }) => {
    const rows = indexes.map(({ postings }) => postings.rowOf(term));
    const found = indexes.reduce((sum, { postings }, at) => sum + postings.countAt(rows[at] ?? -1), 0);
    return { rows, certainty, weight: weight * Math.log(1 + (total - found + 0.5) / (found + 0.5)) };
  });
  const factors = traitFactors(intent);
  const largest = indexes.reduce((most, { tools }) => Math.max(most, tools.length + 1), 0);
  const tally: Tally = { scores: new Float32Array(largest), nameShares: new Float32Array(largest) };
  const best: { entry: CatalogEntry; score: number }[] = [];
  const { nameUnmatched } = WEIGHTS;
  let bar = 0;

  for (const [at, { toolkit, tools, traits, postings }] of indexes.entries()) {
    const { scores, nameShares } = tally;
    scores.fill(0, 0, tools.length + 1);
    nameShares.fill(0, 0, tools.length + 1);
    for (const { rows, weight, certainty } of lookups) {
      const row = rows[at] ?? -1;
      if (row >= 0) postings.credit(row, weight, certainty, tally);
    }
    const appScore = WEIGHTS.app * (scores[tools.length] ?? 0);
    const preference = appFactor(intent, toolkit.slug, scope.connected.has(toolkit.slug));

    for (let document = 0; document < tools.length; document++) {
      const fit = nameUnmatched + (1 - nameUnmatched) * (nameShares[document] ?? 0);
      const score =
        ((scores[document] ?? 0) + appScore) * fit * preference * (factors[traits[document] ?? 0] ?? 1);
      const tool = score > bar ? tools[document] : undefined;
      if (!tool || !scope.allowsTool({ toolkit, tool })) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, {
        entry: { toolkit, tool },
        score,
      });
      if (best.length > count) best.pop();
      if (best.length === count) bar = best.at(-1)?.score ?? 0;
    }
  }
  return best.map(({ entry }) => entry);
}
