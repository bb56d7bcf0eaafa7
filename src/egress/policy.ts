import { TAKES_NEW_SESSION, TollgateError } from '../base/errors.ts';
import {
  type Endpoint,
  type EndpointTest,
  formatEndpoint,
  hostListMatcher,
  isSameSite,
  WEB_PORTS,
} from '../base/hosts.ts';
import type { Scrubber } from '../credentials/scrubber/scrubber.ts';
import { type Binding, bindingFor, isBuiltInHost, type Scope, scopeOf } from './bindings.ts';
import { type BoundSecret, BoundSecrets, refuseAmbiguity, type Use } from './bound-secrets.ts';
import { mayTraverseUp } from './paths.ts';
import { isOnlyPlaceholder } from './placeholders.ts';
import { downloadHeaders, isWithin, publicRegistryOf, refusalUnlessDownload } from './registries.ts';
import type { EgressRequest, Header } from './request.ts';
import { hasOtherValue } from './url-places.ts';

const USUAL_CREDENTIAL_HEADERS = ['authorization', 'x-api-key'];
/** With Apache's and Azure Storage's other names for it. */
const RANGE_HEADERS = ['range', 'request-range', 'x-ms-range'];

interface Options {
  /** Allowed hosts whose connections are passed on unopened. */
  tunnel?: string[];
  /** The URLs below which anonymous downloads are allowed. */
  registries?: URL[];
  /** Requests that are allowed with no credential, such as git's to a public repository. */
  keyless?: Binding[];
  /** A server that needs no key is reachable at its URL. Any other is reachable through its secret's binding. */
  mcpServers?: { url: URL; needsKey: boolean }[];
}

/** `anyPublic`: only "*" allows the host, so it must not be private. */
export type OutwardRoute = 'named' | 'anyPublic';

export interface Verdict {
  /** Still with placeholders in them. */
  headers: Header[];
  /** The placeholders that may become real. */
  uses: Use[];
  route: OutwardRoute | 'builtIn';
  scrubber: Scrubber;
  /** The host is sent some secret's value, if not at this path or with this method. */
  hostKnowsSecret: boolean;
}

/** What one sandbox may send, and where its placeholders become real. It does no I/O. */
export class EgressPolicy {
  readonly #allowsAnyPublic: boolean;
  readonly #isNamed: EndpointTest;
  readonly #isTunnelled: EndpointTest;
  readonly #isMcpHost: EndpointTest;
  readonly #keyless: Scope[];
  readonly #registries: URL[];
  readonly #secrets: BoundSecrets;

  constructor(
    allow: string[],
    secrets: BoundSecret[],
    { tunnel = [], registries = [], keyless = [], mcpServers = [] }: Options = {},
  ) {
    this.#allowsAnyPublic = allow.includes('*');
    this.#isNamed = hostListMatcher(allow);
    this.#isTunnelled = hostListMatcher(tunnel);
    this.#isMcpHost = (endpoint) => mcpServers.some(({ url }) => isSameSite(endpoint, url));
    const ofServers = mcpServers.flatMap(({ url, needsKey }) => (needsKey ? [] : bindingFor(url)));
    this.#keyless = [...keyless, ...ofServers].map(scopeOf);
    this.#registries = registries;
    this.#secrets = new BoundSecrets(secrets);
  }

  get scrubber(): Scrubber {
    return this.#secrets.scrubberFor([]);
  }

  /** Throws the refusal, if the request may not go. `isListedPrivate`: the host is in `outbound.allow_private`. */
  judge(request: EgressRequest, isListedPrivate: boolean): Verdict {
    const uses = this.#secrets.usesIn(request, request.isTls || isListedPrivate);
    if (request.otherHost !== undefined) throw hostMismatch(request.endpoint, request.otherHost);
    for (const use of uses) refuseAmbiguity(request, use);
    if (request.isWebSocket && this.#isMcpHost(request.endpoint)) {
      throw new TollgateError(
        'upgrade_not_allowed',
        `${request.endpoint.host} has an MCP server, whose messages the proxy must read. Use streamable HTTP; no setting allows a WebSocket.`,
      );
    }
    const bound = this.#secrets.scopesFor(request);
    const hostKnowsSecret = this.#secrets.revealsTo(request.endpoint);
    const route = this.#route(request, uses, bound, isListedPrivate);
    const headers = route === 'download' ? downloadHeaders(request.headers) : request.headers;
    return {
      route: route === 'download' ? 'named' : route,
      // A host that knows a secret could be asked for it in pieces too small to recognise.
      headers: headers.filter(([name]) => !(hostKnowsSecret && RANGE_HEADERS.includes(name))),
      uses,
      scrubber: this.#secrets.scrubberFor(uses),
      hostKnowsSecret,
    };
  }

