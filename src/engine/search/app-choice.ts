import { isUnlisted } from '../catalog/catalog.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { NamedApp } from './app-names.ts';
import type { Corpus } from './corpus.ts';
import type { Intent } from './intent.ts';
import { MOST_OFFERS } from './offers.ts';
import type { SearchScope } from './scope.ts';
import type { Token } from './tokens.ts';
import { unknownAppIn } from './unknown-apps.ts';
import { serversFor } from './vendor-servers.ts';
import { contentWords } from './words.ts';

const HOW_TO_IMPORT =
  'An admin can add it from its OpenAPI description or MCP server with `tollgate toolkits import`, and then connect an account.';

/** In "via MCP", but not in "an issue about MCP". */
const MEANS = new Set(['via', 'using', 'use', 'through', 'over']);
const BEFORE_MCP = new Set(['the', 'its', 'their', 'official']);

/** What became of the apps that a request names. The lists are empty if it names none. */
export interface AppChoice {
  /** The slugs of the allowed toolkits that serve them. */
  slugs: string[];
  /** The allowed vendors' servers that would serve them, once connected. */
  offers: Toolkit[];
  /** For each app that no allowed toolkit serves, why not and how to add it. */
  missing: string[];
}

/** `corpus` is all that the scope allows. */
export function chooseApps(intent: Intent, corpus: Corpus, scope: SearchScope): AppChoice {
  const { apps, tokens } = intent;
  const choice: AppChoice = { slugs: [], offers: [], missing: [] };
  for (const app of apps.named) {
    const toolkits = app.slug ? toolkitsFor(app.slug, intent, scope) : [];
    const offers = toolkits.filter(isUnlisted).slice(0, MOST_OFFERS);
    const withTools = toolkits.flatMap((toolkit) => (isUnlisted(toolkit) ? [] : toolkit.slug));
    // Many an import has the word "close", and is not Close.
    const isServed = withTools.length > 0 || offers.some(({ everydayNames }) => everydayNames);
    const slugs = isServed ? withTools : standInsFor(app, corpus);
    choice.slugs.push(...slugs);
    choice.offers.push(...offers.filter((offer) => !choice.offers.includes(offer)));
    if (slugs.length + offers.length === 0) choice.missing.push(whyMissing(app));
  }
  const unknown = apps.named.length === 0 && unknownAppIn(tokens, (stem) => corpus.count(stem) > 0);
  if (unknown && !isToolName(unknown, corpus)) choice.missing.push(whyUnknown(unknown));
  return choice;
}

/** The allowed toolkits for an app. A vendor's server that is not connected counts only if it is asked for, or is all there is. */
function toolkitsFor(slug: string, { apps, tokens }: Intent, scope: SearchScope): Toolkit[] {
  const servers = serversFor(slug, scope);
  const whole = servers.filter(({ sameAppAs }) => sameAppAs);
  const isAskedFor =
    asksForMcp(tokens) || whole.some((server) => apps.named.some((app) => app.slug === server.slug));
  if (whole.length > 0 && isAskedFor) return whole;
  const listed = servers.filter((server) => !isUnlisted(server));
  if (scope.allowsToolkit(slug)) return [scope.catalog.toolkit(slug), ...listed];
  return listed.length > 0 ? listed : whole.length > 0 ? whole : servers;
}

function asksForMcp(tokens: Token[]): boolean {
  const words = tokens.flatMap(({ word, role }) =>
    role === 'instruction' && !BEFORE_MCP.has(word.text) ? word.text : [],
  );
  return words.some((word, at) => word === 'mcp' && MEANS.has(words[at - 1] ?? ''));
}

/** The imported and custom toolkits that speak of the app, as an MCP server imported as "hr" may of Workday. */
function standInsFor({ name }: NamedApp, { indexes }: Corpus): string[] {
  const words = contentWords(name);
  return indexes
    .filter(({ toolkit }) => toolkit.isLocal || toolkit.kind === 'imported')
    .filter(({ postings }) => words.length > 0 && words.every(({ stem }) => postings.has(stem)))
    .map(({ toolkit }) => toolkit.slug);
}

/** As in "using SendInvoice". */
function isToolName(name: string, { indexes }: Corpus): boolean {
  const ending = name.toUpperCase();
  return indexes.some(({ tools }) => tools.some(({ slug }) => slug.replaceAll('_', '').endsWith(ending)));
}

function whyMissing({ name, slug }: NamedApp): string {
  if (slug === undefined) return `${name} is not in the catalog. ${HOW_TO_IMPORT}`;
  return (
    `${name} is in the catalog, but is not among the toolkits that this search may use. Allow "${slug}" in the ` +
    '`toolkits` of the session, or of the search if that has any, and then connect an account.'
  );
}

function whyUnknown(name: string): string {
  return (
    `No app called ${name} is in the catalog. ${HOW_TO_IMPORT} ` +
    `If ${name} is not an app, search again and name the app to use.`
  );
}
