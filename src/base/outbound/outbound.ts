import type { Socket } from 'node:net';
import { Agent, type Dispatcher } from 'undici';
import { z } from 'zod';
import { codeOf, TollgateError } from '../errors.ts';
import {
  type Endpoint,
  endpointOf,
  formatEndpoint,
  hostMatcher,
  hostPattern,
  parseAuthority,
  parseEndpoint,
} from '../hosts.ts';
import { isPublicAddress } from './addresses.ts';
import { type Network, secure, systemNetwork } from './dial.ts';

const hostAndPort = z
  .string()
  .refine(
    (text) => parseAuthority(text)?.port !== undefined,
    'must be a host and a port, as in "example.com:443".',
  );

/** The `[outbound]` table of tollgate.toml. */
export const outboundSchema = z.strictObject({
  allow_private: z.array(hostPattern).default([]),
  connect_to: z.record(hostAndPort, hostAndPort).default({}),
});

export type OutboundSettings = z.output<typeof outboundSchema>;

type Guard = (endpoint: Endpoint) => boolean;

/** The one door out. Each connection resolves its host once, checks every address, and dials those addresses. */
export class Outbound {
  /** For a host that a setting names. It may be private if `allow_private` lists it. */
  readonly named: Dispatcher;
  /** For a host that an agent chose freely. It is never private. */
  readonly publicOnly: Dispatcher;

  readonly #network: Network;
  readonly #allowPrivate: Guard[];
  readonly #connectTo = new Map<string, Endpoint>();
  readonly #agents: Agent[] = [];

  constructor(settings: OutboundSettings, network: Network = systemNetwork) {
    this.#network = network;
    this.#allowPrivate = settings.allow_private.map((pattern) => hostMatcher(pattern, [80, 443]));
    for (const pair of Object.entries(settings.connect_to)) {
      const [from, to] = pair.map((text) => parseEndpoint(text, 443));
      if (from && to) this.#connectTo.set(formatEndpoint(from), to);
    }
    // A `connect_to` target is the operator's own choice. It stands for a public host unless it is also listed.
    const isRerouted: Guard = (endpoint) => this.#connectTo.has(formatEndpoint(endpoint));
    this.named = this.#agent((endpoint) => this.allowsPrivate(endpoint) || isRerouted(endpoint));
    this.publicOnly = this.#agent((endpoint) => !this.allowsPrivate(endpoint) && isRerouted(endpoint));
  }

  allowsPrivate(endpoint: Endpoint): boolean {
    return this.#allowPrivate.some((matches) => matches(endpoint));
  }

  /** For a URL that the operator wrote: that one host and port may be private. */
  trusting(url: URL): Dispatcher {
    const trusted = formatEndpoint(endpointOf(url));
    return this.#agent((endpoint) => formatEndpoint(endpoint) === trusted);
  }

  async close(): Promise<void> {
    await Promise.all(this.#agents.map((agent) => agent.destroy()));
  }

  #agent(mayBePrivate: Guard): Agent {
    const agent = new Agent({
      allowH2: false,
      connect: ({ protocol, host }, done) => {
        this.#connect(new URL(`${protocol}//${host}`), mayBePrivate).then(
          (socket) => done(null, socket),
          (error: Error) => done(error, null),
        );
      },
    });
    this.#agents.push(agent);
    return agent;
  }

  async #connect(origin: URL, mayBePrivate: Guard): Promise<Socket> {
    const endpoint = endpointOf(origin);
    const target = this.#connectTo.get(formatEndpoint(endpoint)) ?? endpoint;
    const addresses = await this.#network.resolve(target.host);
    if (!mayBePrivate(endpoint) && !addresses.every(({ address }) => isPublicAddress(address))) {
      throw new TollgateError(
        'private_address',
        `${endpoint.host} is at a private address. To reach it, the operator lists "${formatEndpoint(endpoint)}" ` +
          'under outbound.allow_private in tollgate.toml, and the environment names it: "*" does not cover it.',
      );
    }
    const socket = await this.#network.dial(addresses, target.port);
    return origin.protocol === 'https:' ? secure(socket, endpoint.host) : socket;
  }
}

/** Says why a request failed by the error's code alone: its text could quote a header. */
export function unreachable(host: string, error: unknown): TollgateError {
  if (error instanceof TollgateError) return error;
  const code = codeOf(error) ?? 'no answer';
  const fix = /CERT|SIGNATURE/.test(code)
    ? 'If a private CA signed its certificate, give that CA to the server in NODE_EXTRA_CA_CERTS.'
    : 'Check the name, and that the server can reach it.';
  return new TollgateError('upstream_unreachable', `The request to ${host} failed (${code}). ${fix}`);
}
