import { folded } from './directory.ts';

type Texts = (string | undefined)[];

/** The items that have `query` as a name, then in a name, then in their details. Slack has no such search. */
export function bestMatches<Item>(
  items: Item[],
  query: string,
  isExact: boolean | undefined,
  textsOf: (item: Item) => { names: Texts; details: Texts },
): Item[] {
  const words = query.split(/[\s_-]+/);
  const holdsQuery = (text = ''): boolean => words.every((word) => folded(text).includes(word));
  const ranks: Item[][] = [[], [], []];
  for (const item of items) {
    const { names, details } = textsOf(item);
    const tests = [
      names.some((name = '') => folded(name) === query),
      names.some(holdsQuery),
      details.some(holdsQuery),
    ];
    ranks[tests.indexOf(true)]?.push(item);
  }
  return ranks.slice(0, isExact ? 1 : undefined).flat();
}
