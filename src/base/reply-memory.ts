// The server's one memory budget for apps' replies, counted in the bytes that the apps sent.
//
// A quarter of it is a pool for calls that hold little. The rest is a few turns, each with room for the largest reply.
// A call that does not fit in the pool waits for a turn, and its reply stays unread meanwhile. JSON grows several
// times when parsed, so only one call at a time may hold a very large parsed reply. That call never waits again, and
// the other calls with a turn wait only for that call, so there can be no deadlock.
import { AsyncLocalStorage } from 'node:async_hooks';
import { MINUTE } from './clock.ts';
import type { Limits } from './limits.ts';

/** A call that holds no more than this never waits. A socket's own buffers take as much. */
const TINY_BYTES = 64 * 1024;
/** Half of the pool is kept for calls that hold no more than this, so that larger calls never keep them waiting. */
export const SMALL_BYTES = 2 ** 20;
/** The most of the pool that one call may take. */
const POOL_SHARE = 1 / 8;
const VERY_LARGE = { bytes: 16 * 2 ** 20, values: 1_000_000 };
const OVERDUE_MS = MINUTE;

/** The tool session, sandbox or workspace that a call is for. */
type Owner = string | object;

/** What one call holds of the budget. */
export class ReplyClaim {
  readonly owner: Owner;
  /** The app that the call last read from. */
  source = '';
  bytes = 0;
  /** The reader of a reply refuses it once `bytes` is past this. */
  maxBytes = Number.POSITIVE_INFINITY;
  /** Set if the call's client will not wait long. The call then goes before those that have waited under a minute. */
  isUrgent = false;
  /** Called if the call keeps its turn for long while others wait. Set it while a slow client holds the call up. */
  onOverdue: (() => void) | undefined;
  readonly #memory: ReplyMemory;
  #isOver = false;

