import { Duplex, PassThrough } from 'node:stream';
import { TollgateError } from '../../../base/errors.ts';
import { newId } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Errand } from '../../../base/peers.ts';
import { responseBody } from '../../../base/response-body.ts';
import type { Finder } from '../../../credentials/scrubber/scrubber.ts';
import { portUnreachable } from '../../../sandbox/errors.ts';
import type { ChannelPath } from '../../../sandbox/keeper/inside/protocol.ts';
import type { LeaseRow } from '../rows.ts';
import type { KeptSandbox } from './kept-sandbox.ts';

declare module '../../../base/parts.ts' {
  interface AllParts {
    keptSandboxes: KeptSandboxes;
  }
}

type HolderParts = Parts<'knownValues' | 'limits' | 'peers' | 'stop'>;

/** Who forwards a port. Only the same key may send on that connection. */
interface Forwarder {
  workspaceId: string;
  keyId: string;
}

interface SandboxState {
  mounts: string[];
  memoryKills: number;
}

interface Opening {
  leaseId: string;
  id: string;
  path: ChannelPath;
  forwarder?: Forwarder | undefined;
}

interface Input {
  id: string;
  keyId?: string;
  /** Base64. */
  data?: string | undefined;
  end?: boolean | undefined;
}

interface Channel {
  sandbox: KeptSandbox;
  stream: Duplex;
  keyId?: string | undefined;
  /** A command's input has been scrubbed already. A connection's cannot be, since that would corrupt it. */
  finder?: Finder | undefined;
}

const what = "the session's sandbox";
const VISIT: Errand<{ leaseId: string }> = { name: 'sandbox-state', what };
const OPEN: Errand<Opening> = { name: 'sandbox-channel', what };
const WRITE: Errand<Input & { leaseId: string }> = { name: 'sandbox-input', what };

/** A channel's output begins with this byte, so that a reply's headers are sent before the sandbox has said anything. */
const OPENED = Buffer.of(0);

/** The sandboxes that this server keeps, and the way to those of every replica. Each is named by its lease. */
export class KeptSandboxes {
  readonly #parts: HolderParts;
  readonly #held = new Map<string, KeptSandbox>();
  readonly #channels = new Map<string, Channel>();

