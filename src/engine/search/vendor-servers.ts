import { type Catalog, type CatalogEntry, isUnlisted } from '../catalog/catalog.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { SearchScope } from './scope.ts';

// An app may have both a toolkit of Tollgate's own and its vendor's MCP servers.

/** How many of a connected server's tools go before those of the toolkit that it stands in for. */
const PLACES = 3;

const serversByApp = new WeakMap<Catalog, Map<string, string[]>>();

/** The layer that holds the whole directory. A user's layer has only the servers that they connected. */
export function builtInOf(catalog: Catalog): Catalog {
  return catalog.parent ? builtInOf(catalog.parent) : catalog;
}

/** The allowed servers for the app that has this slug, or for a part of it. */
export function serversFor(slug: string, { catalog, allowsToolkit }: SearchScope): Toolkit[] {
  const builtIn = builtInOf(catalog);
  const byApp = serversByApp.get(builtIn) ?? byAppOf(builtIn.own);
  serversByApp.set(builtIn, byApp);
  return (byApp.get(slug) ?? []).filter(allowsToolkit).map((each) => catalog.toolkit(each));
}

function byAppOf(toolkits: Toolkit[]): Map<string, string[]> {
  const byApp = new Map<string, string[]>();
  for (const { slug, partOf, sameAppAs = partOf ? [partOf] : [] } of toolkits)
    for (const app of sameAppAs) byApp.set(app, [...(byApp.get(app) ?? []), slug]);
  return byApp;
}

/** By the slug of each toolkit that has no account: the vendor's server that is connected instead. */
export function connectedInstead({ catalog, connected, allowsToolkit }: SearchScope): Map<string, string> {
  const instead = new Map<string, string>();
  for (const slug of connected) {
    const server = catalog.findToolkit(slug);
    if (!server?.sameAppAs || isUnlisted(server) || !allowsToolkit(slug)) continue;
    for (const own of server.sameAppAs) if (!connected.has(own)) instead.set(own, slug);
  }
  return instead;
}

/**
 * Tollgate's own tools have the examples and cues that tell which app a request is for. So they are ranked as usual,
 * and then the best tools of the server that is connected instead go before the first of them.
 */
export function withServersFirst(
  ranked: CatalogEntry[],
  instead: Map<string, string>,
  bestOf: (server: string, count: number) => CatalogEntry[],
): CatalogEntry[] {
  const placed = new Set<string>();
  return ranked.flatMap((entry) => {
    const server = instead.get(entry.toolkit.slug);
    if (!server || placed.has(server)) return [entry];
    placed.add(server);
    return [...bestOf(server, PLACES), entry];
  });
}
