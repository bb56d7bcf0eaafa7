import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * Lets callers share a write: all who come in one turn of the event loop, or while the last write is under way.
 * `write` gives one result for each item, in order. If it throws, each of its callers gets the error.
 */
export function together<Item, Result = void>(
  write: (items: Item[]) => Promise<Result[] | undefined>,
): (item: Item) => Promise<Result> {
  let next: { items: Item[]; results: Promise<Result[] | undefined> } | undefined;
  let last: Promise<unknown> | undefined;

  async function writeSoon(items: Item[]): Promise<Result[] | undefined> {
    await Promise.all([last, nextTurn()]);
    next = undefined;
    return write(items);
  }

  return async (item) => {
    if (!next) {
      const items: Item[] = [];
      next = { items, results: writeSoon(items) };
      last = next.results.catch(() => {});
    }
    const at = next.items.push(item) - 1;
    return (await next.results)?.[at] as Result;
  };
}