  constructor(parts: HolderParts) {
    this.#parts = parts;
    parts.peers.register(VISIT, async ({ leaseId }) => Response.json(await this.#visit(leaseId)));
    parts.peers.register(OPEN, (opening, signal) => this.#open(opening, signal));
    parts.peers.register(WRITE, async (input) => Response.json(await this.#write(input)));
  }

  get own(): KeptSandbox[] {
    return [...this.#held.values()];
  }

  add(sandbox: KeptSandbox): void {
    const { id } = sandbox.lease;
    this.#held.set(id, sandbox);
    this.#parts.stop.inBackground(sandbox.ended.then(() => void this.#held.delete(id)));
  }

  /** Changes with each run or command in the session's kept sandbox, if this server holds one. */
  commandsOf(sessionId: string): number | undefined {
    return this.own.find(({ lease }) => lease.session_id === sessionId)?.commands;
  }

  /** Waits until the sandbox has started, and counts as a use of it. Null if its replica does not have it. */
  async visit({ id, instance_id }: LeaseRow, signal?: AbortSignal): Promise<SandboxState | null> {
    return readJson(await (await this.#parts.peers.ask(instance_id, VISIT, { leaseId: id }, signal)).text());
  }

  /** A channel to the sandbox's keeper. It is over once its output has ended. */
  async open(lease: LeaseRow, path: ChannelPath, forwarder?: Forwarder): Promise<Duplex & { id: string }> {
    const id = newId('conn');
    const task = { leaseId: lease.id, id, path, forwarder };
    const reply = await this.#parts.peers.ask(lease.instance_id, OPEN, task);
    const output = (reply.body as ReadableStream<Uint8Array>).getReader();
    const write = (input: Omit<Input, 'id'>, done: (error?: Error) => void): void =>
      void this.write(lease, { id, ...input }).then(() => done(), done);
    let toSkip = OPENED.length;
    const channel = new Duplex({
      async read() {
        try {
          let chunk: Uint8Array | undefined;
          do {
            chunk = (await output.read()).value?.subarray(toSkip);
            toSkip = 0;
          } while (chunk?.length === 0);
          if (!this.destroyed) this.push(chunk ?? null);
        } catch (error) {
          this.destroy(error as Error);
        }
      },
      write: (chunk: Buffer, _encoding, done) => write({ data: chunk.toString('base64') }, done),
      final: (done) => write({ end: true }, done),
      destroy(error, done) {
        output.cancel().catch(() => {});
        done(error);
      },
    });
    return Object.assign(channel.on('error', () => {}).once('end', channel.destroy), { id });
  }

  /** Answers once the sandbox has taken the input, which holds a fast sender back. False if the channel is over. */
  async write({ id: leaseId, instance_id }: LeaseRow, input: Input): Promise<boolean> {
    return readJson(await (await this.#parts.peers.ask(instance_id, WRITE, { ...input, leaseId })).text());
  }

  async #visit(leaseId: string): Promise<SandboxState | null> {
    const sandbox = this.#held.get(leaseId);
    if (!sandbox) return null;
    const memoryKills = await sandbox.memoryKills();
    sandbox.noteUse();
    return { mounts: sandbox.mounts, memoryKills };
  }

  async #open({ leaseId, id, path, forwarder }: Opening, hungUp: AbortSignal | undefined): Promise<Response> {
    const sandbox = this.#held.get(leaseId);
    if (!sandbox) throw new TollgateError('sandbox_unavailable', "The session's sandbox has just stopped.");
    if (forwarder) this.#requireRoom(sandbox);
    const finder = forwarder && (await this.#parts.knownValues.of(forwarder.workspaceId)).finder();
    const stream = await sandbox.open(path);
    if (!stream) throw portUnreachable(Number(path.split('/')[2]), 'nothing listens on it');
    if (path.startsWith('/control/')) sandbox.commands++;
    sandbox.noteUse();

    this.#channels.set(id, { sandbox, stream, keyId: forwarder?.keyId, finder });
    const output = new PassThrough().on('error', () => {});
    output.once('close', () => {
      this.#channels.delete(id);
      stream.destroy();
    });
    output.write(OPENED);
    stream.once('close', () => stream.readableEnded || output.destroy(new Error('The channel was cut')));
    stream.on('data', () => sandbox.noteUse()).pipe(output);
    if (hungUp?.aborted || stream.destroyed) output.destroy();
    hungUp?.addEventListener('abort', () => output.destroy());
    return new Response(responseBody(output), { headers: { 'content-type': 'application/octet-stream' } });
  }

  #requireRoom(sandbox: KeptSandbox): void {
    const most = this.#parts.limits.sandbox_connections;
    const open = this.#channels.values().filter((channel) => channel.sandbox === sandbox && channel.keyId);
    if (open.toArray().length < most) return;
    throw new TollgateError(
      'too_many_connections',
      `${most} connections to this sandbox are open. Close some, or have the operator raise limits.sandbox_connections.`,
    );
  }

  async #write({ leaseId, id, keyId, data = '', end }: Input & { leaseId: string }): Promise<boolean> {
    const channel = this.#channels.get(id);
    if (channel?.sandbox.lease.id !== leaseId || channel.keyId !== keyId) return false;
    const { sandbox, stream, finder } = channel;
    const bytes = Buffer.from(data, 'base64');
    // Once it has found something, it refuses all that follows.
    if (finder?.write(bytes)) {
      throw new TollgateError(
        'permission_denied',
        `A connection was stopped, since it carried ${[...finder.names].join(' and ')}, which must not reach the sandbox.`,
      );
    }
    sandbox.noteUse();
    if (bytes.length > 0 && stream.writable) await taken(stream, bytes);
    if (end) stream.end();
    return true;
  }
}

/** Settles once the stream has taken the bytes, or has closed. */
function taken(stream: Duplex, bytes: Buffer): Promise<void> {
  return new Promise((resolve) => {
    function settle(): void {
      stream.off('close', settle);
      resolve();
    }
    stream.once('close', settle).write(bytes, settle);
  });
}