  constructor(limits: Limits, owner: Owner) {
    this.#memory = memories.get(limits) ?? new ReplyMemory(limits);
    memories.set(limits, this.#memory);
    this.owner = owner;
  }

  /** Returns a promise only if the call must wait before it takes in these bytes. */
  take(bytes: number, source: string): Promise<void> | undefined {
    return this.#take({ claim: this, bytes, source, isForParsing: false });
  }

  /** Call it before parsing a reply. Only a very large reply has to wait. */
  takeParsingTurn(bytes: number, values = 0): Promise<void> | undefined {
    if (bytes <= VERY_LARGE.bytes && values <= VERY_LARGE.values) return undefined;
    return this.#take({ claim: this, bytes: 0, source: this.source, isForParsing: true });
  }

  /** Makes this the current claim of `work`, and of all that `work` calls, until `work` ends. */
  async around<Result>(work: Work<Result>): Promise<Result> {
    const scope: Scope = { claim: this };
    try {
      return await scopes.run(scope, work, this);
    } finally {
      scope.claim = undefined;
    }
  }

  /** Takes all that `other` holds, with no wait, for a reply that was read before its call was known. */
  takeOver(other: ReplyClaim): void {
    if (!this.#isOver) this.#memory.move(other, this);
  }

  /** Gives everything back. The claim can then be used again. */
  release(): void {
    this.#memory.release(this);
  }

  /** Releases everything for good. Later reads take nothing from the budget, since nobody would release it. */
  end(): void {
    this.#isOver = true;
    this.release();
  }

  #take(asked: MemoryRequest): Promise<void> | undefined {
    if (!this.#isOver) return this.#memory.take(asked);
    this.bytes += asked.bytes;
    return this.bytes > SMALL_BYTES ? Promise.reject(callIsOver()) : undefined;
  }
}

interface MemoryRequest {
  claim: ReplyClaim;
  bytes: number;
  source: string;
  isForParsing: boolean;
}

class ReplyMemory {
  readonly #poolBytes: number;
  readonly #turnCount: number;
  readonly #turns = new Map<ReplyClaim, NodeJS.Timeout>();
  #parsingTurn: ReplyClaim | undefined;
  #waiting: { asked: MemoryRequest; since: number; grant(): void; refuse(error: Error): void }[] = [];
  readonly #inPool = new Set<ReplyClaim>();
  #pooled = 0;

  constructor({ reply_budget_bytes: budget, app_reply_bytes }: Limits) {
    this.#poolBytes = budget / 4;
    this.#turnCount = Math.max(1, Math.floor((budget - this.#poolBytes) / app_reply_bytes));
  }

  take(asked: MemoryRequest): Promise<void> | undefined {
    if (this.#admit(asked)) return undefined;
    const now = performance.now();
    const lastAhead = this.#waiting.findLastIndex(
      (other) => !asked.claim.isUrgent || other.asked.claim.isUrgent || now - other.since > OVERDUE_MS,
    );
    return new Promise((grant, refuse) =>
      this.#waiting.splice(lastAhead + 1, 0, { asked, since: now, grant, refuse }),
    );
  }

  move(from: ReplyClaim, to: ReplyClaim): void {
    if (this.#turns.has(from) && !this.#turns.has(to)) this.#giveTurn(to);
    if (!this.#turns.has(to)) {
      this.#inPool.add(to);
      this.#pooled += from.bytes;
    }
    if (this.#parsingTurn === from) this.#parsingTurn = to;
    to.bytes += from.bytes;
    to.source = from.source;
    this.release(from);
  }

  release(claim: ReplyClaim): void {
    clearInterval(this.#turns.get(claim));
    this.#turns.delete(claim);
    this.#leavePool(claim);
    if (this.#parsingTurn === claim) this.#parsingTurn = undefined;
    claim.bytes = 0;
    claim.onOverdue = undefined;
    // A call can fail on one request while another still waits here. Reject that wait, or its reply stays unread.
    const { abandoned = [], others = [] } = Object.groupBy(this.#waiting, ({ asked }) =>
      asked.claim === claim ? 'abandoned' : 'others',
    );
    for (const { refuse } of abandoned) refuse(callIsOver());
    this.#waiting = others;
    this.#serveWaiting();
  }

  #serveWaiting(): void {
    this.#waiting = this.#waiting.filter(({ asked, grant }) => {
      const isAdmitted = this.#admit(asked);
      if (isAdmitted) grant();
      return !isAdmitted;
    });
  }

  #admit({ claim, bytes, source, isForParsing }: MemoryRequest): boolean {
    if (!this.#turns.has(claim)) {
      if (!isForParsing && this.#fitsInPool(claim.bytes + bytes, bytes, source)) {
        this.#inPool.add(claim);
        this.#pooled += bytes;
      } else if (this.#hasTurnFor(claim.owner, source)) this.#giveTurn(claim);
      else return false;
    }
    claim.bytes += bytes;
    claim.source = source;
    if (isForParsing) this.#parsingTurn ??= claim;
    return !isForParsing || this.#parsingTurn === claim;
  }

  #fitsInPool(total: number, more: number, source: string): boolean {
    if (total <= TINY_BYTES) return true;
    if (this.#pooled + more <= this.#poolBytes / 2)
      return total <= Math.max(SMALL_BYTES, this.#poolBytes * POOL_SHARE);
    if (total > SMALL_BYTES || this.#pooled + more > this.#poolBytes) return false;
    // One slow app must not fill the half that is kept for small replies.
    const fromSameApp = this.#inPool
      .values()
      .filter((each) => each.source === source && each.bytes <= SMALL_BYTES);
    return fromSameApp.reduce((sum, { bytes }) => sum + bytes, more) <= this.#poolBytes / 4;
  }

  #leavePool(claim: ReplyClaim): void {
    if (this.#inPool.delete(claim)) this.#pooled -= claim.bytes;
  }

  /** Neither one owner nor one app gets every turn, so a slow owner or app does not hold up the others. */
  #hasTurnFor(owner: Owner, source: string): boolean {
    const holders = [...this.#turns.keys()];
    if (holders.length !== this.#turnCount - 1 || holders.length === 0)
      return holders.length < this.#turnCount;
    return holders.some((each) => each.owner !== owner) && holders.some((each) => each.source !== source);
  }

  #giveTurn(claim: ReplyClaim): void {
    const check = (): unknown => this.#waiting.length > 0 && claim.onOverdue?.();
    this.#turns.set(claim, setInterval(check, OVERDUE_MS).unref());
    this.#leavePool(claim);
    // The call's other replies may be waiting, and it has left room in the pool.
    queueMicrotask(() => this.#serveWaiting());
  }
}

function callIsOver(): Error {
  return new Error('The call that this reply was for is over.');
}

/** A server has one set of limits, and so one budget. */
const memories = new WeakMap<Limits, ReplyMemory>();
const scopes = new AsyncLocalStorage<Scope>();

type Scope = { claim: ReplyClaim | undefined };
type Work<Result> = (claim: ReplyClaim) => Promise<Result>;

/** Counts the replies that `work` reads against the budget until it ends. It must not wait for other such work. */
export function holdingReplies<Result>(limits: Limits, owner: Owner, work: Work<Result>): Promise<Result> {
  const claim = new ReplyClaim(limits, owner);
  return claim.around(work).finally(() => claim.end());
}

export function currentReplyClaim(): ReplyClaim | undefined {
  return scopes.getStore()?.claim;
}

/** Runs `work` under the current claim, or under a new claim if there is none. */
export function withReplyClaim<Result>(limits: Limits, owner: Owner, work: Work<Result>): Promise<Result> {
  const claim = currentReplyClaim();
  return claim ? work(claim) : holdingReplies(limits, owner, work);
}
