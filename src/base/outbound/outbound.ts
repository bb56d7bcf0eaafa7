import type { LookupAddress } from 'node:dns';
import type { Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { type Agent, type Dispatcher, errors } from 'undici';
import { codeOf, TollgateError } from '../errors.ts';
import {
  type Endpoint,
  type EndpointTest,
  endpointOf,
  formatEndpoint,
  hostListMatcher,
  parseEndpoint,
} from '../hosts.ts';
import { type Network, secure, systemNetwork } from './dial.ts';
import { WholeReplyAgent } from './whole-reply-agent.ts';

/** The operator's proxy, which `credentials/` provides because it may have a password. */
interface UpstreamProxy {
  dial(network: Network, addresses: LookupAddress[], port: number): Promise<Socket>;
}

/** The `[outbound]` table of tollgate.toml. */
interface OutboundSettings {
  allow_private: string[];
  connect_to: Record<string, string>;
  proxy?: UpstreamProxy | undefined;
  no_proxy: string[];
}

const GLOBAL_UNICAST_V6 = ipaddr.parseCIDR('2000::/3');
const connectionFailures = new WeakSet<object>();

/** Makes all outgoing connections. Each resolves its host once, checks every address, and dials those addresses. */
export class Outbound {
  /** For a host that a setting names. The host may be private if `allow_private` lists it. */
  readonly named: Dispatcher;
  /** For a host that an agent chose freely. The host may never be private. */
  readonly publicOnly: Dispatcher;
  readonly allowsPrivate: EndpointTest;

  readonly #network: Network;
  readonly #guards: Record<'named' | 'publicOnly', EndpointTest>;
  readonly #proxy: UpstreamProxy | undefined;
  readonly #bypassesProxy: EndpointTest;
  readonly #connectTo = new Map<string, Endpoint>();
  readonly #agents: Agent[] = [];

  constructor(settings: OutboundSettings, network: Network = systemNetwork) {
    this.#network = network;
    this.allowsPrivate = hostListMatcher(settings.allow_private);
    this.#proxy = settings.proxy;
    this.#bypassesProxy = hostListMatcher(settings.no_proxy);
    for (const pair of Object.entries(settings.connect_to)) {
      const [from, to] = pair.map((text) => parseEndpoint(text, 443));
      if (from && to) this.#connectTo.set(formatEndpoint(from), to);
    }
    // A `connect_to` target is the operator's own choice. Its host counts as public unless `allow_private` lists it.
    const isRerouted: EndpointTest = (endpoint) => this.#connectTo.has(formatEndpoint(endpoint));
    this.#guards = {
      named: (endpoint) => this.allowsPrivate(endpoint) || isRerouted(endpoint),
      publicOnly: (endpoint) => !this.allowsPrivate(endpoint) && isRerouted(endpoint),
    };
    this.named = this.#agent((endpoint) => this.dial(endpoint, 'named'));
    this.publicOnly = this.#agent((endpoint) => this.dial(endpoint, 'publicOnly'));
  }

  /** For a URL that the operator wrote: that one host and port may be private. */
  trusting(url: URL): Dispatcher {
    const trusted = formatEndpoint(endpointOf(url));
    return this.#agent((endpoint) => this.#dial(endpoint, formatEndpoint(endpoint) === trusted));
  }

  /** For this server and its replicas. Their addresses are not checked, and the operator's proxy is not used. */
  toSelf(): Dispatcher {
    return this.#agent(async ({ host, port }) => this.#network.dial(await this.#network.resolve(host), port));
  }

  /** A bare connection, under the same guard as the dispatcher of that name. */
  dial(endpoint: Endpoint, guard: 'named' | 'publicOnly'): Promise<Socket> {
    return this.#dial(endpoint, this.#guards[guard](endpoint));
  }

  async close(): Promise<void> {
    await Promise.all(this.#agents.map((agent) => agent.destroy()));
  }

  #agent(dial: (endpoint: Endpoint) => Promise<Socket>): Agent {
    async function connect(origin: URL): Promise<Socket> {
      const endpoint = endpointOf(origin);
      const socket = await dial(endpoint);
      return origin.protocol === 'https:' ? secure(socket, endpoint.host) : socket;
    }
    const agent = new WholeReplyAgent({
      allowH2: false,
      connect: ({ protocol, host }, done) => {
        connect(new URL(`${protocol}//${host}`)).then(
          (socket) => done(null, socket),
          (error: Error) => {
            connectionFailures.add(error);
            done(error, null);
          },
        );
      },
    });
    this.#agents.push(agent);
    return agent;
  }

  async #dial(endpoint: Endpoint, mayBePrivate: boolean): Promise<Socket> {
    const target = this.#connectTo.get(formatEndpoint(endpoint)) ?? endpoint;
    const addresses = await this.#network.resolve(target.host);
    if (!mayBePrivate && !addresses.every(({ address }) => isPublicAddress(address))) {
      throw new TollgateError(
        'private_address',
        `${endpoint.host} is at a private address. To reach it, the operator lists "${formatEndpoint(endpoint)}" ` +
          'under outbound.allow_private in tollgate.toml, and restarts the server. ' +
          'For a sandbox, its environment must name the host too, which takes a new session: "*" does not cover it.',
      );
    }
    if (!this.#proxy || this.#bypassesProxy(endpoint)) {
      return this.#network.dial(addresses, target.port);
    }
    return this.#proxy.dial(this.#network, addresses, target.port);
  }
}

/** True only for an ordinary internet address. IPv6 forms that wrap an IPv4 address are never public. */
function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_UNICAST_V6));
}

/** Whether a request failed before it had a connection, so that nothing was sent. */
export function failedToConnect(error: unknown): boolean {
  return connectionFailures.has(Object(error));
}

/** Explains a failed request from the error's code alone, because the error's text could quote a header. */
export function unreachable(host: string, error: unknown): TollgateError {
  if (error instanceof TollgateError) return error;
  if (error instanceof errors.HTTPParserError || error instanceof errors.HeadersOverflowError) {
    return new TollgateError(
      'upstream_unreachable',
      `${host} did not answer in valid HTTP. Check the port, and whether it takes http:// or https://.`,
    );
  }
  // A deadline's error has a number for a code, and undici's own have "TIMEOUT" in theirs.
  const code = error instanceof DOMException ? 'TIMEOUT' : (codeOf(error) ?? 'no answer');
  if (/^(UND_ERR_(HEADERS|BODY)_)?TIMEOUT$/.test(code)) {
    return new TollgateError('upstream_unreachable', `${host} did not answer in time. Try again later.`);
  }
  if (/^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/.test(code)) {
    return new TollgateError(
      'upstream_unreachable',
      `${host} closed the connection before its reply was complete (${code}). Try again later.`,
    );
  }
  const fix = /CERT|SIGNATURE/.test(code)
    ? 'If a private CA signed its certificate, give that CA to the server in NODE_EXTRA_CA_CERTS.'
    : 'Check the name, and that the server can reach it.';
  return new TollgateError('upstream_unreachable', `The request to ${host} failed (${code}). ${fix}`);
}
