import type { Services } from '../../base/services.ts';
import { type Catalog, type CatalogEntry, entriesOf } from '../catalog/catalog.ts';
import { Bm25 } from './bm25.ts';
import type { SearchSettings } from './settings.ts';

/** What one search may find. */
export interface Scope {
  catalog: Catalog;
  allowsToolkit(slug: string): boolean;
  allowsTool(entry: CatalogEntry): boolean;
  /** The slugs of the toolkits that have an account. */
  connected: ReadonlySet<string>;
}

/** Finds tools by what someone wants to do, or by slug. */
export class ToolSearch {
  readonly #indexes = new WeakMap<Catalog, Bm25<CatalogEntry>>();

  // biome-ignore lint/complexity/noUselessConstructor: the embedder needs these
  constructor(_services: Services, _settings: SearchSettings) {}

  async find(query: string, { catalog, allowsTool }: Scope, count: number): Promise<CatalogEntry[]> {
    const index = this.#indexes.get(catalog) ?? indexOf(catalog);
    this.#indexes.set(catalog, index);
    const named = (query.match(/\w+/g) ?? []).flatMap((word) => catalog.findTool(word) ?? []);
    return [...new Set([...named, ...index.rank(query)])].filter(allowsTool).slice(0, count);
  }
}

function indexOf({ toolkits }: Catalog): Bm25<CatalogEntry> {
  // The slug is there twice because it says the most about a tool in the fewest words.
  return new Bm25(
    toolkits.flatMap((toolkit) => [...entriesOf(toolkit).values()]),
    ({ toolkit, tool }) => [tool.slug, tool.slug, toolkit.name, tool.description, tool.keywords].join(' '),
  );
}