  /** Undefined if the proxy must open the connection, as it always must for a bound host or an MCP host. */
  tunnelRoute(endpoint: Endpoint): OutwardRoute | undefined {
    if (!this.#isTunnelled(endpoint) || isBuiltInHost(endpoint.host) || this.#isMcpHost(endpoint)) return;
    if (this.#secrets.bindsHost(endpoint)) return;
    if (this.#isNamed(endpoint)) return 'named';
    return this.#allowsAnyPublic ? 'anyPublic' : undefined;
  }

  /** For a connection that the proxy opened, and found not to be HTTP. */
  refusalOfOtherProtocol(endpoint: Endpoint): TollgateError {
    const name = nameInAllowList(endpoint);
    return notHttp(
      endpoint,
      `To allow it, add "${name}" to both network.allow and network.tunnel in the environment. ${TAKES_NEW_SESSION}`,
    );
  }

  #route(
    request: EgressRequest,
    uses: Use[],
    bound: Scope[],
    isListedPrivate: boolean,
  ): Verdict['route'] | 'download' {
    const { endpoint, method, path } = request;
    const isBuiltIn = isBuiltInHost(endpoint.host);
    if (!isBuiltIn && this.#isNamed(endpoint)) return 'named';

    // A binding opens its host only to its own placeholder: with someone else's key, an agent could send data to them.
    const bringsOwnKey = hasOwnKey(uses[0]?.aws?.unsigned ?? request, uses, bound);
    if (uses.length > 0 && !bringsOwnKey) return isBuiltIn ? 'builtIn' : 'named';
    const isKeyless = this.#keyless.some((scope) => scope.covers(endpoint, method, path));
    if (isKeyless && !bringsOwnKey && !mayTraverseUp(path)) return 'named';
    const isRegistry = !isBuiltIn && isWithin(request, this.#registries);
    // "*" cannot reach a private host. If a registry or a binding can, their rules below apply instead.
    const isPrivateGrant = isListedPrivate && (isRegistry || bound.length > 0);
    if (!isBuiltIn && this.#allowsAnyPublic && !isPrivateGrant) return 'anyPublic';
    const notDownload = isRegistry && refusalUnlessDownload(request, nameInAllowList(endpoint));
    if (isRegistry && !notDownload) return 'download';

    if (bound.length > 0 && !bringsOwnKey) {
      // git sends its credential only after a Basic challenge.
      throw new TollgateError(
        'credentials_required',
        `${endpoint.host} is reachable only with this session's placeholder for it. Send that.`,
        { headers: { 'www-authenticate': 'Basic realm="Tollgate"' } },
      );
    }
    throw notDownload || hostNotAllowed(request, bound.length > 0);
  }
}

function hasOwnKey(request: EgressRequest, uses: Use[], bound: Scope[]): boolean {
  const credentialHeaders = [...USUAL_CREDENTIAL_HEADERS, ...bound.map(({ header }) => header)];
  const placeholders = uses.map(({ secret }) => secret.placeholder);
  return (
    bound.some(({ binding: { query } }) => query && hasOtherValue(request, query, placeholders)) ||
    request.headers.some(
      ([name, value]) =>
        credentialHeaders.includes(name) && value !== '' && !isOnlyPlaceholder(value, placeholders),
    )
  );
}

export function hostMismatch(endpoint: Endpoint, otherHost: string): TollgateError {
  return new TollgateError(
    'host_mismatch',
    `The connection is to ${formatEndpoint(endpoint)} but the request names ${otherHost}. ` +
      'The CONNECT target, the TLS server name and the Host header must agree; no setting changes that.',
  );
}

export function notHttp(endpoint: Endpoint, fix: string): TollgateError {
  return new TollgateError(
    'host_not_allowed',
    `The connection to ${formatEndpoint(endpoint)} is not HTTP, so the proxy cannot check it. ${fix}`,
  );
}

export function nameInAllowList(endpoint: Endpoint): string {
  return WEB_PORTS.includes(endpoint.port) ? endpoint.host : formatEndpoint(endpoint);
}

function hostNotAllowed(request: EgressRequest, isBound: boolean): TollgateError {
  const { endpoint } = request;
  const registry = publicRegistryOf(request);
  const forDownloads = registry ? `To download from it, add "${registry}" to network.registries. ` : '';
  const name = nameInAllowList(endpoint);
  const cause = isBound
    ? `${name} is reachable with this session's placeholder, and with no other key.`
    : `This session may not make that request to ${name}.`;
  const fix = isBuiltInHost(endpoint.host)
    ? 'Use the URL and the header in ~/.mcp.json.'
    : `${forDownloads}To allow it, add "${name}" to network.allow in the environment. ${TAKES_NEW_SESSION}`;
  return new TollgateError('host_not_allowed', `${cause} ${fix}`);
}
