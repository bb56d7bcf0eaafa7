import { invalidField } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { authOf, keyPlacesOf, scopesOfOperation } from './compile/auth.ts';
import { Definitions } from './compile/definitions.ts';
import { type ApiEndpoint, endpointsOf, unlessSkipped } from './compile/endpoints.ts';
import type { Notes } from './compile/notes.ts';
import { operationOf } from './compile/operation.ts';
import { filledPlaces } from './compile/parameters.ts';
import { Skip } from './compile/references.ts';
import { baseUrlOf, noteUnusedOrigins, withoutEndSlash } from './compile/servers.ts';
import { type SlugSource, slugsFor } from './compile/slugs.ts';
import { effectOf, type OperationEffect, tagsFor } from './compile/tags.ts';
import type { About, CompiledToolkit, Report } from './compiled.ts';
import { asList, asObject } from './json.ts';
import { plainLineOf, shorten, wordsOf } from './prose.ts';
import { invalidDescription } from './read.ts';

const TOOLKIT_SLUG = /^[a-z][a-z\d_]{0,31}$/;
const DESCRIPTION_LENGTH = 400;
const MAX_WORK_MICROSECONDS = 10_000_000;

/** The caller's corrections to one operation. */
export interface Override {
  /** Why it is left out. */
  skip?: string | undefined;
  /** The words of its slug, after the toolkit's. */
  action?: string | undefined;
  effect?: OperationEffect | undefined;
  description?: string | undefined;
}

/** A field of `About` that is given here overrides the description's. */
export interface CompileOptions extends Partial<About> {
  slug: string;
  /** Where the description was fetched from, for an API whose address it gives as relative. */
  documentUrl?: string | undefined;
  naming?: SlugSource | undefined;
  override?(endpoint: ApiEndpoint): Override | undefined;
}

/** Turns a document from `readDescription` into a toolkit's data, from which `compiledToolkit` makes a toolkit. */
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
  const checkWork = workLimit();
  const report: Report = { skipped: [], notes: [] };
  const definitions = new Definitions(document);
  const { notes } = definitions;
  const endpoints = endpointsOf(document, report, notes);
  const about = aboutOf(document, given, documentUrl, endpoints, notes);
  const filled = filledPlaces(about.auth, about.headers);
  const keyPlaces = filledPlaces([{ scheme: 'API_KEY', directions: '', keys: keyPlacesOf(document) }]);

  const kept = endpoints.flatMap((endpoint) =>
    unlessSkipped(report, `${endpoint.method} ${endpoint.path}`, () => {
      checkWork();
      const { skip, action, effect, description } = override?.(endpoint) ?? {};
      if (skip) throw new Skip(skip);
      const said = new Set<string>();
      const operation = operationOf(
        { document, definitions, about, filled, keyPlaces, notes: said },
        endpoint,
      );
      for (const note of said) notes.add(note, `${endpoint.method} ${endpoint.path}`);
      const answersCreated = '201' in asObject(endpoint.source.responses);
      const facts = {
        description: description ?? describe(endpoint),
        tags: tagsFor(effect ?? effectOf({ ...endpoint, id: action ?? endpoint.id }, answersCreated)),
        scopes: scopesOfOperation(endpoint.security, about.auth),
      };
      return [{ ...endpoint, action, operation, facts }];
    }),
  );
  if (kept.length === 0) {
    const [first] = report.skipped;
    const why = first ? `For ${first.operation}: ${first.reason}` : 'It has none under "paths".';
    throw invalidDescription(`No operation of the description can become a tool. ${why}`);
  }

  const slugs = slugsFor(about.slug, kept, naming);
  const named = kept.map((each, index) => ({ ...each, slug: slugs[index] ?? '' }));
  const tools = named.map(({ slug, facts }) => ({ slug, ...facts }));
  const operations = Object.fromEntries(named.map(({ slug, operation }) => [slug, operation]));
  const details = { operations, definitions: definitions.finish() };
  noteUnusedOrigins(about, Object.values(operations), notes);
  report.notes = notes.list();
  return { toolkit: { about, tools, details }, report };
}

function aboutOf(
  document: JsonObject,
  given: Omit<CompileOptions, 'documentUrl' | 'naming' | 'override'>,
  documentUrl: string | undefined,
  endpoints: ApiEndpoint[],
  notes: Notes,
): About {
  const info = asObject(document.info);
  const name = given.name ?? (plainLineOf(info.title, 80).replace(/\.$/, '') || given.slug);
  const baseUrl = given.baseUrl
    ? withoutEndSlash(given.baseUrl)
    : baseUrlOf(document.servers, documentUrl, notes);
  const requirements = [...new Set(endpoints.map(({ security }) => security))].flatMap(asList).map(asObject);
  const licence = plainLineOf(asObject(info.license).name, 80);
  return {
    ...given,
    name,
    baseUrl,
    description: given.description ?? (plainLineOf(info.description, 200) || `The API of ${name}.`),
    category: given.category ?? 'imported',
    source: {
      name: `The OpenAPI description of ${name}`,
      date: new Date().toISOString().slice(0, 10),
      ...(licence && { licence }),
      ...given.source,
    },
    auth: given.auth ?? authOf(document, endpoints, { appName: name, baseUrl, requirements, notes }),
  };
}

/**
 * Operations can share parts through `$ref`, so a small file can take any time to compile. The returned check throws
 * once compiling has taken several times as long as the largest real description does.
 */
function workLimit(): () => void {
  const start = process.threadCpuUsage();
  return () => {
    if (process.threadCpuUsage(start).user < MAX_WORK_MICROSECONDS) return;
    throw invalidDescription('The description takes too long to compile. Keep only the paths that you need.');
  };
}

function describe({ method, path, id, summary, source }: ApiEndpoint): string {
  const detail = plainLineOf(source.description, DESCRIPTION_LENGTH);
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
