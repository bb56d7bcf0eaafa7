import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Needles } from './needles.ts';

test('finds exactly what a search for each needle finds', async () => {
  const unit = fc.constantFrom('a', 'b', 'é');
  const needleSets = fc.integer({ min: 1, max: 45 }).chain((minLength) =>
    fc.uniqueArray(fc.string({ unit, minLength, maxLength: 50, size: 'max' }), {
      minLength: 1,
      maxLength: 60,
      size: 'max',
    }),
  );
  await fc.assert(
    fc.property(needleSets, fc.array(fc.nat()), (all, picks) => {
      const needles = new Needles();
      for (const each of all) needles.set(each, each);
      const text = picks.map((pick) => all[pick % all.length].slice(pick % 2)).join('');
      const matches = [];
      needles.find(text, matches);
      const expected = all.flatMap((each) =>
        [...text].flatMap((_, at) => (text.startsWith(each, at) ? `${at} ${at + each.length} ${each}` : [])),
      );
      expect(matches.map(({ start, end, label }) => `${start} ${end} ${label}`).sort()).toEqual(
        expected.sort(),
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});
