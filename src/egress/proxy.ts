import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { TollgateError } from '../base/errors.ts';
import { formatEndpoint, parseEndpoint } from '../base/hosts.ts';
import { readBounded } from '../base/limits.ts';
import { explain } from '../base/log.ts';
import { unreachable } from '../base/outbound/outbound.ts';
import type { Services } from '../base/services.ts';
import type { CertificateAuthority } from './certificates.ts';
import { forward, type Upstream } from './forward.ts';
import type { EgressPolicy, Verdict } from './policy.ts';
import { type EgressRequest, readRequest, type Tunnel } from './request.ts';

const TLS_HANDSHAKE_RECORD = 0x16;

/** One sandbox's side of the proxy. */
export interface Gate {
  /** Asked for every request, so that a rotated secret takes effect at once. */
  policy(): Promise<EgressPolicy>;
  /** For a request whose body must be checked before it goes: the check, which throws to refuse it. */
  inspector(request: EgressRequest): ((body: Buffer) => void) | undefined;
  refused(request: EgressRequest, refusal: TollgateError): Promise<void>;
}

interface Sandbox {
  gate: Gate;
  connections: number;
  /** Counted too, because one connection can pipeline many, and each opens a connection upstream. */
  requests: number;
}

/** A sandbox's only way out. It opens every tunnel, so each refusal can be an HTTP reply that says why. */
export class EgressProxy {
  readonly #services: Services;
  readonly #authority: CertificateAuthority;
  readonly #builtIn: Upstream;
  // Never listens: it parses the connections that it is handed. They last no longer than their sandbox.
  readonly #http = createServer({ keepAliveTimeout: 0 });
  readonly #peers = new WeakMap<Socket, { sandbox: Sandbox; tunnel?: Tunnel }>();

  /** `builtInUrl` is where this server answers for the names under tollgate.internal. */
  constructor(services: Services, authority: CertificateAuthority, builtInUrl: URL) {
    this.#services = services;
    this.#authority = authority;
    this.#builtIn = { dispatcher: services.outbound.trusting(builtInUrl), origin: builtInUrl.origin };
    this.#http.on('request', (message, response) => void this.#serve(message, response));
    this.#http.on('connect', (message: IncomingMessage, socket: Socket, head: Buffer) => {
      this.#openTunnel(message, socket, head).catch(() => socket.destroy());
    });
  }

  get caCertificate(): string {
    return this.#authority.pem;
  }

  /** The handler for every connection from one sandbox. */
  entranceFor(gate: Gate): (connection: Socket) => void {
    const sandbox = { gate, connections: 0, requests: 0 };
    return (connection) => {
      connection.on('error', () => connection.destroy());
      if (sandbox.connections >= this.#services.limits.sandbox_connections) {
        return hangUp(connection, this.#tooMany());
      }
      sandbox.connections++;
      connection.once('close', () => sandbox.connections--);
      this.#accept(connection, sandbox);
    };
  }

  #accept(socket: Socket, sandbox: Sandbox, tunnel?: Tunnel): void {
    this.#peers.set(socket, { sandbox, tunnel });
    this.#http.emit('connection', socket);
  }

  #tooMany(): TollgateError {
    return new TollgateError(
      'too_many_connections',
      `This sandbox has ${this.#services.limits.sandbox_connections} connections open. Close some, or have the operator raise limits.sandbox_connections.`,
    );
  }

  async #openTunnel(message: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    const peer = this.#peers.get(socket);
    const endpoint = parseEndpoint(message.url ?? '', 443);
    if (!peer || peer.tunnel || !endpoint) {
      return hangUp(socket, new TollgateError('invalid_request', 'CONNECT takes one host and port, once.'));
    }
    const secureContext = await this.#authority.contextFor(endpoint.host);
    socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');

    // Some clients, Node's fetch among them, tunnel plain HTTP too. The first byte tells which this is.
    if (head.length === 0) await once(socket, 'readable');
    const opening: Buffer | null = head.length > 0 ? head : socket.read();
    if (!opening) return void socket.destroy();
    socket.unshift(opening);
    if (opening[0] !== TLS_HANDSHAKE_RECORD) {
      this.#accept(socket, peer.sandbox, { endpoint, isTls: false });
      return void socket.resume();
    }

    const tunnel: Tunnel = { endpoint, isTls: true };
    const tls = new TLSSocket(socket, {
      isServer: true,
      secureContext,
      ALPNProtocols: ['http/1.1'],
      SNICallback: (serverName, done) => {
        tunnel.serverName = serverName;
        this.#authority.contextFor(serverName).then((context) => done(null, context), done);
      },
    });
    this.#accept(tls, peer.sandbox, tunnel);
  }

  async #serve(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const { log, limits, outbound } = this.#services;
    const peer = this.#peers.get(message.socket);
    if (!peer) return void response.destroy();
    const { sandbox, tunnel } = peer;
    let request: EgressRequest | undefined;
    try {
      if (++sandbox.requests > limits.sandbox_connections) throw this.#tooMany();
      request = readRequest(message, tunnel);
      const { endpoint } = request;
      const verdict = (await sandbox.gate.policy()).judge(request, outbound.allowsPrivate(endpoint));
      const body = await this.#bodyOf(message, sandbox.gate.inspector(request));
      await forward(this.#upstream(request, verdict), request, verdict, body, response).catch((error) => {
        throw unreachable(endpoint.host, error);
      });
    } catch (thrown) {
      // Once the reply has begun, only a cut connection can tell the client that it is not whole.
      if (response.headersSent || response.destroyed) return void response.destroy();
      const error = explain(thrown, log);
      if (request && error.status === 403) {
        await sandbox.gate
          .refused(request, error)
          .catch((err) => log.error({ err }, 'could not record a refusal'));
      }
      response.writeHead(error.status, headersOf(error)).end(JSON.stringify(error.toBody()));
    } finally {
      sandbox.requests--;
    }
  }

  async #bodyOf(
    message: IncomingMessage,
    inspect: ReturnType<Gate['inspector']>,
  ): Promise<IncomingMessage | Buffer | null> {
    if (!message.headers['transfer-encoding'] && !Number(message.headers['content-length'])) return null;
    if (!inspect) return message;
    const chunks = message.iterator({ destroyOnReturn: false });
    const body = await readBounded(chunks, 'The request', this.#services.limits, 'request_bytes').finally(
      () => message.resume(),
    );
    inspect(body);
    return body;
  }

  #upstream({ endpoint, isTls }: EgressRequest, { route }: Verdict): Upstream {
    if (route === 'builtIn') return this.#builtIn;
    const { named, publicOnly } = this.#services.outbound;
    return {
      dispatcher: route === 'named' ? named : publicOnly,
      origin: `${isTls ? 'https' : 'http'}://${formatEndpoint(endpoint)}`,
    };
  }
}

function headersOf(error: TollgateError): Record<string, string> {
  const refusal = error.status === 403 && { 'x-tollgate-refusal': error.code };
  return { 'content-type': 'application/json', ...refusal, ...error.headers };
}

/** Answers on a connection that the HTTP parser does not own. */
function hangUp(socket: Socket, error: TollgateError): void {
  const head = `HTTP/1.1 ${error.status} ${STATUS_CODES[error.status]}\r\ncontent-type: application/json\r\nconnection: close`;
  socket.resume().end(`${head}\r\n\r\n${JSON.stringify(error.toBody())}`, () => socket.destroy());
}
