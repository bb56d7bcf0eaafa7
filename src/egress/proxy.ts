import { once } from 'node:events';
import { createServer, type IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { TollgateError } from '../base/errors.ts';
import { type Endpoint, parseEndpoint } from '../base/hosts.ts';
import { explain } from '../base/log.ts';
import type { Services } from '../base/services.ts';
import type { CertificateAuthority } from '../credentials/certificate-authority.ts';
import { TLS_HANDSHAKE_RECORD } from './client-hello.ts';
import { Exchanges } from './exchange.ts';
import { counted, type Gate } from './gate.ts';
import { Holding } from './holding.ts';
import type { OutwardRoute } from './policy.ts';
import { answerWith, hangUp, report } from './refusals.ts';
import { asksForWebSocket, type Opened, readRequest } from './request.ts';
import { ESTABLISHED, passUnopened } from './tunnel.ts';

interface Sandbox {
  gate: Gate;
  connections: number;
  /** Counted too, because one connection can pipeline many. */
  requests: number;
  heldBytes: number;
}

interface Peer {
  sandbox: Sandbox;
  /** Aborts when the connection closes. */
  closed: AbortSignal;
  opened?: Opened;
}

/** A sandbox's only way out. It opens each connection that it may, so a refusal can be an HTTP reply that says why. */
export class EgressProxy {
  readonly #services: Services;
  readonly #authority: CertificateAuthority;
  readonly #exchanges: Exchanges;
  // Never listens: it parses the connections that it is handed. They last no longer than their sandbox.
  readonly #http = createServer({ keepAliveTimeout: 0, shouldUpgradeCallback: leavesHttp });
  readonly #peers = new WeakMap<Socket, Peer>();

  /** `builtInUrl` is where this server answers for the names under tollgate.internal. */
  constructor(services: Services, authority: CertificateAuthority, builtInUrl: URL) {
    this.#services = services;
    this.#authority = authority;
    this.#exchanges = new Exchanges(services, builtInUrl);
    this.#http.on('request', (message, response) => void this.#serve(message, response));
    this.#http.on('upgrade', (message: IncomingMessage, socket: Socket, head: Buffer) => {
      socket.unshift(head);
      try {
        void this.#serve(message, lastResponseOn(socket, message));
      } catch {
        socket.destroy();
      }
    });
    this.#http.on('connect', (message: IncomingMessage, socket: Socket, head: Buffer) => {
      socket.unshift(head);
      this.#connect(message, socket).catch(() => socket.destroy());
    });
  }

  get caCertificate(): string {
    return this.#authority.pem;
  }

  /** The handler for every connection from one sandbox. */
  entranceFor(gate: Gate): (connection: Socket) => void {
    const sandbox = {
      gate: counted(gate, this.#services.metrics),
      connections: 0,
      requests: 0,
      heldBytes: 0,
    };
    return (connection) => {
      connection.on('error', () => connection.destroy());
      if (sandbox.connections >= this.#services.limits.sandbox_connections) {
        return hangUp(connection, this.#tooMany());
      }
      const closed = new AbortController();
      sandbox.connections++;
      connection.once('close', () => {
        sandbox.connections--;
        closed.abort();
      });
      this.#accept(connection, { sandbox, closed: closed.signal });
    };
  }

  #accept(socket: Socket, peer: Peer): void {
    this.#peers.set(socket, peer);
    this.#http.emit('connection', socket);
  }

  #tooMany(): TollgateError {
    return new TollgateError(
      'too_many_connections',
      `This sandbox has ${this.#services.limits.sandbox_connections} connections open. Close some, or have the operator raise limits.sandbox_connections.`,
    );
  }

  async #connect(message: IncomingMessage, socket: Socket): Promise<void> {
    const peer = this.#peers.get(socket);
    const endpoint = parseEndpoint(message.url ?? '', 443);
    if (!peer || peer.opened || !endpoint) {
      return hangUp(socket, new TollgateError('invalid_request', 'CONNECT takes one host and port, once.'));
    }
    const { gate } = peer.sandbox;
    let route: OutwardRoute | undefined;
    try {
      route = (await gate.policy()).tunnelRoute(endpoint);
      if (route) await gate.requireRoom?.();
    } catch (error) {
      return hangUp(socket, explain(error, this.#services.log));
    }
    if (route) return passUnopened(this.#services, gate, socket, endpoint, route);
    return this.#open(socket, peer, endpoint);
  }

  async #open(socket: Socket, peer: Peer, endpoint: Endpoint): Promise<void> {
    const secureContext = await this.#authority.contextFor(endpoint.host);
    socket.write(ESTABLISHED);

    // Some clients, Node's fetch among them, tunnel plain HTTP too. The first byte tells which this is.
    if (socket.readableLength === 0) await once(socket, 'readable');
    const opening: Buffer | null = socket.read();
    if (!opening) return void socket.destroy();
    socket.unshift(opening);
    const opened: Opened = { endpoint, isTls: opening[0] === TLS_HANDSHAKE_RECORD };
    if (!opened.isTls) {
      this.#accept(socket, { ...peer, opened });
      return void socket.resume();
    }

    const tls = new TLSSocket(socket, {
      isServer: true,
      secureContext,
      ALPNProtocols: ['http/1.1'],
      SNICallback: (serverName, done) => {
        opened.serverName = serverName;
        this.#authority.contextFor(serverName).then((context) => done(null, context), done);
      },
    });
    tls.on('error', () => tls.destroy());
    this.#accept(tls, { ...peer, opened });
  }

  async #serve(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const { log, limits } = this.#services;
    const peer = this.#peers.get(message.socket);
    if (!peer) return void response.destroy();
    const { sandbox, closed, opened } = peer;
    const holding = new Holding(sandbox, limits);
    sandbox.requests++;
    try {
      const request = readRequest(message, opened);
      if (sandbox.requests > limits.sandbox_connections) {
        const error = this.#tooMany();
        // Without its path, which has not been scrubbed.
        await report(sandbox.gate, { ...request, path: '', credentials: [] }, error, log);
        throw error;
      }
      // A pipelined request waits its turn. Until then, its response would not notice the connection closing.
      if (!response.socket) await once(response, 'socket', { signal: closed });
      await this.#exchanges.serve(sandbox.gate, request, message, response, holding);
    } catch (thrown) {
      if (closed.aborted || response.headersSent) response.destroy();
      else answerWith(response, explain(thrown, log));
    } finally {
      sandbox.requests--;
      holding.end();
    }
  }
}

/** An offer of any other protocol, such as h2c, is passed over, and the request is served as it is. */
function leavesHttp(message: IncomingMessage): boolean {
  return message.method === 'CONNECT' || asksForWebSocket(message);
}

/** Node makes no response for a request to upgrade. Throws if an earlier one on the connection is unfinished. */
function lastResponseOn(socket: Socket, message: IncomingMessage): ServerResponse {
  const response = new ServerResponse(message);
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  response.once('finish', () => socket.destroySoon());
  socket.on('drain', () => response.emit('drain'));
  return response;
}
