import { invalidField } from '../../base/errors.ts';
import { authOf, keyPlacesOf, scopesOf } from './compile/auth.ts';
import { Definitions } from './compile/definitions.ts';
import { type Endpoint, endpointsOf, unlessSkipped } from './compile/endpoints.ts';
import { bodyOf, replyOf } from './compile/media.ts';
import { filledPlaces, parametersOf } from './compile/parameters.ts';
import { resolveIfAble, Skip } from './compile/references.ts';
import { baseUrlOf, ownServerOf, serverOf, withoutEndSlash } from './compile/servers.ts';
import { type Naming, slugsFor } from './compile/slugs.ts';
import { type Effect, effectOf, tagsFor } from './compile/tags.ts';
import type { About, CompiledToolkit, Operation, Report } from './compiled.ts';
import { asList, asObject, type JsonObject } from './json.ts';
import { plainText, shorten, wordsOf } from './prose.ts';
import { invalidDescription } from './read.ts';

const TOOLKIT_SLUG = /^[a-z][a-z\d_]{0,31}$/;
const DESCRIPTION_LENGTH = 400;
const MAX_NOTES = 100;

/** What the caller knows better about one operation. */
export interface Override {
  /** Why it is left out. */
  skip?: string | undefined;
  /** The words of its slug, after the toolkit's. */
  action?: string | undefined;
  effect?: Effect | undefined;
  description?: string | undefined;
}

/** Whatever of `About` is given outranks what the description says. */
export interface CompileOptions extends Partial<About> {
  slug: string;
  /** Where the description was fetched from, for an API whose address it gives as relative. */
  documentUrl?: string | undefined;
  naming?: Naming | undefined;
  override?(endpoint: Endpoint): Override | undefined;
}

/** Turns a document from `readDescription` into a toolkit's data, which `compiledToolkit` brings to life. */
export function compile(
  document: JsonObject,
  { documentUrl, naming = 'id', override, ...given }: CompileOptions,
): { toolkit: CompiledToolkit; report: Report } {
  if (!TOOLKIT_SLUG.test(given.slug)) {
    throw invalidField(
      'slug',
      'must be at most 32 lower-case letters, digits and _, starting with a letter.',
    );
  }
  const report: Report = { skipped: [], notes: [] };
  const definitions = new Definitions(document);
  const endpoints = endpointsOf(document, report);
  const about = aboutOf(document, given, documentUrl, endpoints, definitions.notes);
  const filled = filledPlaces(
    [...about.auth, { scheme: 'API_KEY', directions: '', keys: keyPlacesOf(document) }],
    about.headers,
  );

  const kept = endpoints.flatMap((endpoint) =>
    unlessSkipped(report, `${endpoint.method} ${endpoint.path}`, () => {
      const { skip, ...known } = override?.(endpoint) ?? {};
      if (skip) throw new Skip(skip);
      return [
        { ...endpoint, ...known, operation: operationOf(document, definitions, about, filled, endpoint) },
      ];
    }),
  );
  if (kept.length === 0) {
    const [first] = report.skipped;
    const why = first ? `For ${first.operation}: ${first.reason}` : 'It has none under "paths".';
    throw invalidDescription(`No operation of the description can become a tool. ${why}`);
  }

  const slugs = slugsFor(about.slug, kept, naming);
  const named = kept.map((each, index) => ({ ...each, slug: slugs[index] ?? '' }));
  const tools = named.map((each) => ({
    slug: each.slug,
    description: each.description ?? describe(each),
    tags: tagsFor(
      each.effect ??
        effectOf({ ...each, id: each.action ?? each.id }, '201' in asObject(each.source.responses)),
    ),
    scopes: scopesOf(each.security, about.auth),
  }));
  const operations = Object.fromEntries(named.map(({ slug, operation }) => [slug, operation]));
  const details = { operations, definitions: definitions.finish() };
  report.notes = [...definitions.notes].slice(0, MAX_NOTES);
  return { toolkit: { about, tools, details }, report };
}

function aboutOf(
  document: JsonObject,
  given: Omit<CompileOptions, 'documentUrl' | 'naming' | 'override'>,
  documentUrl: string | undefined,
  endpoints: Endpoint[],
  notes: Set<string>,
): About {
  const info = asObject(document.info);
  const name = given.name ?? (plainText(info.title, 80) || given.slug);
  const baseUrl = given.baseUrl
    ? withoutEndSlash(given.baseUrl)
    : baseUrlOf(serverOf(document.servers), documentUrl);
  const requirements = [...new Set(endpoints.map(({ security }) => security))].flatMap(asList).map(asObject);
  const licence = plainText(asObject(info.license).name, 80);
  return {
    ...given,
    name,
    baseUrl,
    description: given.description ?? (plainText(info.description, 200) || `The API of ${name}.`),
    category: given.category ?? 'imported',
    source: {
      name: `The OpenAPI description of ${name}`,
      date: new Date().toISOString().slice(0, 10),
      ...(licence && { licence }),
      ...given.source,
    },
    auth: given.auth ?? authOf(document, { appName: name, baseUrl, requirements, notes }),
  };
}

function operationOf(
  document: JsonObject,
  definitions: Definitions,
  about: About,
  filled: Set<string>,
  { method, path: written, source, parameters, servers }: Endpoint,
): Operation {
  if (source.deprecated === true) throw new Skip('It is deprecated.');
  // Authors add a fragment to list one path twice.
  const [path = ''] = written.split('#');
  if (
    !/^\/(?![/\\])/.test(path) ||
    /[/\\](\.|%2e){1,2}([/\\?]|$)|\p{Cc}/iu.test(path) ||
    path.length > 2000
  ) {
    throw new Skip('Its path must start with one "/" and have no "." or ".." part.');
  }
  const isRead = method === 'GET' || method === 'HEAD';
  if (isRead && resolveIfAble(document, source.requestBody).required === true) {
    throw new Skip(`It needs a body, which a ${method} request cannot carry.`);
  }
  const [server, main] = [serverOf(servers), serverOf(document.servers)];
  const body = isRead ? undefined : bodyOf(document, definitions, source.requestBody);
  return {
    method,
    path,
    ...(server !== undefined &&
      server !== main &&
      server !== about.baseUrl && {
        server: ownServerOf(server, [about.baseUrl, main ?? ''], about.otherOrigins ?? []),
      }),
    parameters: parametersOf(document, definitions, { path, listed: parameters, filled }),
    ...(body && { body }),
    reply: {
      ...replyOf(document, definitions, source.responses),
      ...(filled.has('header:accept') && { accept: undefined }),
    },
  };
}

function describe({ method, path, id, summary, source }: Endpoint): string {
  const detail = plainText(source.description, DESCRIPTION_LENGTH);
  const title = summary.replace(/[.:]$/, '');
  if (detail && (!title.includes(' ') || detail.startsWith(title))) return detail;
  // Some summaries only repeat the operation's name, as in "getCards()".
  const heading = title.includes(' ') ? title : wordsOf(title || id).join(' ');
  if (!heading) return title || `${method} ${path}`;
  return shorten(
    `${heading.charAt(0).toUpperCase()}${heading.slice(1)}. ${detail}`.trim(),
    DESCRIPTION_LENGTH,
  );
}
