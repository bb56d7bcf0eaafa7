import { LRUCache } from 'lru-cache';
import { prepared } from '../../base/database/prepared.ts';
import type { Parts } from '../../base/parts.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { Catalog } from './catalog.ts';
import type { ToolListRow } from './rows.ts';

/** In characters of stored tools. */
const MAX_SIZE = 64_000_000;

type ListHead = Pick<ToolListRow, 'id' | 'slug' | 'revision' | 'size'>;

/** A vendor's toolkit, with the tools of these lists. */
export type ToolkitWithLists = (vendor: Toolkit, lists: ToolListRow[]) => Toolkit;

const listsOf = prepared((db, workspaceId: string, userId: string) =>
  db
    .selectFrom('tool_lists')
    .innerJoin('accounts', 'accounts.id', 'tool_lists.id')
    .select(['tool_lists.id', 'slug', 'revision', 'size', 'status'])
    .where('tool_lists.workspace_id', '=', workspaceId)
    .where('tool_lists.user_id', '=', userId)
    .orderBy('slug')
    .orderBy('tool_lists.id'),
);

/** Adds to a workspace's catalog the tools that vendors' servers have listed to one user's accounts. */
export class ListedToolkits {
  readonly #parts: Parts<'db'>;
  readonly #toolkitOf: ToolkitWithLists;
  /** A list's revision is a hash of its tools, so users who have the same tools share them and their search index. */
  readonly #toolkits = new LRUCache<string, Toolkit>({ maxSize: MAX_SIZE });
  readonly #catalogs = new LRUCache<string, Catalog>({ maxSize: MAX_SIZE });

  constructor(parts: Parts<'db'>, toolkitOf: ToolkitWithLists) {
    this.#parts = parts;
    this.#toolkitOf = toolkitOf;
  }

  /** A second user's lists fill in for the vendors of which the first has none. */
  async addTo(shared: Catalog, workspaceId: string, userId: string, secondId?: string): Promise<Catalog> {
    const first = await listsOf(this.#parts.db, workspaceId, userId);
    const second = secondId ? await listsOf(this.#parts.db, workspaceId, secondId) : [];
    const all = [...first, ...second.filter(({ slug }) => !first.some((head) => head.slug === slug))];
    // Only an active account's list is refreshed. Another's serves only so that a call can say what to reconnect.
    const active = new Set(all.flatMap(({ slug, status }) => (status === 'ACTIVE' ? slug : [])));
    const heads = all.filter(
      ({ slug, status }) =>
        shared.findToolkit(slug)?.kind === 'vendor_mcp' && (status === 'ACTIVE' || !active.has(slug)),
    );
    if (heads.length === 0) return shared;
    const key = `${workspaceId} ${keyOf(heads)}`;
    const known = this.#catalogs.get(key);
    if (known?.parent === shared) return known;

    const toolkits = await Promise.all(
      Array.from(
        Map.groupBy(heads, ({ slug }) => slug),
        ([slug, own]) => this.#load(shared.toolkit(slug), own),
      ),
    );
    const catalog = new Catalog(toolkits, shared);
    this.#catalogs.set(key, catalog, { size: sizeOf(heads) });
    return catalog;
  }

  async #load(vendor: Toolkit, heads: ListHead[]): Promise<Toolkit> {
    const known = this.#toolkits.get(keyOf(heads));
    if (known) return known;
    const ids = heads.map(({ id }) => id);
    const lists = await this.#parts.db
      .selectFrom('tool_lists')
      .selectAll()
      .where('id', 'in', ids)
      .orderBy('id')
      .execute();
    const toolkit = this.#toolkitOf(vendor, lists);
    // A list may have changed since its head was read.
    if (lists.length > 0) this.#toolkits.set(keyOf(lists), toolkit, { size: sizeOf(lists) });
    return toolkit;
  }
}

function keyOf(heads: ListHead[]): string {
  return heads.map(({ slug, revision }) => `${slug} ${revision}`).join(' ');
}

/** Without the cap, an oversized entry would never be cached, and would be read again for every call. */
function sizeOf(heads: ListHead[]): number {
  return Math.min(
    MAX_SIZE / 2,
    heads.reduce((total, { size }) => total + size, 1),
  );
}
