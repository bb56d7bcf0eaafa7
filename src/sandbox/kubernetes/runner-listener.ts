import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { createServer, type TLSSocket } from 'node:tls';
import { SECOND } from '../../base/clock.ts';
import { codeOf } from '../../base/errors.ts';
import { Unavailable } from '../errors.ts';
import type { RunnerLink } from './link.ts';
import { startCanary } from './runner/probe.ts';
import { type Address, HANDSHAKES_AT_ONCE, KEEP_ALIVE_MS, TLS_OPTIONS } from './runner/protocol.ts';

const TIME_TO_IDENTIFY_MS = 10 * SECOND;
/** A handshake needs no key and can hold over 100 KB, so their number is limited. Open channels are limited elsewhere. */
const HANDSHAKES_FROM_ONE_POD = 8 * HANDSHAKES_AT_ONCE;

/** The one port that pods may reach. It hands each connection to the sandbox whose key it proves to have. */
export class RunnerListener {
  /** Where it listens. */
  readonly address: Address;
  /** A port beside it that no pod may be able to reach. */
  readonly canary: Address;
  readonly #links = new Map<string, RunnerLink>();
  readonly #claims = new WeakMap<TLSSocket, { link: RunnerLink; channel: string }>();
  /** For each address, the ports from which a handshake is under way. */
  readonly #handshakes = new Map<Socket['remoteAddress'], Set<Socket['remotePort']>>();
  readonly #servers: Server[] = [];

  private constructor(host: string) {
    this.address = { host, port: 0 };
    this.canary = { host, port: 0 };
  }

  /** Listens on the first of the ports that is free. */
  static async open(host: string, ports: number[]): Promise<RunnerListener> {
    const listener = new RunnerListener(host);
    await listener.#listen(ports);
    return listener;
  }

  /** Lets a sandbox's runner in, until its link is cut. */
  expect(link: RunnerLink): void {
    this.#links.set(link.name, link);
    link.cut.addEventListener('abort', () => this.#links.delete(link.name));
  }

  close(): void {
    for (const server of this.#servers) server.close();
    for (const link of this.#links.values()) link.close();
  }

  async #listen(ports: number[]): Promise<void> {
    const server = this.#createServer();
    let cause: string | undefined;
    for (const port of ports) {
      cause = await once(server.listen(port, this.address.host), 'listening').then(() => undefined, codeOf);
      if (server.listening) break;
    }
    if (!server.listening) {
      throw new Unavailable(
        `The server cannot listen for pods on port ${ports.join(' or ')} (${cause}).`,
        'Add a free port to sandbox.kubernetes.ports, and to the NetworkPolicy.',
      );
    }
    const canary = await startCanary(this.address.host);
    this.address.port = (server.address() as AddressInfo).port;
    this.canary.port = canary.port;
    this.#servers.push(server, canary.server);
    // A connection that could not be accepted, for want of descriptors, must not end the process.
    for (const each of this.#servers) each.unref().on('error', () => {});
  }

  #createServer(): Server {
    const server = createServer({
      ...TLS_OPTIONS,
      noDelay: true,
      keepAlive: true,
      keepAliveInitialDelay: KEEP_ALIVE_MS,
      handshakeTimeout: TIME_TO_IDENTIFY_MS,
      pskCallback: (socket, identity) => {
        const [name = '', channel = ''] = identity.split('/');
        const link = this.#links.get(name);
        if (link) this.#claims.set(socket, { link, channel });
        return link?.key ?? null;
      },
    });
    return server
      .on('connection', (socket: Socket) => this.#beginHandshake(socket))
      .on('tlsClientError', (_error, socket) => socket.destroy())
      .on('secureConnection', (socket) => {
        this.#endHandshake(socket);
        socket.on('error', () => socket.destroy()).disableRenegotiation();
        // A resumed TLS session shows no key, and so has no claim.
        const claim = this.#claims.get(socket);
        if (claim) claim.link.accept(claim.channel, socket);
        else socket.destroy();
      });
  }

  #beginHandshake(socket: Socket): void {
    const { remoteAddress, remotePort } = socket;
    const ports = this.#handshakes.get(remoteAddress) ?? new Set();
    if (ports.size >= HANDSHAKES_FROM_ONE_POD) return void socket.destroy();
    this.#handshakes.set(remoteAddress, ports.add(remotePort));
    socket.once('close', () => this.#endHandshake({ remoteAddress, remotePort }));
  }

  #endHandshake({ remoteAddress, remotePort }: Pick<Socket, 'remoteAddress' | 'remotePort'>): void {
    const ports = this.#handshakes.get(remoteAddress);
    if (ports?.delete(remotePort) && ports.size === 0) this.#handshakes.delete(remoteAddress);
  }
}
