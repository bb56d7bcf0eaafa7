import { LRUCache } from 'lru-cache';
import type { Key } from '../../base/database/pages.ts';
import type { Parts } from '../../base/parts.ts';
import { guardUser, type User } from '../../tenancy/people/personal-access.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { Catalog } from './catalog.ts';
import { ListedToolkits, type ToolkitWithLists } from './listed-toolkits.ts';
import type { ImportRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    catalogs: Catalogs;
  }
}

/** For this long, a server may go on using a catalog that another server has changed. */
export const STALE_MS = 500;

const MAX_WORKSPACES = 10_000;
/** In characters of stored toolkits. */
const MAX_SIZE = 128_000_000;

interface Loaded {
  catalog: Catalog;
  byRevision: Map<string, Toolkit>;
  size: number;
}

interface CacheEntry {
  loaded: Promise<Loaded>;
  checkedAt: number;
  size: number;
}

/** Each workspace's catalog: the built-in one, and the toolkits that it imported. */
export class Catalogs {
  readonly builtIn: Catalog;
  readonly #parts: Parts<'db' | 'clock'>;
  readonly #toolkitOf: (row: ImportRow) => Toolkit;
  readonly #listed: ListedToolkits;
  readonly #cache = new LRUCache<string, CacheEntry>({
    max: MAX_WORKSPACES,
    maxSize: MAX_SIZE,
    // Without the cap, an oversized catalog would never be cached, and would be read again for every call.
    sizeCalculation: ({ size }) => Math.min(size + 1, MAX_SIZE / 2),
  });

  constructor(
    parts: Parts<'db' | 'clock'>,
    builtIn: Catalog,
    toolkitOf: (row: ImportRow) => Toolkit,
    withLists: ToolkitWithLists,
  ) {
    this.#listed = new ListedToolkits(parts, withLists);
    this.#toolkitOf = toolkitOf;
    this.builtIn = builtIn;
    this.#parts = parts;
  }

  /** The same object for as long as nothing changes. */
  async of(workspaceId: string): Promise<Catalog> {
    const entry = this.#cache.get(workspaceId);
    const isFresh = entry && this.#parts.clock.elapsed() - entry.checkedAt < STALE_MS;
    return isFresh ? (await entry.loaded).catalog : this.current(workspaceId);
  }

  /** With the tools that vendors' MCP servers have listed to this user's accounts, and to nobody else's. */
  async ofUser(user: User): Promise<Catalog> {
    await guardUser(this.#parts.db, user);
    return this.#listed.addTo(await this.of(user.workspaceId), user.workspaceId, user.userId);
  }

  /** For a person to look through: the workspace's, and the tools of vendors that only they have connected. */
  async toBrowse(person: User): Promise<Catalog> {
    const { workspaceId, userId } = person;
    await guardUser(this.#parts.db, person);
    return this.#listed.addTo(await this.of(workspaceId), workspaceId, workspaceId, userId);
  }

  /** As the database has it now. */
  async current(workspaceId: string): Promise<Catalog> {
    const before = this.#cache.get(workspaceId);
    const entry = {
      loaded: this.#load(workspaceId, before?.loaded),
      checkedAt: this.#parts.clock.elapsed(),
      size: before?.size ?? 0,
    };
    this.#cache.set(workspaceId, entry);
    const { catalog, size } = await entry.loaded;
    if (this.#cache.peek(workspaceId) === entry) this.#cache.set(workspaceId, { ...entry, size });
    return catalog;
  }

  /** A sort key that does not depend on the other toolkits: built in, then imported, then a session's own. */
  placeOf(toolkit: Toolkit): Key {
    const at = this.builtIn.own.indexOf(
      toolkit.kind === 'vendor_mcp' ? this.builtIn.toolkit(toolkit.slug) : toolkit,
    );
    return at === -1 ? [toolkit.isLocal ? 2 : 1, toolkit.slug] : [0, at];
  }

  async #load(workspaceId: string, loading: Promise<Loaded> | undefined): Promise<Loaded> {
    const before = await loading?.catch(() => undefined);
    const imports = this.#parts.db.selectFrom('imports').where('workspace_id', '=', workspaceId);
    const rows = await imports.select(['id', 'revision', 'size']).orderBy('slug').execute();
    if (before?.byRevision.size === rows.length && rows.every((row) => before.byRevision.has(row.revision)))
      return before;

    // A toolkit that has not changed stays the same object, and so keeps its search index.
    const byRevision = new Map<string, Toolkit>();
    for (const { id, revision } of rows) {
      const known = before?.byRevision.get(revision);
      const row = known ? undefined : await imports.selectAll().where('id', '=', id).executeTakeFirst();
      if (known) byRevision.set(revision, known);
      if (row) byRevision.set(row.revision, this.#toolkitOf(row));
    }
    const size = rows.reduce((total, row) => total + row.size, 0);
    return { catalog: this.#layered([...byRevision.values()]), byRevision, size };
  }

  /**
   * A newer release may have a toolkit with an import's slug. The workspace's accounts are the import's, so it hides
   * the built-in one. The operator's settings for that slug never apply to an import.
   */
  #layered(imported: Toolkit[]): Catalog {
    if (imported.length === 0) return this.builtIn;
    const slugs = new Set(imported.map(({ slug }) => slug));
    // A layer can replace a vendor's server, so the workspace goes on sharing the built-in catalog's search tables.
    const visible = this.builtIn.own.filter(({ slug, kind }) => kind === 'vendor_mcp' || !slugs.has(slug));
    return new Catalog(
      imported,
      visible.length === this.builtIn.own.length ? this.builtIn : new Catalog(visible),
    );
  }
}
