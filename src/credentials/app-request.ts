import { TollgateError } from '../base/errors.ts';
import { VERSION } from '../base/version.ts';
import type { AppReply, AppRequest, Site } from './app-messages.ts';
import { basicPair, type Credential } from './credential.ts';
import { withDefaultHosts } from './host-fields.ts';
import { reveal } from './reveal.ts';
import { Secret, type SecretFields } from './secret.ts';

const OWN_HEADERS = { 'user-agent': `tollgate/${VERSION}` };
/** The HTTP client sets these, and another value could send the request, or part of it, elsewhere. */
const FRAMING_HEADERS = /^(host|content-length|transfer-encoding|connection|upgrade|expect|keep-alive|te)$/;

export interface HttpRequest {
  method: AppRequest['method'];
  url: URL;
  headers: Record<string, string>;
  body: string | Buffer | null;
  /** Whether the request goes to the app itself, and so carries the credential. */
  isToApp: boolean;
}

export async function buildRequest(
  site: Site,
  credential: Credential,
  call: AppRequest,
): Promise<HttpRequest> {
  const { body, type } = await encode(bodyOf(call, credential));
  const given = Object.entries(call.headers ?? {}).flatMap(([name, value]) =>
    value === undefined || FRAMING_HEADERS.test(name.toLowerCase()) ? [] : [[name.toLowerCase(), value]],
  );
  const headers = { ...(type && { 'content-type': type }), ...Object.fromEntries(given) };
  if ('publicUrl' in call) {
    const url = withQuery(webUrl(call.publicUrl), call.query);
    return { method: call.method, url, headers: { ...OWN_HEADERS, ...headers }, body, isToApp: false };
  }

  const attachment = attachmentOf(credential);
  const places = withDefaultHosts(site.hostFields, attachment.places);
  const base = fillPlaces(site.baseUrl, places);
  const url = 'path' in call ? URL.parse(base + call.path) : URL.parse(call.ownUrl, `${base}/`);
  const origins = [base, ...(site.otherOrigins ?? [])].map((own) => new URL(fillPlaces(own, places)).origin);
  if (!url || !origins.includes(url.origin) || url.username) {
    const why = site.movedBy
      ? ` tollgate.toml sets ${site.movedBy}, so the app's other hosts are not used. To move each host, use outbound.connect_to in its place.`
      : '';
    throw new TollgateError(
      'invalid_arguments',
      `That address is not one of ${site.name}'s (${origins.join(', ')}), so nothing was sent to it.${why}`,
    );
  }
  return {
    method: call.method,
    url: withQuery(url, { ...call.query, ...attachment.query }),
    headers: { ...OWN_HEADERS, ...site.headers, ...headers, ...attachment.headers },
    body,
    isToApp: true,
  };
}

function bodyOf(call: AppRequest, { values }: Credential): unknown {
  if (!call.usernameAs || 'publicUrl' in call) return call.body;
  return { ...(call.body as object), [call.usernameAs]: textOf(values.username) };
}

interface Attachment {
  headers: Record<string, string>;
  query: Record<string, string>;
  /** For the `{name}` places of the base URL. */
  places: SecretFields;
}

function attachmentOf({ method, values }: Credential): Attachment {
  const attachment: Attachment = { headers: {}, query: {}, places: values };
  if (method.scheme === 'API_KEY') {
    for (const { field, in: where, name, prefix = '' } of method.keys) {
      // People often paste a key with its prefix, as the app's own page shows it.
      const key = textOf(values[field]);
      const value = key.startsWith(prefix) ? key : prefix + key;
      if (where === 'header') attachment.headers[name.toLowerCase()] = value;
      else if (where === 'query') attachment.query[name] = value;
      else attachment.places = { ...attachment.places, [name]: new Secret(value) };
    }
  } else if (method.scheme === 'BASIC') {
    const pair = reveal(basicPair(values, method.fixedPassword));
    attachment.headers.authorization = `Basic ${Buffer.from(pair).toString('base64')}`;
  } else if ('tokenHeader' in method && method.tokenHeader) {
    attachment.headers[method.tokenHeader] = textOf(values.access_token);
  } else if (method.scheme !== 'NO_AUTH') {
    attachment.headers.authorization = `Bearer ${textOf(values.access_token ?? values.token)}`;
  }
  return attachment;
}

/** Puts values into the `{name}` places of a URL. */
export function fillPlaces(url: string, values: SecretFields): string {
  return url.replace(/\{(\w+)\}/g, (_place, name) =>
    encodeURIComponent(textOf(values[name])).replaceAll('%3A', ':'),
  );
}

function textOf(secret: Secret | undefined): string {
  return secret ? reveal(secret) : '';
}

/** The request that a redirect asks for. Only a GET or HEAD follows to another origin, and without its headers. */
export function redirectedRequest(
  request: HttpRequest,
  { status, headers }: AppReply,
): HttpRequest | undefined {
  const isRead = request.method === 'GET' || request.method === 'HEAD';
  const repeatable = isRead ? [301, 302, 303, 307, 308] : [307, 308];
  if (!repeatable.includes(status) || typeof headers.location !== 'string') return undefined;
  const url = URL.parse(headers.location, request.url.href);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  // Behind a proxy that ends TLS, Python's servers send /mcp to /mcp/ over plain HTTP.
  if (
    url.host === request.url.host &&
    url.pathname === `${request.url.pathname}/` &&
    request.url.protocol === 'https:'
  )
    url.protocol = 'https:';
  if (url.origin === request.url.origin) return { ...request, url };
  return isRead
    ? { method: request.method, url, headers: OWN_HEADERS, body: null, isToApp: false }
    : undefined;
}

function webUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new TollgateError(
    'invalid_arguments',
    'The address must be a URL that starts with http:// or https://.',
  );
}

function withQuery(url: URL, query: AppRequest['query'] = {}): URL {
  for (const [name, value] of Object.entries(query)) {
    if (value === undefined) continue;
    url.searchParams.delete(name);
    for (const each of [value].flat()) url.searchParams.append(name, String(each));
  }
  return url;
}

async function encode(body: unknown): Promise<{ body: HttpRequest['body']; type?: string | null }> {
  if (body === undefined) return { body: null };
  if (!(body instanceof URLSearchParams || body instanceof FormData || body instanceof Blob)) {
    return { body: JSON.stringify(body), type: 'application/json' };
  }
  const encoded = new Response(body);
  return { type: encoded.headers.get('content-type'), body: Buffer.from(await encoded.arrayBuffer()) };
}
