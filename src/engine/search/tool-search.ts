import type { Catalog, CatalogEntry } from '../catalog/catalog.ts';
import { Bm25 } from './bm25.ts';

/** Finds tools by what someone wants to do, or by slug. */
export class ToolSearch {
  readonly #catalog: Catalog;
  readonly #index: Bm25<CatalogEntry>;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
    // The slug is there twice because it says the most about a tool in the fewest words.
    this.#index = new Bm25(catalog.entries, ({ toolkit, tool }) =>
      [tool.slug, tool.slug, toolkit.name, tool.description, tool.keywords].join(' '),
    );
  }

  find(query: string, isAllowed: (entry: CatalogEntry) => boolean, count: number): CatalogEntry[] {
    const named = (query.match(/\w+/g) ?? []).flatMap((word) => this.#catalog.findTool(word) ?? []);
    return [...new Set([...named, ...this.#index.rank(query)])].filter(isAllowed).slice(0, count);
  }
}
