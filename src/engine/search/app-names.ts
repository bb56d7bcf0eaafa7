import type { Catalog } from '../catalog/catalog.ts';
import { split } from './words.ts';

const LONGEST_NAME = 4;

const namesByLayer = new WeakMap<Catalog, Map<string, string[]>>();

/** The slugs of the toolkits that go by the longest name at `words[at]`, and that name's length in words. */
export function appsNamedAt(
  catalog: Catalog | undefined,
  words: string[],
  at: number,
): { slugs: string[]; length: number } | undefined {
  for (let length = Math.min(LONGEST_NAME, words.length - at); length > 0; length--) {
    const slugs = appsCalled(catalog, words.slice(at, at + length).join(''));
    if (slugs.length > 0) return { slugs, length };
  }
  return undefined;
}

function appsCalled(layer: Catalog | undefined, name: string): string[] {
  return layer ? [...appsCalled(layer.parent, name), ...(namesIn(layer).get(name) ?? [])] : [];
}

/** Names lose their spaces, so that "Google Calendar", "google-calendar" and "googlecalendar" are one. */
function namesIn(layer: Catalog): Map<string, string[]> {
  let names = namesByLayer.get(layer);
  if (!names) {
    names = new Map();
    for (const { slug, name, aliases = [] } of layer.own) {
      const spellings = [slug, name, ...aliases].map((each) => split(each).join('').toLowerCase());
      // People also say "a Google Doc" and "a Google Sheet".
      if (name.includes(' ')) spellings.push(...spellings.slice(1, 2).map((each) => each.replace(/s$/, '')));
      for (const spelling of new Set(spellings)) names.set(spelling, [...(names.get(spelling) ?? []), slug]);
    }
    namesByLayer.set(layer, names);
  }
  return names;
}
