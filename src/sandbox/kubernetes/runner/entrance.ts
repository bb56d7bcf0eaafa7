import { hash } from 'node:crypto';
import type { Socket as UdpSocket } from 'node:dgram';
import type { Server, Socket } from 'node:net';
import { type Question, questionOf, replyTo } from './dns.ts';

// Both drivers use this. It lies here because a pod gets only this folder.

export const LOOPBACK = '127.0.0.1';
/** The first two bytes of the addresses that stand for names. */
export const NAMES_NETWORK = [127, 64];

const OWN_NAME = /^(sandbox|(.+\.)?localhost)$/;
const MAX_NAMES = 4096;
const MAX_LISTENERS = 256;
const MAX_LOOKUPS_AT_ONCE = 64;

const WEB_PORTS = [80, 443];
/** Those of ssh and the usual databases. They are held just long enough for a refusal to be recorded. */
const LIKELY_PORTS = [22, 3306, 5432, 6379, 27_017];
const TIME_TO_TRY_MS = 1000;

/** A host or `*.suffix` that the gate may allow, and one of its ports. */
export interface NamedPort {
  host: string;
  port: number;
}

interface Options {
  proxyPort: number;
  named: NamedPort[];
  onEgress: (connection: Socket) => void;
}

/** Gives undefined if the port is taken. */
type Listen = (address: string, port: number) => Promise<Server | undefined>;

export function isLoopback({ host }: NamedPort): boolean {
  return host === 'localhost' || host === LOOPBACK;
}

/**
 * The proxy's entrance in a sandbox's network. For programs that ignore proxy variables, it answers each name with an
 * address of its own, and makes a CONNECT of each connection to one. It asks no other server, so DNS is no way out.
 */
export class Entrance {
  readonly #options: Options;
  /** By address, oldest first. */
  readonly #names = new Map<string, string>();
  /** By address and port, least recently wanted first. */
  readonly #listeners = new Map<string, { server: Promise<Server | undefined>; timer?: NodeJS.Timeout }>();

  constructor(options: Options) {
    this.#options = options;
  }

  serve(server: Server): Server {
    // A connection that could not be accepted, for want of descriptors, must not end the process.
    return server.on('connection', (connection) => this.#accept(connection)).on('error', () => {});
  }

  /** Give `listen` unless the kernel sends every connection to the proxy's port. Each name then gets listeners. */
  answerNames(socket: UdpSocket, listen?: Listen): void {
    let lookups = 0;
    socket.on('error', () => {});
    socket.on('message', (query, { address, port }) => {
      const question = questionOf(query);
      if (!question || lookups >= MAX_LOOKUPS_AT_ONCE) return;
      lookups++;
      this.#answer(question, listen)
        .then((reply) => socket.send(reply, port, address))
        .catch(() => {})
        .finally(() => lookups--);
    });
  }

  #accept(connection: Socket): void {
    const { proxyPort, named, onEgress } = this.#options;
    const { localAddress: address, localPort: port } = connection;
    if (!address) return void connection.destroy();
    if (address !== LOOPBACK || port !== proxyPort) {
      const host =
        address === LOOPBACK
          ? named.find((each) => each.port === port && isLoopback(each))?.host
          : this.#names.get(address);
      // The header tells the proxy that the program expects no answer to this.
      connection.unshift(`CONNECT ${host ?? address}:${port} HTTP/1.1\r\ntollgate-direct: 1\r\n\r\n`);
    }
    onEgress(connection);
  }

  async #answer(question: Question, listen: Listen | undefined): Promise<Buffer> {
    const { name, wantsIpv4 } = question;
    if (!name) return replyTo(question, 'noSuchName');
    if (!wantsIpv4) return replyTo(question, 'ok');
    if (OWN_NAME.test(name)) return replyTo(question, 'ok', LOOPBACK);
    const address = this.#addressOf(name);
    const isReady = !listen || (await this.#listenFor(name, address, listen));
    return isReady ? replyTo(question, 'ok', address) : replyTo(question, 'failure');
  }

  /** A hash, so that the address is the same in the next sandbox: ssh may keep it in known_hosts. */
  #addressOf(name: string): string {
    for (let slot = hash('sha256', name, 'buffer').readUInt16BE(); ; slot++) {
      const address = [...NAMES_NETWORK, (slot >> 8) & 255, slot & 255].join('.');
      if ((this.#names.get(address) ?? name) !== name) continue;
      this.#names.delete(address);
      this.#names.set(address, name);
      if (this.#names.size > MAX_NAMES) this.#names.delete(this.#names.keys().next().value as string);
      return address;
    }
  }

  /** False if a server of the sandbox's own has one of the name's ports on every address, and would get its traffic. */
  async #listenFor(name: string, address: string, listen: Listen): Promise<boolean> {
    const own = this.#options.named
      .filter(({ host }) => (host.startsWith('*.') ? name.endsWith(host.slice(1)) : name === host))
      .flatMap(({ port }) => (WEB_PORTS.includes(port) ? [] : port));
    const ports = [...new Set([...own, ...WEB_PORTS, ...LIKELY_PORTS])].map(async (port) => {
      const key = `${address}:${port}`;
      const isBrief = !own.includes(port) && !WEB_PORTS.includes(port);
      const listener = this.#listeners.get(key) ?? {
        server: listen(address, port).then((server) => server && this.serve(server)),
        ...(isBrief && { timer: setTimeout(() => this.#release(key), TIME_TO_TRY_MS).unref() }),
      };
      listener.timer?.refresh();
      this.#listeners.delete(key);
      this.#listeners.set(key, listener);
      if (this.#listeners.size > MAX_LISTENERS) this.#release(this.#listeners.keys().next().value as string);
      if (await listener.server) return true;
      this.#release(key);
      return !own.includes(port);
    });
    return (await Promise.all(ports)).every(Boolean);
  }

  #release(key: string): void {
    const listener = this.#listeners.get(key);
    this.#listeners.delete(key);
    clearTimeout(listener?.timer);
    void listener?.server.then((server) => server?.close());
  }
}
