import type { CallToolResult, Client } from '@modelcontextprotocol/client';
import { MINUTE, SECOND } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import { newId } from '../../../base/ids.ts';
import type { Parts } from '../../../base/parts.ts';
import { isBrowser, type PackagedServerSpec, type ServerCall } from '../../toolkit/mcp-server.ts';
import type { McpServer, ServerUse } from '../mcp-server.ts';
import type { PackageHost } from './host.ts';
import { PackageStore, type StoreParts } from './npm/store.ts';
import { outdatedAmong } from './outdated.ts';
import { type Launcher, RunningServer } from './running-server.ts';

/** How long a call waits for its owner's busy sandbox before it gets another. One with no account may keep state. */
const PATIENCE_MS = { withAccount: SECOND, without: 10 * SECOND };
const MAX_FOR_ONE_OWNER = 4;
const MAX_WAIT_MS = 50 * SECOND;
const RECHECK_MS = 250;
/** Starts the owner of a sandbox for one use, whose toolkit may not be stored yet. */
const ONCE = 'once';

export type PackagedParts = StoreParts & Parts<'mcpSettings' | 'sandboxes'>;

interface Slot {
  /** Only calls with the same owner ever share a sandbox. */
  owner: string;
  server: RunningServer;
  /** The latest one. */
  use: ServerUse;
  usedAt: number;
  /** Undefined while it has a call. */
  idleSince: number | undefined;
}

/** The packaged servers that run on this replica. Each has one call at a time, so its failure is that call's alone. */
export class PackagedServers implements McpServer {
  readonly store: PackageStore;
  readonly #parts: PackagedParts;
  readonly #launcher: Launcher;
  readonly #slots = new Set<Slot>();
  readonly #stopping = new Set<Promise<void>>();
  /** Each lets one waiting call look for a sandbox again, oldest first. */
  readonly #waiting = new Set<() => void>();

  constructor(parts: PackagedParts, host: PackageHost) {
    this.store = new PackageStore(parts);
    this.#parts = parts;
    this.#launcher = { parts, host, store: this.store };
    parts.stop.stopping.addEventListener('abort', () => {
      for (const slot of this.#slots) void this.#retire(slot, 'this server is stopping');
    });
  }

  async callTool(use: ServerUse, call: ServerCall): Promise<CallToolResult> {
    const { workspaceId, toolkit, source, toolSession, userId } = use;
    const user =
      source.accountId ?? toolSession?.id ?? (userId === undefined ? newId('use') : `user ${userId}`);
    const slot = await this.#take(`${workspaceId} ${toolkit.slug} ${specOf(use).revision} ${user}`, use);
    try {
      return await slot.server.callTool(use, call);
    } finally {
      slot.idleSince = this.#parts.clock.elapsed();
      this.#wake();
    }
  }

  async useOnce<Result>(use: ServerUse, work: (client: Client) => Promise<Result>): Promise<Result> {
    const slot = await this.#take(newId(ONCE), use);
    try {
      return await slot.server.use(use, work);
    } finally {
      await this.#retire(slot, 'its work is done');
    }
  }

  /** Stops the sandboxes that are idle, and those whose account, tool session or import is gone. */
  async upkeep(): Promise<void> {
    const { clock, mcpSettings } = this.#parts;
    const idleBefore = clock.elapsed() - mcpSettings.packages.idle_minutes * MINUTE;
    for (const slot of this.#slots)
      if (slot.server.isStopped || (slot.idleSince ?? Number.POSITIVE_INFINITY) <= idleBefore)
        void this.#retire(slot, 'it was idle');
    const kept = [...this.#slots].filter(({ owner }) => !owner.startsWith(ONCE));
    for (const [slot, why] of await outdatedAmong(this.#parts, kept)) void this.#retire(slot, why);
    await Promise.all(this.#stopping);
  }

  async #take(owner: string, use: ServerUse): Promise<Slot> {
    const askedAt = performance.now();
    for (;;) {
      this.#parts.stop.refuseIfStopping();
      if (use.signal?.aborted)
        throw new TollgateError('app_error', `The call of ${use.toolkit.name} was cancelled.`);
      for (const slot of this.#slots) if (slot.server.isStopped) void this.#retire(slot, 'it failed');
      const own = [...this.#slots].filter((slot) => slot.owner === owner);
      const busy = { use, usedAt: this.#parts.clock.now(), idleSince: undefined };
      const free = own.find(({ idleSince }) => idleSince !== undefined);
      if (free) return Object.assign(free, busy);
      const mayStart = own.length === 0 || hasWaitedEnough(own, use, askedAt);
      if (mayStart && this.#makeRoom()) {
        const slot = { owner, server: new RunningServer(this.#launcher, specOf(use), use), ...busy };
        this.#slots.add(slot);
        return slot;
      }
      if (performance.now() - askedAt > MAX_WAIT_MS) throw tooBusy(use, mayStart);
      await this.#untilWoken();
    }
  }

  /** At the limit, the sandbox that has been idle longest gives way. A browser goes last, since it loses its sign-ins. */
  #makeRoom(): boolean {
    if (this.#slots.size < this.#parts.mcpSettings.packages.max_running) return true;
    const idle = [...this.#slots].filter(({ idleSince }) => idleSince !== undefined);
    const rankOf = ({ use }: Slot): number => Number(isBrowser(use.toolkit));
    const [longest] = idle.sort((a, b) => rankOf(a) - rankOf(b) || Number(a.idleSince) - Number(b.idleSince));
    if (longest) void this.#retire(longest, 'it was idle');
    return longest !== undefined;
  }

  #retire(slot: Slot, why: string): Promise<void> {
    this.#slots.delete(slot);
    const stopped = slot.server
      .stop(new TollgateError('app_error', `${slot.use.toolkit.name} was stopped, since ${why}.`))
      .finally(() => this.#stopping.delete(stopped));
    this.#stopping.add(stopped);
    this.#wake();
    return stopped;
  }

  #untilWoken(): Promise<void> {
    // One timer wakes them all, which keeps them in their order.
    if (this.#waiting.size === 0) setTimeout(() => this.#wake(), RECHECK_MS).unref();
    return new Promise((resolve) => this.#waiting.add(resolve));
  }

  #wake(): void {
    for (const resolve of this.#waiting) resolve();
    this.#waiting.clear();
  }
}

function specOf({ toolkit }: ServerUse): PackagedServerSpec {
  return toolkit.server as PackagedServerSpec;
}

/** A session's browser is one browser, so it never gets a second sandbox. */
function hasWaitedEnough(own: Slot[], use: ServerUse, askedAt: number): boolean {
  if (own.length >= MAX_FOR_ONE_OWNER || isBrowser(use.toolkit)) return false;
  const since = Math.max(askedAt, ...own.map(({ server }) => server.readyAt));
  return performance.now() - since >= PATIENCE_MS[use.source.accountId ? 'withAccount' : 'without'];
}

function tooBusy({ toolkit }: ServerUse, isFull: boolean): TollgateError {
  const why = isFull
    ? 'Too many packaged servers are at work. Try again, or have the operator raise mcp_servers.packages.max_running.'
    : `${toolkit.name} is still busy with earlier calls. Try again once they have ended.`;
  return new TollgateError('rate_limited', `This call was not sent. ${why}`);
}
