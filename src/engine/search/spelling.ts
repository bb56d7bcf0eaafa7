import { distance } from 'fastest-levenshtein';
import type { Catalog, CatalogEntry } from '../catalog/catalog.ts';
import { appNameAt } from './app-names.ts';
import type { Corpus } from './corpus.ts';
import { cueAt, singleWordCues } from './cues.ts';
import { allowedTool, type SearchScope } from './scope.ts';
import type { ToolkitIndex } from './toolkit-index.ts';
import { isKnown, KNOWN_WORDS, wordOf } from './words.ts';

/** Shorter words are one typo away from too many others. */
const SHORTEST_CORRECTED = 5;
const MAX_SLUG_TYPOS = 2;

/** The allowed tools whose slugs a request holds, in any letter case and with up to two typos. */
export function toolsSpelledIn(request: string, scope: SearchScope, indexes: ToolkitIndex[]): CatalogEntry[] {
  const slugs = new Set(request.toUpperCase().match(/[A-Z\d]+(?:[_.-]+[A-Z\d]+)+/g));
  return [...slugs].flatMap((typed) => {
    const slug = typed.replace(/[.-]/g, '_');
    return (
      allowedTool(scope, slug) ?? (typed.includes('_') ? nearMiss(slug, scope, indexes) : undefined) ?? []
    );
  });
}

function nearMiss(slug: string, scope: SearchScope, indexes: ToolkitIndex[]): CatalogEntry | undefined {
  let best: CatalogEntry | undefined;
  let fewest = MAX_SLUG_TYPOS + 1;
  for (const { toolkit, tools } of indexes) {
    if (distance(slug.slice(0, toolkit.slug.length), toolkit.slug.toUpperCase()) > MAX_SLUG_TYPOS) continue;
    for (const tool of tools) {
      const typos = Math.abs(tool.slug.length - slug.length) < fewest ? distance(slug, tool.slug) : fewest;
      if (typos < fewest) [best, fewest] = [{ toolkit, tool }, typos];
    }
  }
  return best && scope.allowsTool(best) ? best : undefined;
}

/** Corrects a word that no tool has to the everyday word or app that is one typo away. */
export function respell(text: string, corpus: Corpus, catalog: Catalog): string {
  const word = wordOf(text);
  if (text.length < SHORTEST_CORRECTED || word.isStopWord || word.isTime) return text;
  if (isKnown(word, cueAt(catalog, [text], 0).implies) || corpus.count(word.stem) > 0) return text;
  const apps = corpus.indexes
    .filter(({ toolkit }) => toolkit.slug[0] === text[0])
    .map(({ toolkit }) => toolkit.slug.replaceAll('_', ''));
  if (apps.includes(text) || appNameAt(catalog, [text], 0)) return text;
  const singular = text.replace(/s$/, '');
  const everyday = [...KNOWN_WORDS, ...singleWordCues(catalog), ...apps];
  return everyday.find((each) => isOneTypoFrom(text, each) || isOneTypoFrom(singular, each)) ?? text;
}

/** A letter is missing or doubled, or two are swapped. A changed letter more often makes another real word. */
function isOneTypoFrom(typed: string, word: string): boolean {
  if (typed[0] !== word[0] || word.length < SHORTEST_CORRECTED) return false;
  if (typed.length !== word.length) return distance(typed, word) === 1;
  const at = [...typed].findIndex((letter, place) => letter !== word[place]);
  return `${typed.slice(0, at)}${typed[at + 1]}${typed[at]}${typed.slice(at + 2)}` === word;
}
