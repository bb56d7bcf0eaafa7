import type { Parts } from '../../base/parts.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { chooseApps } from './app-choice.ts';
import { Corpus } from './corpus.ts';
import { candidatesFor, FUSED_DEPTH, fuse } from './fusion.ts';
import { intentOf } from './intent.ts';
import { offersByDescription, onlyServersIn } from './offers.ts';
import { rank } from './rank.ts';
import type { SearchScope } from './scope.ts';
import { SemanticSearch } from './semantic-search.ts';
import type { SearchSettings } from './settings.ts';
import { respell, toolsSpelledIn } from './spelling.ts';
import { connectedInstead, withServersFirst } from './vendor-servers.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    search: ToolSearch;
  }
}

/** The rest of a longer query is ignored. */
export const QUERY_LENGTH = 1024;

export interface Findings {
  /** Best first. */
  tools: CatalogEntry[];
  /** The vendors' servers that fit the request, and have no tools until they are connected. */
  offers: Toolkit[];
  /** For each app that the request names and the search cannot use, why not and how to add it. */
  missing: string[];
}

/** Finds tools by what someone wants to do, or by slug. */
export class ToolSearch {
  readonly #semantic: SemanticSearch | undefined;

  constructor(
    parts: Parts<'clock' | 'limits' | 'log' | 'outbound' | 'secretVariables'>,
    settings: SearchSettings,
  ) {
    const url = settings.embeddings_url;
    this.#semantic = url === undefined ? undefined : new SemanticSearch(parts, url, settings);
  }

  /** Up to `count` tools that the scope allows. If the request names apps, only theirs. */
  async find(query: string, scope: SearchScope, count: number): Promise<Findings> {
    const request = query.slice(0, QUERY_LENGTH).toWellFormed();
    const everything = await Corpus.of(scope);
    const intent = intentOf(request, scope.catalog, (word) => respell(word, everything, scope.catalog));
    const spelled = toolsSpelledIn(request, scope, everything.indexes);
    const { slugs, offers, missing } = chooseApps(intent, everything, scope);
    if (slugs.length === 0 && offers.length + missing.length > 0) {
      const tools = withoutRepeats(spelled).slice(0, count);
      return tools.length > 0 ? { tools, offers: [], missing: [] } : { tools, offers, missing };
    }
    const onlyServers = everything.indexes.length === 0 ? onlyServersIn(scope) : [];
    if (onlyServers.length > 0) return { tools: [], offers: onlyServers, missing };

    const corpus = slugs.length > 0 ? everything.only(slugs) : everything;
    const semantic = spelled.length === 0 && intent.words.length > 0 ? this.#semantic : undefined;
    const instead = connectedInstead(scope);
    const preferring = { ...scope, connected: new Set([...scope.connected, ...instead.keys()]) };

    let ranked = rank(intent, corpus, preferring, semantic ? Math.max(count, FUSED_DEPTH) : count);
    const described =
      spelled.length + offers.length === 0
        ? offersByDescription(intent, ranked, corpus, scope)
        : { offers, tools: ranked };
    ranked = described.tools;
    if (semantic) {
      const candidates = candidatesFor(ranked, corpus.indexes, scope, semantic.capacity);
      const byMeaning = await semantic.order(request, candidates);
      if (byMeaning) ranked = fuse([ranked, byMeaning.slice(0, FUSED_DEPTH)]);
    }
    ranked = withServersFirst(ranked, instead, (server, places) =>
      rank(intent, corpus.only([server]), scope, places),
    );
    return {
      tools: withoutRepeats([...spelled, ...ranked]).slice(0, count),
      offers: described.offers,
      missing,
    };
  }
}

/** A tool and its aliases share one place. */
function withoutRepeats(entries: CatalogEntry[]): CatalogEntry[] {
  const byTool = Map.groupBy(entries, ({ tool }) => tool.aliasOf ?? tool.slug);
  return [...byTool.values()].flatMap((same) => same.slice(0, 1));
}
