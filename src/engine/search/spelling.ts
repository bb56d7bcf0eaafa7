import { distance } from 'fastest-levenshtein';
import type { Catalog, CatalogEntry } from '../catalog/catalog.ts';
import type { Corpus } from './corpus.ts';
import { impliedAt, singleWordCues } from './cues.ts';
import { allowedTool, type Scope } from './scope.ts';
import type { ToolkitIndex } from './toolkit-index.ts';
import { isKnown, KNOWN_WORDS, wordOf } from './words.ts';

/** Shorter words are one slip away from too many others. */
const SHORTEST_CORRECTED = 5;
const SLUG_SLIPS = 2;

/** The allowed tools whose slugs a request holds, in any letter case and with up to two slips. */
export function toolsSpelledIn(request: string, scope: Scope, indexes: ToolkitIndex[]): CatalogEntry[] {
  const slugs = new Set(request.toUpperCase().match(/[A-Z\d]+(?:[_.-]+[A-Z\d]+)+/g));
  return [...slugs].flatMap((typed) => {
    const slug = typed.replace(/[.-]/g, '_');
    return (
      allowedTool(scope, slug) ?? (typed.includes('_') ? nearMiss(slug, scope, indexes) : undefined) ?? []
    );
  });
}

function nearMiss(slug: string, scope: Scope, indexes: ToolkitIndex[]): CatalogEntry | undefined {
  let best: CatalogEntry | undefined;
  let fewest = SLUG_SLIPS + 1;
  for (const { toolkit, tools } of indexes) {
    if (distance(slug.slice(0, toolkit.slug.length), toolkit.slug.toUpperCase()) > SLUG_SLIPS) continue;
    for (const tool of tools) {
      const slips = Math.abs(tool.slug.length - slug.length) < fewest ? distance(slug, tool.slug) : fewest;
      if (slips < fewest) [best, fewest] = [{ toolkit, tool }, slips];
    }
  }
  return best && scope.allowsTool(best) ? best : undefined;
}

/** Corrects a word that no tool has to the everyday word or app that is one slip away. */
export function respell(text: string, corpus: Corpus, catalog: Catalog): string {
  const word = wordOf(text);
  if (text.length < SHORTEST_CORRECTED || word.isStopWord || word.isTime) return text;
  if (isKnown(word, impliedAt(catalog, [text], 0)) || corpus.count(word.stem) > 0) return text;
  const apps = corpus.indexes
    .filter(({ toolkit }) => toolkit.slug[0] === text[0])
    .map(({ toolkit }) => toolkit.slug.replaceAll('_', ''));
  if (apps.includes(text)) return text;
  const singular = text.replace(/s$/, '');
  const everyday = [...KNOWN_WORDS, ...singleWordCues(catalog), ...apps];
  return everyday.find((each) => isOneSlipFrom(text, each) || isOneSlipFrom(singular, each)) ?? text;
}

/** A letter is missing or doubled, or two are swapped. A changed letter more often makes another real word. */
function isOneSlipFrom(typed: string, word: string): boolean {
  if (typed[0] !== word[0] || word.length < SHORTEST_CORRECTED) return false;
  if (typed.length !== word.length) return distance(typed, word) === 1;
  const at = [...typed].findIndex((letter, place) => letter !== word[place]);
  return `${typed.slice(0, at)}${typed[at + 1]}${typed[at]}${typed.slice(at + 2)}` === word;
}
