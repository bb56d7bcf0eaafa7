import { isContainer, type JsonObject } from './json.ts';
import { keysOf } from './large-json/assembly.ts';
import { isLarge } from './large-json/pieces.ts';

/** The smallest budget that a value can be cut to: enough for a "[cut: …]" mark. */
const MARK_ROOM = 40;

export function sizeOf(value: unknown): number {
  return JSON.stringify(value)?.length ?? 0;
}

/** Measures a large value only until it is over the budget. */
export function fitsIn(value: unknown, budget: number): boolean {
  return (isLarge(value) ? new Cutter(budget).sizeOf(value) : sizeOf(value)) <= budget;
}

/** Cuts a JSON value to `budget` characters. It stays valid JSON, and each cut is marked where it was made. */
export function fit(value: unknown, budget: number): unknown {
  return fitsIn(value, budget) ? value : new Cutter(budget).fit(value, budget);
}

/** Shares `budget` fairly: small values stay whole, and the large ones split what is left. */
export function fitEach(values: unknown[], budget: number): unknown[] {
  return fitsIn(values, budget) ? [...values] : new Cutter(budget).fitEach(values, budget);
}

/** Cuts to budgets of up to `maxBudget`. A value that was cut before can be cut again, and its marks then add up. */
class Cutter {
  readonly #maxBudget: number;
  /** Without this cache, each level would measure everything below it again. */
  readonly #sizes = new Map<object, number>();

  constructor(maxBudget: number) {
    this.#maxBudget = maxBudget;
  }

  /** Exact up to `maxBudget`. Past that it stops counting. */
  sizeOf(value: unknown): number {
    if (typeof value === 'string' && value.length > this.#maxBudget) return value.length;
    if (!isContainer(value) || typeof value.toJSON === 'function') return sizeOf(value);
    const size = this.#sizes.get(value) ?? this.#measure(value);
    this.#sizes.set(value, size);
    return size;
  }

  fit(value: unknown, budget: number): unknown {
    if (this.sizeOf(value) <= budget) return value;
    if (typeof value === 'string') return fitText(value, budget - MARK_ROOM);
    // A number is shown whole or not at all.
    if (!isContainer(value)) return sizeOf(value) > MARK_ROOM ? '[cut]' : value;
    if (budget < 3 * MARK_ROOM) return '[cut]';
    const room = budget - MARK_ROOM;
    return Array.isArray(value) ? this.#fitList(value, room) : this.#fitFields(value, room);
  }

  fitEach(values: unknown[], budget: number): unknown[] {
    const fitted = [...values];
    const smallestFirst = values
      .map((value, at) => ({ at, size: this.sizeOf(value) }))
      .sort((a, b) => a.size - b.size);
    let left = budget;
    for (const [done, { at }] of smallestFirst.entries()) {
      fitted[at] = this.fit(values[at], Math.floor(left / (values.length - done)));
      left -= this.sizeOf(fitted[at]);
    }
    return fitted;
  }

  #measure(container: JsonObject): number {
    const isList = Array.isArray(container);
    let size = 1;
    for (const key of isList ? container.keys() : keysOf(container)) {
      const own = this.sizeOf(container[key]);
      if (isList) size += (own || 'null'.length) + 1;
      else if (own > 0) size += this.sizeOf(key) + own + 2;
      if (size > this.#maxBudget) break;
    }
    return Math.max(size, 2);
  }

  #fitList(items: unknown[], room: number): unknown[] {
    const cutBefore = countIn(items.at(-1), /^\[cut: (\d+) more items\]$/);
    const count = items.length - (cutBefore > 0 ? 1 : 0);
    const whole = leading(items, room, (item) => this.sizeOf(item) + 1).slice(0, count);
    const kept = whole.length > 0 ? whole : [this.fit(items[0], room)];
    const more = count + cutBefore - kept.length;
    return more > 0 ? [...kept, `[cut: ${more} more items]`] : kept;
  }

  #fitFields(object: JsonObject, room: number): object {
    const cutBefore = countIn(object['[cut]'], /^(\d+) more fields$/);
    const keys = cutBefore > 0 ? keysOf(object).filter((key) => key !== '[cut]') : keysOf(object);
    const keyCost = (key: string): number => this.sizeOf(key) + 2;
    const kept = leading(keys, room, (key) => keyCost(key) + MARK_ROOM);
    const values = this.fitEach(
      kept.map((key) => object[key]),
      kept.reduce((left, key) => left - keyCost(key), room),
    );
    const fitted = Object.fromEntries(kept.map((key, at) => [key, values[at]]));
    const more = keys.length + cutBefore - kept.length;
    return more > 0 ? { ...fitted, '[cut]': `${more} more fields` } : fitted;
  }
}

function fitText(whole: string, room: number): string {
  const [mark = '', cutBefore = 0] = /\[cut: (\d+) more characters\]$/.exec(whole.slice(-MARK_ROOM)) ?? [];
  const length = whole.length - mark.length;
  let kept = whole.slice(0, Math.max(0, Math.min(room, length)));
  // Escapes make text longer as JSON, so shrink in proportion until it fits.
  while (kept && sizeOf(kept) > room) kept = kept.slice(0, Math.floor((kept.length * room) / sizeOf(kept)));
  return `${kept.toWellFormed()}[cut: ${length + Number(cutBefore) - kept.length} more characters]`;
}

/** The number in an earlier cut's mark, or 0 if `value` is not a mark. */
function countIn(value: unknown, mark: RegExp): number {
  return typeof value === 'string' && value.length < MARK_ROOM ? Number(mark.exec(value)?.[1] ?? 0) : 0;
}

function leading<Item>(items: Item[], room: number, costOf: (item: Item) => number): Item[] {
  let left = room;
  const end = items.findIndex((item) => {
    left -= costOf(item);
    return left < 0;
  });
  return end === -1 ? items : items.slice(0, end);
}
