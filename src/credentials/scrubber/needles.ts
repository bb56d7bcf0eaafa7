export interface Match<Label> {
  start: number;
  end: number;
  label: Label;
}

const MAX_GRAM = 6;
const MAX_STRIDE = 32;
/** With many needles the stride shrinks as far as this, so that the filter stays small and quick to make. */
const CROWDED_STRIDE = 4;
const USUAL_MAX_GRAMS = 2 ** 16;
const MIN_FILTER_WORDS = 1024;

/**
 * Finds any of many strings, in a time that does not grow with their number.
 *
 * A gram is a run of a few characters. The search hashes one gram of the text in each stride, and a Bloom filter holds
 * the last `stride` grams of each needle, so no needle can be stepped over. The last grams are used because the keys
 * of one service all begin alike. The shortest needle sets the gram and the stride.
 */
export class Needles<Label> {
  readonly #labels = new Map<string, Label>();
  /** The needles' lengths, by the hash of their last gram. */
  readonly #lengths = new Map<number, number[]>();
  #filter = new Int32Array(0);
  #shortest = MAX_STRIDE + MAX_GRAM - 1;
  #gram = MAX_GRAM;
  #stride = MAX_STRIDE;

  set(needle: string, label: Label): void {
    this.#labels.set(needle, label);
    const fits = needle.length >= this.#shortest && this.#labels.size * this.#stride <= this.#filter.length;
    if (fits) this.#index(needle);
    else this.#indexAll(Math.min(this.#shortest, needle.length));
  }

  /** Adds every match to `matches`, in no order. They may overlap. */
  find(text: string, matches: Match<Label>[]): void {
    const filter = this.#filter;
    const gram = this.#gram;
    const stride = this.#stride;
    if (filter.length === 0) return;
    for (let at = this.#shortest; at <= text.length; at += stride) {
      const hash = hashOf(text, at, gram);
      const bits = bitsOf(hash);
      if (((filter[hash & (filter.length - 1)] as number) & bits) !== bits) continue;
      for (let end = at; end < at + stride && end <= text.length; end++) this.#endingAt(text, end, matches);
    }
  }

  #endingAt(text: string, end: number, matches: Match<Label>[]): void {
    const lengths = this.#lengths.get(hashOf(text, end, this.#gram));
    if (!lengths) return;
    for (const length of lengths) {
      const label = length <= end ? this.#labels.get(text.slice(end - length, end)) : undefined;
      if (label !== undefined) matches.push({ start: end - length, end, label });
    }
  }

  #indexAll(shortest: number): void {
    const gram = Math.min(shortest, MAX_GRAM);
    const affordable = Math.max(CROWDED_STRIDE, Math.floor(USUAL_MAX_GRAMS / this.#labels.size));
    if (gram !== this.#gram) this.#lengths.clear();
    this.#shortest = shortest;
    this.#gram = gram;
    this.#stride = Math.min(shortest - gram + 1, affordable);
    const grams = this.#labels.size * this.#stride;
    this.#filter = new Int32Array(Math.max(MIN_FILTER_WORDS, 2 ** Math.ceil(Math.log2(1.5 * grams))));
    for (const needle of this.#labels.keys()) this.#index(needle);
  }

  #index(needle: string): void {
    const filter = this.#filter;
    const last = hashOf(needle, needle.length, this.#gram);
    const lengths = this.#lengths.get(last);
    if (!lengths) this.#lengths.set(last, [needle.length]);
    else if (!lengths.includes(needle.length)) lengths.push(needle.length);
    for (let back = 0; back < this.#stride; back++) {
      const hash = hashOf(needle, needle.length - back, this.#gram);
      const word = hash & (filter.length - 1);
      filter[word] = (filter[word] as number) | bitsOf(hash);
    }
  }
}

/** The hash of the `gram` characters before `end`. */
function hashOf(text: string, end: number, gram: number): number {
  let hash = 0;
  for (let at = end - gram; at < end; at++) hash = (Math.imul(hash, 131) + text.charCodeAt(at)) | 0;
  hash = Math.imul(hash, 0x9e3779b1);
  return hash ^ (hash >>> 15);
}

/** The four bits that stand for `hash` in its word of the filter. */
function bitsOf(hash: number): number {
  const mixed = Math.imul(hash, 0x85ebca6b);
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17)) | (1 << (mixed >>> 12));
}
