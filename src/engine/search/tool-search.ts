import type { Parts } from '../../base/parts.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import { Corpus } from './corpus.ts';
import { candidatesFor, FUSED_DEPTH, fuse } from './fusion.ts';
import { intentOf } from './intent.ts';
import { rank } from './rank.ts';
import type { SearchScope } from './scope.ts';
import { SemanticSearch } from './semantic-search.ts';
import type { SearchSettings } from './settings.ts';
import { respell, toolsSpelledIn } from './spelling.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    search: ToolSearch;
  }
}

/** The rest of a longer query is ignored. */
export const QUERY_LENGTH = 1024;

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

  /** Up to `count` tools that the scope allows, best first. */
  async find(query: string, scope: SearchScope, count: number): Promise<CatalogEntry[]> {
    const request = query.slice(0, QUERY_LENGTH).toWellFormed();
    const corpus = await Corpus.of(scope);
    const intent = intentOf(request, scope.catalog, (word) => respell(word, corpus, scope.catalog));
    const spelled = toolsSpelledIn(request, scope, corpus.indexes);
    const semantic = spelled.length === 0 && intent.words.length > 0 ? this.#semantic : undefined;

    let ranked = rank(intent, corpus, scope, semantic ? Math.max(count, FUSED_DEPTH) : count);
    if (semantic) {
      const candidates = candidatesFor(intent, ranked, corpus.indexes, scope, semantic.capacity);
      const byMeaning = await semantic.order(request, candidates);
      if (byMeaning) ranked = fuse([ranked, byMeaning.slice(0, FUSED_DEPTH)]);
    }
    const byTool = new Map([...spelled, ...ranked].map((entry) => [entry.tool, entry]));
    return [...byTool.values()].slice(0, count);
  }
}
