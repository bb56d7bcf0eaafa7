import type { About, Operation } from '../compiled.ts';
import { asList, asObject, asText, own } from '../json.ts';
import { invalidDescription } from '../read.ts';
import type { OperationContext } from './context.ts';
import { type Notes, quoted, someOf } from './notes.ts';
import { Skip } from './references.ts';

const MAX_ADDRESSES = 100;
const VARIABLE = /\{([^{}]*)\}/;
const SAMPLE_HOST = /\byour|\bexample\b|^localhost$/i;

/** The address that a `servers` list gives, HTTPS if it offers that, with variables at their defaults. */
export function serverOf(servers: unknown): string | undefined {
  const urls = asList(servers).flatMap((server) => addressesOf(server, 1));
  return urls.find((each) => each.startsWith('https:')) ?? urls[0];
}

/** Every address that a `servers` list offers. */
function choicesIn(servers: unknown): string[] {
  const all = asList(servers)
    .slice(0, MAX_ADDRESSES)
    .flatMap((server) => addressesOf(server, MAX_ADDRESSES));
  return [...new Set(all)];
}

/** One server's address with its variables at their defaults, and then at their other choices. */
function addressesOf(server: unknown, most: number): string[] {
  const { url, variables } = asObject(server);
  // Every second piece is the name of a variable.
  const pieces = asText(url).slice(0, 2000).split(VARIABLE);
  let addresses = [''];
  for (const [index, piece] of pieces.entries()) {
    const values = index % 2 === 0 ? [piece] : valuesOf(piece, own(asObject(variables), piece));
    addresses = addresses
      .flatMap((start) => values.slice(0, most).map((value) => start + value))
      .slice(0, most);
  }
  return addresses.map((address) => withoutEndSlash(address.replace(/^\/\//, 'https://')));
}

function valuesOf(name: string, variable: unknown): string[] {
  const { default: byDefault, enum: listed } = asObject(variable);
  const asValue = (value: unknown): string[] =>
    typeof value === 'string' || typeof value === 'number' ? [String(value).slice(0, 200)] : [];
  return [asValue(byDefault)[0] ?? `{${name}}`, ...asList(listed).slice(0, MAX_ADDRESSES).flatMap(asValue)];
}

/** `documentUrl` is where the description came from, which a relative address is relative to. */
export function baseUrlOf(servers: unknown, documentUrl: string | undefined, notes: Notes): string {
  const server = serverOf(servers);
  const url = server?.includes('{') ? null : URL.parse(server || '/', documentUrl);
  if (!url || !/^https?:$/.test(url.protocol)) {
    const said = server ? `only as ${quoted(server)}` : 'nowhere';
    throw invalidDescription(`The description gives the API's address ${said}. Give its base URL as well.`);
  }
  const baseUrl = withoutEndSlash(url.origin + url.pathname);
  const doubt = doubtAbout(url, server, servers);
  if (doubt) notes.add(`Calls go to ${baseUrl}. ${doubt} Set base_url to use another address.`);
  return baseUrl;
}

function doubtAbout(url: URL, server: string | undefined, servers: unknown): string | undefined {
  const others = choicesIn(servers).filter((each) => each !== server && !each.includes('{'));
  if (server === undefined) return 'The description names no server, so this is where it was fetched from.';
  if (SAMPLE_HOST.test(url.hostname)) return 'That looks like a sample address.';
  if (others.length > 0) return `The description also offers ${someOf(others)}.`;
  const hasVariables = asList(servers).some((each) => VARIABLE.test(asText(asObject(each).url)));
  return hasVariables ? 'Its variables are at their defaults.' : undefined;
}

/**
 * What stands in for the base URL in an operation that has servers of its own. A description never adds an origin
 * that the credential may go to: only the admin's `otherOrigins` does.
 */
export function ownServerOf(
  { document, about, notes }: OperationContext,
  listed: unknown,
): string | undefined {
  // Some repeat one of the document's servers and leave out its variables.
  const servers = asList(listed).map((server) => ({
    ...asObject(
      asList(document.servers)
        .slice(0, MAX_ADDRESSES)
        .find((each) => asObject(each).url === asObject(server).url),
    ),
    ...asObject(server),
  }));
  const [first, main] = [serverOf(servers), serverOf(document.servers)];
  if (first === undefined) return undefined;
  const ownOrigins = [about.baseUrl, main ?? ''].map((each) => URL.parse(each)?.origin);
  const choices = choicesIn(servers);
  for (const server of [first, ...choices]) {
    if (server === main || server === about.baseUrl) return undefined;
    if (server === '' || server.startsWith('/')) return server;
    const url = URL.parse(server);
    const isOther = url && about.otherOrigins?.includes(url.origin);
    if (!url || !(isOther || ownOrigins.includes(url.origin))) continue;
    if (choices.length > 1) notes.add(`Of several servers, ${server.slice(0, 200)} is used.`);
    return isOther ? server : withoutEndSlash(url.pathname);
  }
  const url = first.includes('{') ? null : URL.parse(first);
  throw new Skip(
    url && /^https?:$/.test(url.protocol)
      ? `It is served from another address, which may not get the credential. To allow that, import again with ${url.origin} in other_origins.`
      : `Its own server, ${quoted(first)}, is not a whole address. Write the address out in the description.`,
  );
}

export function noteUnusedOrigins({ otherOrigins = [] }: About, operations: Operation[], notes: Notes): void {
  const used = new Set(operations.map(({ server = '' }) => URL.parse(server)?.origin));
  for (const origin of otherOrigins.filter((each) => !used.has(each)))
    notes.add(`No tool uses ${origin}, which other_origins allows. Check its spelling, or remove it.`);
}

export function withoutEndSlash(url: string): string {
  return url.endsWith('/') ? url.slice(0, -1) : url;
}
