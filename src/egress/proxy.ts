import { once } from 'node:events';
import { createServer, type IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { codeOf, TollgateError } from '../base/errors.ts';
import { type Endpoint, parseEndpoint, WEB_PORTS } from '../base/hosts.ts';
import { explain } from '../base/log.ts';
import type { Parts } from '../base/parts.ts';
import type { CertificateAuthority } from '../credentials/certificate-authority.ts';
import { TLS_HANDSHAKE_RECORD } from './client-hello.ts';
import { type Connect, connectOf, firstBytesOf, mayBeHttp } from './connect.ts';
import { Exchanges } from './exchange.ts';
import { type Gate, withMetrics } from './gate.ts';
import type { OutwardRoute } from './policy.ts';
import { answerAndClose, answerWith, report } from './refusals.ts';
import { asksForWebSocket, type OpenedConnection, readRequest } from './request.ts';
import { RequestMemory } from './request-memory.ts';
import { passUnopened } from './tunnel.ts';

declare module '../base/parts.ts' {
  interface AllParts {
    proxy: EgressProxy;
  }
}

interface Sandbox {
  gate: Gate;
  connections: number;
  /** Counted too, because one connection can pipeline many. */
  requests: number;
  heldBytes: number;
  /** The usual ports of HTTP, and those on which this sandbox has spoken it. */
  httpPorts: Set<number>;
}

interface Client {
  sandbox: Sandbox;
  /** Aborts when the connection closes. */
  closed: AbortSignal;
  opened?: OpenedConnection;
}

/** A sandbox's only way out. It opens each connection that it may, so a refusal can be an HTTP reply that says why. */
export class EgressProxy {
  readonly #parts: Parts<'limits' | 'log' | 'metrics' | 'outbound'>;
  readonly #authority: CertificateAuthority;
  readonly #exchanges: Exchanges;
  // This server never listens: it parses the connections that it is handed, which end with their sandbox.
  readonly #http = createServer({ keepAliveTimeout: 0, shouldUpgradeCallback: isConnectOrWebSocket });
  readonly #clients = new WeakMap<Socket, Client>();

  /** `builtInUrl` is where this server answers for the names under tollgate.internal. */
  constructor(
    parts: Parts<'knownValues' | 'limits' | 'log' | 'metrics' | 'outbound'>,
    authority: CertificateAuthority,
    builtInUrl: URL,
  ) {
    this.#parts = parts;
    this.#authority = authority;
    this.#exchanges = new Exchanges(parts, builtInUrl);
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

  connectionHandlerFor(gate: Gate): (connection: Socket) => void {
    const sandbox = {
      gate: withMetrics(gate, this.#parts.metrics),
      connections: 0,
      requests: 0,
      heldBytes: 0,
      httpPorts: new Set(WEB_PORTS),
    };
    return (connection) => {
      connection.on('error', () => connection.destroy());
      if (sandbox.connections >= this.#parts.limits.sandbox_connections) {
        return answerAndClose(connection, this.#tooMany());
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

  #accept(socket: Socket, client: Client): void {
    this.#clients.set(socket, client);
    this.#http.emit('connection', socket);
  }

  #tooMany(): TollgateError {
    return new TollgateError(
      'too_many_connections',
      `This sandbox has ${this.#parts.limits.sandbox_connections} connections open. Close some, or have the operator raise limits.sandbox_connections.`,
    );
  }

  async #connect(message: IncomingMessage, socket: Socket): Promise<void> {
    const client = this.#clients.get(socket);
    const endpoint = parseEndpoint(message.url ?? '', 443);
    if (!client || client.opened || !endpoint) {
      return answerAndClose(
        socket,
        new TollgateError('invalid_request', 'CONNECT takes one host and port, once.'),
      );
    }
    const { gate } = client.sandbox;
    const connect = connectOf(message, socket, endpoint);
    let route: OutwardRoute | undefined;
    try {
      route = (await gate.policy()).tunnelRoute(endpoint);
      if (route) await gate.requireRoom?.();
    } catch (error) {
      return connect.refuse(explain(error, this.#parts.log));
    }
    if (route) return passUnopened(this.#parts, gate, connect, route);
    return this.#open(connect, client);
  }

  async #open(connect: Connect, client: Client): Promise<void> {
    const { client: socket, endpoint } = connect;
    const secureContext = await this.#authority.contextFor(endpoint.host);
    connect.accept();

    // Some clients, Node's fetch among them, tunnel plain HTTP too. The first byte tells which this is.
    const opening = await firstBytesOf(connect, client.sandbox.httpPorts);
    if (!opening) return void socket.destroy();
    const opened: OpenedConnection = { endpoint, isTls: opening[0] === TLS_HANDSHAKE_RECORD };
    if (!opened.isTls) {
      if (!mayBeHttp(opening)) return this.#refuseOtherProtocol(socket, client, endpoint);
      client.sandbox.httpPorts.add(endpoint.port);
      this.#accept(socket, { ...client, opened });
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
    tls.on('error', (error) => {
      if (codeOf(error) === 'HPE_INVALID_METHOD')
        this.#refuseOtherProtocol(tls, client, endpoint).catch(() => {});
      tls.destroy();
    });
    this.#accept(tls, { ...client, opened });
  }

  /** A program that does not speak HTTP cannot be told why it is refused, so only the record says. */
  async #refuseOtherProtocol(
    socket: Socket,
    { sandbox: { gate } }: Client,
    endpoint: Endpoint,
  ): Promise<void> {
    const refusal = (await gate.policy()).refusalOfOtherProtocol(endpoint);
    await report(gate, { endpoint, method: 'CONNECT', path: '', secrets: [] }, refusal, this.#parts.log);
    socket.destroy();
  }

  async #serve(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const { log, limits } = this.#parts;
    const client = this.#clients.get(message.socket);
    if (!client) return void response.destroy();
    const { sandbox, closed, opened } = client;
    const memory = new RequestMemory(sandbox, limits);
    sandbox.requests++;
    try {
      const request = readRequest(message, opened);
      if (sandbox.requests > limits.sandbox_connections) {
        const error = this.#tooMany();
        // The path is left out, because it has not been scrubbed.
        await report(sandbox.gate, { ...request, path: '', secrets: [] }, error, log);
        throw error;
      }
      // A pipelined request waits its turn. Until then, its response would not notice the connection closing.
      if (!response.socket) await once(response, 'socket', { signal: closed });
      await this.#exchanges.serve(sandbox.gate, request, message, response, memory);
    } catch (thrown) {
      if (closed.aborted || response.headersSent) response.destroy();
      else answerWith(response, explain(thrown, log));
    } finally {
      sandbox.requests--;
      memory.end();
    }
  }
}

/** An offer to upgrade to any other protocol, such as h2c, is ignored, and the request is served as plain HTTP. */
function isConnectOrWebSocket(message: IncomingMessage): boolean {
  return message.method === 'CONNECT' || asksForWebSocket(message);
}

/** Node makes no response for an upgrade request. Throws if an earlier response on the connection is unfinished. */
function lastResponseOn(socket: Socket, message: IncomingMessage): ServerResponse {
  const response = new ServerResponse(message);
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  response.once('finish', () => socket.destroySoon());
  socket.on('drain', () => response.emit('drain'));
  return response;
}
