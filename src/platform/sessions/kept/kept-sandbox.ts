import type { Duplex } from 'node:stream';
import { explain } from '../../../base/log.ts';
import type { Parts } from '../../../base/parts.ts';
import { readHead } from '../../../sandbox/capture.ts';
import type { SandboxProcess, SandboxSpec } from '../../../sandbox/driver.ts';
import type { ChannelPath } from '../../../sandbox/keeper/inside/protocol.ts';
import { KeeperLink, withKeeper } from '../../../sandbox/keeper/link.ts';
import type { Failure } from '../../harnesses/harness.ts';
import { releaseLease } from '../leases.ts';
import type { LeaseRow } from '../rows.ts';
import { outOfMemoryMessage, type SuperviseParts, supervise } from '../supervise.ts';
import { recordEnd } from './ending.ts';

export type KeptSandboxParts = SuperviseParts & Parts<'clock' | 'limits' | 'sessions'>;

const KEEPER_LOST = {
  code: 'sandbox_lost',
  message: 'Its program tollgate-keeper was killed, or stopped answering.',
};
const EVICTED = { code: 'sandbox_lost', message: 'The cluster took its pod away.' };

/** One sandbox that this server keeps for a session's runs and commands, under a lease of its own. */
export class KeptSandbox {
  readonly lease: LeaseRow;
  readonly idleMinutes: number;
  readonly mounts: string[];
  /** Settles once it is gone, and that is recorded. */
  readonly ended: Promise<void>;
  /** By the clock's `elapsed`. */
  usedAt: number;
  billedAt: number;
  /** How many runs and commands have come to it. */
  commands = 0;
  readonly #parts: KeptSandboxParts;
  readonly #started = Promise.withResolvers<{ process: SandboxProcess; link: KeeperLink }>();
  #hasStarted = false;

  constructor(parts: KeptSandboxParts, lease: LeaseRow, spec: SandboxSpec, idleMinutes: number) {
    this.#parts = parts;
    this.lease = lease;
    this.idleMinutes = idleMinutes;
    this.mounts = mountsOf(spec);
    this.usedAt = parts.clock.elapsed();
    this.billedAt = this.usedAt;
    this.#started.promise.catch(() => {});
    this.ended = this.#keep(spec);
  }

  noteUse(): void {
    this.usedAt = this.#parts.clock.elapsed();
  }

  /** How many processes were killed for passing the memory limit so far. Throws if the sandbox could not start. */
  async memoryKills(): Promise<number> {
    return (await (await this.#started.promise).process.memoryKills?.()) ?? 0;
  }

  async open(path: ChannelPath): Promise<Duplex | undefined> {
    return (await this.#started.promise).link.open(path);
  }

  async #keep(spec: SandboxSpec): Promise<void> {
    const { clock, log, sessions } = this.#parts;
    const { id, session_id } = this.lease;
    const outcome = await this.#untilEnded(spec).catch((thrown) => explain(thrown, log));
    const endedAt = clock.elapsed();
    const cause = { code: outcome.code, message: outcome.message };
    await sessions.settle(session_id, (change) =>
      this.#hasStarted ? recordEnd(change, id, endedAt, cause) : releaseLease(change, id, endedAt),
    );
    // The work that waits for a sandbox which never started reports the cause itself.
    this.#started.reject(outcome);
  }

  async #untilEnded(spec: SandboxSpec): Promise<Failure> {
    const { limits, sessions } = this.#parts;
    const ended = await supervise(this.#parts, this.lease, withKeeper(spec), undefined, async (process) => {
      const link = new KeeperLink(process);
      readHead(process.stderr, 0).catch(() => {});
      await sessions.change(this.lease.session_id, (change) =>
        change.emit({ type: 'sandbox.started', data: { keep_alive_minutes: this.idleMinutes } }),
      );
      this.#hasStarted = true;
      this.#started.resolve({ process, link });
      await process.exited;
      return await process.wasEvicted;
    });
    if (ended.outOfDisk) return ended.outOfDisk;
    if (ended.ranOutOfMemory) return { code: 'out_of_memory', message: outOfMemoryMessage(limits) };
    return ended.result ? EVICTED : KEEPER_LOST;
  }
}

/** Names what a sandbox has that cannot be added once it runs. */
export function mountsOf({ programs, etcFiles, dataFolders, hostFolders = [] }: SandboxSpec): string[] {
  return [...Object.keys({ ...programs, ...etcFiles, ...dataFolders }), ...hostFolders];
}
