import { type Catalog, isUnlisted } from '../catalog/catalog.ts';
import { lazily } from '../toolkit/schema.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { WELL_KNOWN_APPS } from './well-known-apps.ts';
import { contentWords, split, type Term } from './words.ts';

const LONGEST_NAME = 4;

/** An app that a request can name. */
export interface NamedApp {
  name: string;
  /** Undefined if the catalog lacks it. */
  slug?: string;
  /** It is a vendor's server that has no tools yet. */
  isUnlisted?: boolean;
  /** The stems of the words for what it holds and does. */
  subjects(): ReadonlySet<Term>;
}

/** One spelling of a name, and the apps that go by it. */
export interface AppName {
  apps: NamedApp[];
  /** It may be an ordinary word, as Box is, so the words around it have to show that it is a name. */
  isAmbiguous: boolean;
}

type Names = Map<string, AppName>;

const namesByLayer = new WeakMap<Catalog, Names>();

/** Names lose their spaces, so that "Google Calendar", "google-calendar" and "googlecalendar" are one. */
const spellingOf = (name: string): string => split(name).join('').toLowerCase();

const stemsOf = (text: string): Set<Term> => new Set(contentWords(text).map(({ stem }) => stem));

const wellKnownNames = lazily((): Names => {
  const names: Names = new Map();
  for (const kind of WELL_KNOWN_APPS) {
    const subjects = lazily(() => stemsOf(kind.subjects));
    for (const name of kind.names.split(', '))
      names.set(spellingOf(name), { apps: [{ name, subjects }], isAmbiguous: true });
  }
  return names;
});

/** The longest name at `words[at]`, and its length in words. */
export function appNameAt(
  catalog: Catalog,
  words: string[],
  at: number,
): (AppName & { length: number }) | undefined {
  for (let length = Math.min(LONGEST_NAME, words.length - at); length > 0; length--) {
    const spelling = words.slice(at, at + length).join('');
    const name = nameIn(catalog, spelling) ?? wellKnownNames().get(spelling);
    if (name) return { ...name, length };
  }
  return undefined;
}

function nameIn(layer: Catalog | undefined, spelling: string): AppName | undefined {
  if (!layer) return undefined;
  const names = namesByLayer.get(layer) ?? namesOf(layer.own);
  namesByLayer.set(layer, names);
  return merged(nameIn(layer.parent, spelling), names.get(spelling));
}

function merged(first: AppName | undefined, second: AppName | undefined): AppName | undefined {
  if (!first || !second) return first ?? second;
  // A server with a user's tools takes the place of the same one without them.
  const kept = first.apps.filter(({ slug }) => !second.apps.some((app) => app.slug === slug));
  return { apps: [...kept, ...second.apps], isAmbiguous: first.isAmbiguous || second.isAmbiguous };
}

function namesOf(toolkits: Toolkit[]): Names {
  const names: Names = new Map();
  for (const toolkit of toolkits) {
    const { slug, name, kind, aliases = [], everydayNames = [] } = toolkit;
    const apps = [
      { name, slug, isUnlisted: isUnlisted(toolkit), subjects: lazily(() => subjectsOf(toolkit)) },
    ];
    // People also say "a Google Doc" and "a Google Sheet".
    const singular = name.includes(' ') ? name.replace(/s$/, '') : name;
    // "My Zoom meetings" is a request for Zoom, though a server for a part of it has the slug zoom_meetings.
    const slugs = name.endsWith(' MCP') && !slug.endsWith('_mcp') ? [] : [slug];
    const everyday = everydayNames.map(spellingOf);
    const saysWhichAreEveryday = kind === 'written' || kind === 'vendor_mcp';
    for (const spelling of new Set([...slugs, name, singular, ...aliases, ...everyday].map(spellingOf))) {
      const isAmbiguous = saysWhichAreEveryday
        ? everyday.includes(spelling) || everyday.includes(`${spelling}s`)
        : /^\p{L}\p{Ll}*$/u.test(name);
      const same = merged(names.get(spelling), { apps, isAmbiguous });
      if (same) names.set(spelling, same);
    }
  }
  return names;
}

function subjectsOf({ slug, kind, description, category, cues = [], tools }: Toolkit): Set<Term> {
  const actions = tools
    .filter(({ isCompiled }) => kind !== 'written' || !isCompiled)
    .map((tool) => tool.slug.slice(slug.length));
  return stemsOf([description, category, ...cues.map(({ words }) => words), ...actions].join(', '));
}
