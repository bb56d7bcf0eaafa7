import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { createServer, type TLSSocket } from 'node:tls';
import { SECOND } from '../../base/clock.ts';
import { codeOf } from '../../base/errors.ts';
import { Unavailable } from '../unavailable.ts';
import type { Link } from './link.ts';
import { startCanary } from './runner/probe.ts';
import { type Address, KEEP_ALIVE_MS, TLS_OPTIONS } from './runner/protocol.ts';

const TIME_TO_IDENTIFY_MS = 10 * SECOND;
const CONNECTIONS_FROM_ONE_POD = 2048;

/** The one port that pods may reach. It hands each connection to the sandbox whose key it proves to have. */
export class Switchboard {
  /** Where it listens. */
  readonly address: Address;
  /** A port beside it that no pod may be able to reach. */
  readonly canary: Address;
  readonly #links = new Map<string, Link>();
  readonly #claims = new WeakMap<TLSSocket, { link: Link; channel: string }>();
  readonly #openFrom = new Map<string | undefined, number>();
  readonly #servers: Server[] = [];

  private constructor(host: string) {
    this.address = { host, port: 0 };
    this.canary = { host, port: 0 };
  }

  /** Listens on the first of the ports that is free. */
  static async open(host: string, ports: number[]): Promise<Switchboard> {
    const switchboard = new Switchboard(host);
    await switchboard.#listen(ports);
    return switchboard;
  }

  /** Lets a sandbox's runner in, until its link is cut. */
  expect(link: Link): void {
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
      .on('connection', (socket: Socket) => this.#count(socket))
      .on('tlsClientError', (_error, socket) => socket.destroy())
      .on('secureConnection', (socket) => {
        socket.on('error', () => socket.destroy()).disableRenegotiation();
        // A resumed TLS session shows no key, and so has no claim.
        const claim = this.#claims.get(socket);
        if (claim) claim.link.accept(claim.channel, socket);
        else socket.destroy();
      });
  }

  #count(socket: Socket): void {
    const from = socket.remoteAddress;
    const open = (this.#openFrom.get(from) ?? 0) + 1;
    if (open > CONNECTIONS_FROM_ONE_POD) return void socket.destroy();
    this.#openFrom.set(from, open);
    socket.once('close', () => {
      const left = (this.#openFrom.get(from) ?? 1) - 1;
      if (left > 0) this.#openFrom.set(from, left);
      else this.#openFrom.delete(from);
    });
  }
}
