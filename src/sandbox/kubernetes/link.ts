import { randomBytes } from 'node:crypto';
import { EventEmitter, once, setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { createInterface, type Interface } from 'node:readline';
import { type Duplex, PassThrough, type Readable } from 'node:stream';
import type { SandboxProcess, SandboxSpec } from '../driver.ts';
import { TIME_TO_CONNECT_MS } from '../driver.ts';
import { portUnreachable, requirePort } from '../errors.ts';
import { reachable } from './runner/probe.ts';
import type { Address, ChannelName, ControlMessage, Greeting, Start } from './runner/protocol.ts';

export type Streams = Pick<SandboxProcess, 'stdin' | 'stdout' | 'stderr'>;

/**
 * The server's end of one sandbox's channels. The runner is trusted only until its command starts. After that its
 * messages are not read: the pod can only open a channel that the server awaits, or one to its own proxy.
 */
export class RunnerLink {
  readonly name: string;
  readonly key: Buffer = randomBytes(32);
  readonly #onEgress: SandboxSpec['onEgress'];
  readonly #cut = new AbortController();
  /** Has a listener for each channel that is awaited. */
  readonly #arrivals = new EventEmitter<Record<`channel ${string}`, [Socket]>>();
  readonly #sockets = new Set<Socket>();
  #runner: { control: Socket; lines: Interface; canary: Address } | undefined;
  #dials = 0;
  #hasLostOutput = false;

  constructor(name: string, onEgress: SandboxSpec['onEgress']) {
    this.name = name;
    this.#onEgress = onEgress;
    setMaxListeners(0, this.cut, this.#arrivals);
  }

  /** Aborts when the runner is gone, or was cut off. */
  get cut(): AbortSignal {
    return this.#cut.signal;
  }

  /** Whether an output was cut short while it still had a reader. */
  get hasLostOutput(): boolean {
    return this.#hasLostOutput;
  }

  accept(channel: string, socket: Socket): void {
    // Only the runner's address is accepted, so a key that leaks from its pod is useless.
    const isFromPod = !this.#runner || socket.remoteAddress === this.#runner.canary.host;
    if (this.cut.aborted || !isFromPod) return void socket.destroy();
    this.#sockets.add(socket);
    socket.once('close', () => this.#sockets.delete(socket));
    if (channel === 'egress' && this.#onEgress) this.#onEgress(socket);
    else if (!this.#arrivals.emit(`channel ${channel}`, socket)) socket.destroy();
  }

  /** Waits for the runner. Only the first is let in: a container that Kubernetes restarts runs nothing. */
  async connected(signal: AbortSignal): Promise<Greeting> {
    const control = await this.#arrival('control', signal);
    control.once('close', () => this.close());
    const lines = createInterface({ input: control }).on('error', () => this.close());
    const canary = { host: control.remoteAddress ?? '', port: 0 };
    this.#runner = { control, lines, canary };
    const greeting = await this.#reply<Greeting>(signal);
    canary.port = greeting.canaryPort;
    return greeting;
  }

  /** Which of the addresses the pod can reach, and whether the server can reach the pod. */
  async probe(addresses: Address[], signal: AbortSignal): Promise<{ reached: Address[]; isOpen: boolean }> {
    this.send({ type: 'probe', addresses });
    const [reached, inward] = await Promise.all([
      this.#reply<Address[]>(signal),
      reachable(this.#runner ? [this.#runner.canary] : []),
    ]);
    return { reached, isOpen: inward.length > 0 };
  }

  async start(start: Start, signal: AbortSignal): Promise<Streams> {
    this.#runner?.lines.close();
    this.#runner?.control.resume();
    this.send({ type: 'start', ...start });
    const [stdin, stdout, stderr] = await Promise.all([
      this.#arrival('stdin', signal).then((socket) => socket.resume()),
      this.#arrival('stdout', signal).then((socket) => this.#output(socket)),
      this.#arrival('stderr', signal).then((socket) => this.#output(socket)),
    ]);
    return { stdin, stdout, stderr };
  }

  async dial(port: number): Promise<Duplex> {
    requirePort(port);
    const id = this.#dials++;
    const answered = new AbortController();
    const timer = setTimeout(() => answered.abort(), TIME_TO_CONNECT_MS);
    this.send({ type: 'dial', id, port });
    const outcome = await Promise.race([
      this.#arrival(`dialled-${id}`, answered.signal),
      this.#arrival(`refused-${id}`, answered.signal).then((socket) => {
        socket.destroy();
        return 'nothing listens on it';
      }),
    ]).catch(() => (this.cut.aborted ? 'the sandbox has ended' : 'the sandbox did not answer'));
    clearTimeout(timer);
    answered.abort();
    if (typeof outcome === 'string') throw portUnreachable(port, outcome);
    return outcome;
  }

  send(order: ControlMessage): void {
    if (!this.cut.aborted) this.#runner?.control.write(`${JSON.stringify(order)}\n`);
  }

  close(): void {
    this.#cut.abort();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #arrival(channel: ChannelName, signal: AbortSignal): Promise<Socket> {
    const options = { signal: AbortSignal.any([signal, this.cut]) };
    return (await once(this.#arrivals, `channel ${channel}`, options))[0];
  }

  async #reply<Reply>(signal: AbortSignal): Promise<Reply> {
    const options = { signal: AbortSignal.any([signal, this.cut]) };
    return JSON.parse((await once(this.#runner?.lines as Interface, 'line', options))[0]);
  }

  /** However the channel ends, its reader sees an end and not an error. The exit code says whether the command failed. */
  #output(socket: Socket): Readable {
    const output = new PassThrough().once('close', () => socket.destroy());
    socket.once('close', () => {
      this.#hasLostOutput ||= !socket.readableEnded && !output.destroyed;
      output.end();
    });
    return socket.pipe(output);
  }
}
