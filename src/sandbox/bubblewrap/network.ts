import type { ChildProcess } from 'node:child_process';
import type { Socket as UdpSocket } from 'node:dgram';
import type { Server, Socket } from 'node:net';
import { PROXY_PORT, TIME_TO_CONNECT_MS } from '../driver.ts';
import { portUnreachable, requirePort } from '../errors.ts';
import { Entrance, type NamedPort } from '../kubernetes/runner/entrance.ts';
import type { Opening } from './network-helper.ts';

type Handle = Server | Socket | UdpSocket;

export interface Egress {
  named: NamedPort[];
  onEgress: (connection: Socket) => void;
}

/** The server's sockets in one sandbox's network, which the helper makes. They all end with the sandbox. */
export class SandboxNetwork {
  readonly #helper: ChildProcess;
  readonly #open = new Set<Handle>();
  /** By the number of the request. */
  readonly #waiting = new Map<number, (answer: Handle | string) => void>();
  #requests = 0;
  #isClosed = false;
  /** Whether the kernel took the rules of `redirection`. Undefined until the helper has said. */
  redirects: boolean | undefined;

  constructor(helper: ChildProcess, { named, onEgress }: Egress) {
    this.#helper = helper;
    const entrance = new Entrance({
      proxyPort: PROXY_PORT,
      named,
      onEgress: (connection) => onEgress(this.#tracked(connection)),
    });
    helper.on('message', (message: Opening | number, handle?: Handle) => {
      if (handle) this.#tracked(handle);
      if (typeof message === 'number') this.#answer(message, handle);
      else if (message === 'proxy') entrance.serve(handle as Server);
      else {
        this.redirects = message === 'names';
        const listen = async (address: string, port: number): Promise<Server | undefined> => {
          const answer = await this.#ask<Server>(port, address);
          return typeof answer === 'string' ? undefined : answer;
        };
        entrance.answerNames(handle as UdpSocket, this.redirects ? undefined : listen);
      }
    });
    helper.once('close', () => {
      this.#isClosed = true;
      for (const each of this.#open) end(each);
      for (const giveUp of this.#waiting.values()) giveUp('the sandbox has ended');
    });
  }

  async dial(port: number): Promise<Socket> {
    requirePort(port);
    const answer = await this.#ask<Socket>(port);
    if (typeof answer === 'string') throw portUnreachable(port, answer);
    return answer;
  }

  /** For a connection to a port or, with an address, a listener. Text is the reason why there is none. */
  async #ask<Answer extends Handle>(...what: [port: number, address?: string]): Promise<Answer | string> {
    if (!this.#helper.connected) return 'the sandbox has ended';
    const request = this.#requests++;
    const { promise, resolve } = Promise.withResolvers<Handle | string>();
    const timer = setTimeout(resolve, TIME_TO_CONNECT_MS, 'the sandbox did not answer');
    this.#waiting.set(request, resolve);
    this.#helper.send([request, ...what], () => {});
    const answer = await promise;
    clearTimeout(timer);
    this.#waiting.delete(request);
    return answer as Answer | string;
  }

  #answer(request: number, handle: Handle | undefined): void {
    const resolve = this.#waiting.get(request);
    if (resolve) resolve(handle ?? 'nothing listens on it');
    else if (handle) end(handle);
  }

  #tracked<Tracked extends Handle>(handle: Tracked): Tracked {
    this.#open.add(handle);
    (handle as Socket).on('error', () => {}).once('close', () => this.#open.delete(handle));
    if (this.#isClosed) process.nextTick(end, handle);
    return handle;
  }
}

function end(handle: Handle): void {
  if ('destroy' in handle) handle.destroy();
  else handle.close();
}
