/** Well under the 500 KB that Notion takes in a request. */
export const MAX_BYTES = 400_000;
/** The most items that any list in a request may have. */
export const MAX_ITEMS = 100;

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** Splits items into batches of at most `MAX_ITEMS`, whose weights add up to at most 1. No items give one empty batch. */
export function inBatches<Item>(items: Item[], weigh: (item: Item) => number): Item[][] {
  let batch: Item[] = [];
  const batches = [batch];
  let load = 0;
  for (const item of items) {
    const weight = weigh(item);
    if (batch.length === MAX_ITEMS || (batch.length > 0 && load + weight > 1)) {
      batch = [];
      batches.push(batch);
      load = 0;
    }
    batch.push(item);
    load += weight;
  }
  return batches;
}
