import { asList, asObject, asText, own } from '../json.ts';
import { invalidDescription } from '../read.ts';
import { Skip } from './references.ts';

/** The address that a `servers` list gives, HTTPS if it offers that, with variables at their defaults. */
export function serverOf(servers: unknown): string | undefined {
  const urls = asList(servers)
    .map(asObject)
    .map(({ url, variables }) =>
      asText(url)
        .slice(0, 2000)
        .replace(/\{([^{}]*)\}/g, (place, name) => {
          const value = asObject(own(asObject(variables), name)).default;
          return typeof value === 'string' || typeof value === 'number' ? String(value).slice(0, 200) : place;
        })
        .replace(/^\/\//, 'https://'),
    );
  const url = urls.find((each) => each.startsWith('https:')) ?? urls[0];
  return url === undefined ? undefined : withoutEndSlash(url);
}

/** `documentUrl` is where the description came from, which a relative address is relative to. */
export function baseUrlOf(server: string | undefined, documentUrl: string | undefined): string {
  const url = server?.includes('{') ? null : URL.parse(server || '/', documentUrl);
  if (url && /^https?:$/.test(url.protocol)) return withoutEndSlash(url.origin + url.pathname);
  const said = server ? `only as ${JSON.stringify(server.slice(0, 200))}` : 'nowhere';
  throw invalidDescription(`The description gives the API's address ${said}. Give its base URL as well.`);
}

/** For an operation that has servers of its own. It never adds an origin that the credential may go to. */
export function ownServerOf(server: string, trustedAsOwn: string[], otherOrigins: string[]): string {
  if (server === '' || server.startsWith('/')) return server;
  const url = URL.parse(server);
  if (url && otherOrigins.includes(url.origin)) return server;
  if (url && trustedAsOwn.some((own) => URL.parse(own)?.origin === url.origin)) {
    return withoutEndSlash(url.pathname);
  }
  throw new Skip(
    `It is served from another address, ${server.slice(0, 200)}, which may not get the credential.`,
  );
}

export function withoutEndSlash(url: string): string {
  return url.endsWith('/') ? url.slice(0, -1) : url;
}
