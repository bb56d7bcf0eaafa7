import { type Catalog, type CatalogEntry, isUnlisted } from '../catalog/catalog.ts';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { Corpus } from './corpus.ts';
import type { Intent } from './intent.ts';
import type { SearchScope } from './scope.ts';
import { hasTerm } from './toolkit-index.ts';
import { builtInOf } from './vendor-servers.ts';
import { contentWords, type Term, type Word } from './words.ts';

// A vendor's server has no tools until it is connected, so a search offers the app itself.

export const MOST_OFFERS = 3;
/** The share of a request's subjects that a description must have. */
const PLAIN_FIT = 2 / 3;
/** How many of the best tools get to show that they fit as well. */
const COMPARED_TOOLS = 5;

const serversByTerm = new WeakMap<Catalog, Map<Term, Toolkit[]>>();

/** What an agent or a person does to get an offered app's tools. */
export function adviceOn({ slug, name, everydayNames }: Toolkit, isPersonal: boolean): string {
  const ifMistaken = everydayNames ? ' If you meant another app, name it.' : '';
  return (
    `${name} has no tools until its server lists them to a connected account. Get a Connect Link for "${slug}" ` +
    `from COMPOSIO_MANAGE_CONNECTIONS, or run \`tollgate connect ${slug}${isPersonal ? ' --personal' : ''}\`, and then search again.${ifMistaken}`
  );
}

/**
 * The servers whose descriptions plainly fit a request while none of the `ranked` tools does, and the tools that are
 * still worth showing beside them.
 */
export function offersByDescription(
  intent: Intent,
  ranked: CatalogEntry[],
  corpus: Corpus,
  scope: SearchScope,
): { offers: Toolkit[]; tools: CatalogEntry[] } {
  const named = intent.apps.named.flatMap(({ slug }) => slug ?? []);
  const byTerm = tableOf(builtInOf(scope.catalog));
  const subjects = subjectsOf(intent);
  const serversWith = subjects.map((word) => termsOf(word).flatMap((term) => byTerm.get(term) ?? []));
  const counts = new Map<Toolkit, number>();
  for (const servers of serversWith)
    for (const server of new Set(servers)) counts.set(server, (counts.get(server) ?? 0) + 1);
  const likely = [...counts].filter(
    ([server, fit]) => fit >= PLAIN_FIT * subjects.length && mayOffer(server, named, scope),
  );
  if (likely.length === 0) return { offers: [], tools: ranked };
  // Dozens of descriptions have "account" or "page". Only a word that the usual toolkits lack points to a server.
  const rare = subjects.filter((word) => !isUsual(word, corpus, scope));
  const pointedTo = rare.flatMap((word) => serversWith[subjects.indexOf(word)] ?? []);
  const fits = likely.flatMap(([server, fit]) => (pointedTo.includes(server) ? { server, fit } : []));
  const best = Math.max(...fits.map(({ fit }) => fit));

  function inTool(words: Word[], { toolkit, tool }: CatalogEntry): number {
    const index = corpus.indexes.find((each) => each.toolkit === toolkit);
    const isIt = ({ slug }: Tool): boolean => slug === (tool.aliasOf ?? tool.slug);
    return words.filter((word) => index && termsOf(word).some((term) => hasTerm(index, term, isIt))).length;
  }
  if (fits.length === 0 || ranked.slice(0, COMPARED_TOOLS).some((entry) => inTool(subjects, entry) >= best))
    return { offers: [], tools: ranked };
  return {
    offers: fits.flatMap(({ server, fit }) => (fit === best ? server : [])).slice(0, MOST_OFFERS),
    // A tool that has none of the rare words only looks like what was asked for.
    tools: named.length > 0 ? ranked : ranked.filter((entry) => inTool(rare, entry) > 0),
  };
}

/** For a scope that has no tools at all, and so few servers that any request is likely to be for one of them. */
export function onlyServersIn({ catalog, allowsToolkit }: SearchScope): Toolkit[] {
  const servers = catalog.toolkits.filter((toolkit) => isUnlisted(toolkit) && allowsToolkit(toolkit.slug));
  return servers.length <= MOST_OFFERS ? servers : [];
}

/** What a request is about: its words without the verb, names, times and free text. */
function subjectsOf({ words, verb }: Intent): Word[] {
  return [...new Set(words.flatMap(({ word, weight }) => (weight === 1 && word !== verb ? word : [])))];
}

function termsOf({ stem, things }: Word): Term[] {
  return [stem, ...things];
}

/** Whether a hand-written tool has the word, or a toolkit that the user imported or connected. */
function isUsual({ stem }: Word, { indexes }: Corpus, { connected }: SearchScope): boolean {
  return indexes.some((index) => {
    const { kind, slug } = index.toolkit;
    if (kind === 'imported' || connected.has(slug)) return index.postings.has(stem);
    return kind === 'written' && hasTerm(index, stem, ({ isCompiled }) => !isCompiled);
  });
}

function tableOf(builtIn: Catalog): Map<Term, Toolkit[]> {
  let byTerm = serversByTerm.get(builtIn);
  if (!byTerm) {
    byTerm = new Map();
    for (const server of builtIn.own.filter(isUnlisted))
      for (const term of contentWords(server.description).flatMap(termsOf))
        byTerm.set(term, [...(byTerm.get(term) ?? []), server]);
    serversByTerm.set(builtIn, byTerm);
  }
  return byTerm;
}

function mayOffer(server: Toolkit, named: string[], { catalog, allowsToolkit }: SearchScope): boolean {
  const { slug, partOf, sameAppAs = [] } = server;
  // Once it is connected, the user's catalog has another toolkit in its place.
  if (!allowsToolkit(slug) || catalog.findToolkit(slug) !== server) return false;
  if (named.length > 0) return named.some((app) => app === partOf || sameAppAs.includes(app));
  return !sameAppAs.some(allowsToolkit);
}
