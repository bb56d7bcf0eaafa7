import { z } from 'zod';

/** Where a connection goes. `host` is lower case; an IPv6 address keeps its brackets. */
export interface Endpoint {
  host: string;
  port: number;
}

export type EndpointTest = (endpoint: Endpoint) => boolean;

interface Authority {
  host: string;
  port: number | undefined;
}

/** A host with no port, in a list of hosts, matches these ports. */
export const WEB_PORTS = [80, 443];

const AUTHORITY = /^(\[[0-9a-f:.]+\]|[\p{L}\p{N}_.-]{1,254})(?::(\d{1,5}))?$/iu;

/** Reads `host` or `host:port`. Every spelling of one host (case, final dot, numeric forms) gives the same name. */
export function parseAuthority(text: string): Authority | undefined {
  const [, name, digits] = AUTHORITY.exec(text) ?? [];
  const host = name && URL.parse(`http://${name}`)?.hostname.replace(/\.$/, '');
  const port = digits === undefined ? undefined : Number(digits);
  return host && port !== 0 && (port ?? 0) <= 65_535 ? { host, port } : undefined;
}

export function parseEndpoint(text: string, defaultPort: number): Endpoint | undefined {
  const authority = parseAuthority(text);
  return authority && { host: authority.host, port: authority.port ?? defaultPort };
}

export function endpointOf(url: URL): Endpoint {
  const port = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  return { host: url.hostname.replace(/\.$/, ''), port };
}

/** Whether `endpoint` is the server of `url`. Ports 80 and 443 count as the same server. */
export function isSameSite({ host, port }: Endpoint, url: URL): boolean {
  const site = endpointOf(url);
  return (
    host === site.host && (port === site.port || [port, site.port].every((each) => WEB_PORTS.includes(each)))
  );
}

export function formatEndpoint({ host, port }: Endpoint): string {
  return `${host}:${port}`;
}

/** Whether a URL's `hostname` names the machine that it is used on. */
export function isLoopbackName(hostname: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
}

export function withoutBrackets(host: string): string {
  return host.startsWith('[') ? host.slice(1, -1) : host;
}

/** Compiles `host`, `*.suffix` or either with `:port`. With no port given, it matches `defaultPorts`. */
export function hostMatcher(pattern: string, defaultPorts: number[]): EndpointTest {
  const isWildcard = pattern.startsWith('*.');
  const authority = parseAuthority(isWildcard ? pattern.slice(2) : pattern);
  if (!authority) return () => false;
  const ports = authority.port === undefined ? defaultPorts : [authority.port];
  const suffix = `.${authority.host}`;
  return ({ host, port }) =>
    ports.includes(port) && (isWildcard ? host.endsWith(suffix) : host === authority.host);
}

export function hostListMatcher(patterns: string[]): EndpointTest {
  const matchers = patterns.map((pattern) => hostMatcher(pattern, WEB_PORTS));
  return (endpoint) => matchers.some((matches) => matches(endpoint));
}

export function isHostPattern(text: string): boolean {
  return parseAuthority(text.replace(/^\*\./, '')) !== undefined;
}

export const HOST_PATTERN_HELP =
  'must be a host such as "api.example.com", "*.example.com" or "example.com:8443", with no scheme or path.';

export const hostPattern = z.string().refine(isHostPattern, HOST_PATTERN_HELP);
