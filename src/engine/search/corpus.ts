import { type Catalog, isUnlisted } from '../catalog/catalog.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { SearchScope } from './scope.ts';
import { ROW, RowBuffer, TermTable } from './term-table.ts';
import type { Lookup } from './terms.ts';
import { indexOf, STEPS, type ToolkitIndex } from './toolkit-index.ts';
import { WEIGHTS } from './weights.ts';
import type { Term } from './words.ts';

/** What has been indexed of one layer of a catalog. */
interface Layer {
  /** Its own toolkits, without the vendors' servers that have no tools. */
  toolkits: Toolkit[];
  /** In the same order. */
  indexes: (ToolkitIndex | undefined)[];
  /**
   * Which of them have each term, so that a search need not ask every one. A row is a toolkit, how many of its
   * documents have the term, and the most that the term adds to any of its tools. Unset while out of date.
   */
  directory: TermTable | undefined;
}

/** A layer's directory, and for each of its toolkits the place in the corpus, or -1. */
interface Part {
  directory: TermTable;
  places: number[];
}

const layers = new WeakMap<Catalog, Layer>();

/** The toolkits that one search covers. Term counts cover only these, whatever else has been indexed. */
export class Corpus {
  readonly indexes: ToolkitIndex[] = [];
  readonly #parts: Part[] = [];

  /** Loads and indexes the allowed toolkits that no search has needed yet. */
  static async of(scope: SearchScope): Promise<Corpus> {
    const corpus = new Corpus();
    await corpus.#include(scope.catalog, scope);
    return corpus;
  }

  async #include(catalog: Catalog, scope: SearchScope): Promise<void> {
    if (catalog.parent) await this.#include(catalog.parent, scope);
    const layer = layers.get(catalog) ?? layerOf(catalog);
    layers.set(catalog, layer);
    const places: number[] = [];
    for (const toolkit of layer.toolkits) {
      const at = places.length;
      const isAllowed = scope.allowsToolkit(toolkit.slug);
      const index = isAllowed ? (layer.indexes[at] ?? (await indexOf(toolkit))) : undefined;
      if (index && !layer.indexes[at]) [layer.indexes[at], layer.directory] = [index, undefined];
      places.push(index ? this.indexes.push(index) - 1 : -1);
    }
    layer.directory ??= directoryOf(layer.indexes);
    this.#parts.push({ directory: layer.directory, places });
  }

  /** The part of it that is in these toolkits. */
  only(slugs: string[]): Corpus {
    const corpus = new Corpus();
    const moved = this.indexes.map((index) =>
      slugs.includes(index.toolkit.slug) ? corpus.indexes.push(index) - 1 : -1,
    );
    for (const { directory, places } of this.#parts)
      corpus.#parts.push({
        directory,
        places: places.map((place) => (place === -1 ? -1 : (moved[place] ?? -1))),
      });
    return corpus;
  }

  /** How many documents have the term. */
  count(term: Term): number {
    let count = 0;
    for (const { directory, places } of this.#parts) {
      const { starts, rows } = directory;
      const slot = directory.slotOf(term);
      for (let row = starts[slot] ?? 0, end = starts[slot + 1] ?? 0; row < end; row += ROW) {
        if (places[rows[row] ?? 0] !== -1) count += rows[row + 1] ?? 0;
      }
    }
    return count;
  }

  /** For each toolkit, an upper bound on the word score of its tools. */
  ceilings(lookups: Lookup[]): Float64Array {
    const ceilings = new Float64Array(this.indexes.length);
    for (const { directory, places } of this.#parts) {
      const { starts, rows } = directory;
      for (const { term, weight } of lookups) {
        const slot = directory.slotOf(term);
        const perStep = weight / STEPS;
        for (let row = starts[slot] ?? 0, end = starts[slot + 1] ?? 0; row < end; row += ROW) {
          const place = places[rows[row] ?? 0] ?? -1;
          if (place !== -1) ceilings[place] = (ceilings[place] ?? 0) + perStep * (rows[row + 2] ?? 0);
        }
      }
    }
    return ceilings;
  }
}

function layerOf({ own }: Catalog): Layer {
  const toolkits = own.filter((toolkit) => !isUnlisted(toolkit));
  return { toolkits, indexes: toolkits.map(() => undefined), directory: undefined };
}

function directoryOf(indexes: Layer['indexes']): TermTable {
  const gathered = new RowBuffer(
    indexes.reduce((sum, index) => sum + (index?.postings.terms.length ?? 0), 0),
  );
  let largest = indexes.length;
  for (const [at, index] of indexes.entries()) {
    if (!index) continue;
    const { terms, starts, rows } = index.postings;
    largest = Math.max(largest, index.tools.length + 1);
    for (let slot = 0; slot < terms.length; slot++) {
      const start = starts[slot] ?? 0;
      const end = starts[slot + 1] ?? 0;
      let inTool = 0;
      let inApp = 0;
      for (let row = start; row < end; row += ROW) {
        if (rows[row] === index.tools.length) inApp = rows[row + 1] ?? 0;
        else inTool = Math.max(inTool, rows[row + 1] ?? 0);
      }
      // Rounded up with a margin, so that floating-point error cannot put a score above this bound.
      const most = Math.ceil(inTool + WEIGHTS.app * inApp) + 1;
      if (start < end) gathered.add(terms[slot] ?? 0, at, (end - start) / ROW, most);
    }
  }
  return new TermTable(gathered, largest);
}
