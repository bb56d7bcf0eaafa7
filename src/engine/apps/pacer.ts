import { type Clock, SECOND } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { type AppRequest, isGet, QuotaSpent } from '../toolkit/app.ts';
import type { Pace } from '../toolkit/pace.ts';
import { tryAgainIn } from './rate-limit.ts';

/** A read that would wait longer is refused with the time to wait, since its client would time out. */
export const MAX_READ_WAIT_MS = 10 * SECOND;
/** A tool that hangs holds up the next for no longer than this. */
const LONGEST_TURN_MS = 10 * SECOND;

interface Waiter {
  wake?: () => void;
}

/** Keeps one account within its app's pace. A few writes go at once; those that crowd each other are spaced out. */
export class Pacer {
  readonly #appName: string;
  readonly #pace: Pace;
  readonly #now: () => number;
  /** In the order of arrival. */
  readonly #queue = new Set<Waiter>();
  readonly #running = new Set<Waiter>();
  /** The requests of the last `perMs`, and those that wait to be sent, oldest first. */
  readonly #spent: { at: number; units: number }[] = [];
  #spacedUntil = 0;
  #limitedUntil = 0;

  constructor(appName: string, pace: Pace, clock: Clock) {
    this.#appName = appName;
    this.#pace = pace;
    this.#now = timePassed(clock);
  }

  /** Whether a tool that writes may have to wait for its turn now. */
  get isBusy(): boolean {
    const now = this.#now();
    const freeAt = Math.max(this.#freeAt(this.#pace.unitsToStart ?? 1, now), this.#limitedUntil);
    return this.#queue.size + this.#running.size > 0 || freeAt > now;
  }

  /**
   * Waits until a tool that writes may start, and returns what ends its turn. Throws if that takes over `maxWaitMs`,
   * or if the caller leaves meanwhile, as when a person stops the run.
   */
  async turn(maxWaitMs: number, hungUp?: AbortSignal): Promise<() => void> {
    const { atOnce, unitsToStart = 1 } = this.#pace;
    const giveUpAt = this.#now() + maxWaitMs;
    const isCrowded = this.#queue.size + this.#running.size > 0;
    const waiter: Waiter = {};
    this.#queue.add(waiter);
    try {
      for (;;) {
        const now = this.#now();
        const spacedUntil = isCrowded ? this.#spacedUntil : 0;
        const readyAt = Math.max(this.#freeAt(unitsToStart, now), this.#limitedUntil, spacedUntil);
        const isNext = this.#first() === waiter && this.#running.size < atOnce;
        if (isNext && readyAt <= now) break;
        if (readyAt >= giveUpAt) throw this.#notSent(readyAt - now);
        await pause((isNext ? readyAt : giveUpAt) - now, waiter);
        if (hungUp?.aborted) throw this.#notSent(0);
      }
      this.#running.add(waiter);
      this.#spacedUntil = this.#now() + this.#timeFor(unitsToStart);
    } finally {
      this.#queue.delete(waiter);
      this.#first()?.wake?.();
    }
    const end = (): void => {
      clearTimeout(overdue);
      this.#running.delete(waiter);
      this.#first()?.wake?.();
    };
    const overdue = setTimeout(end, LONGEST_TURN_MS);
    return end;
  }

  /** Throws unless a read-only tool could start soon. */
  checkRoomToRead(): void {
    const { countsReads, unitsToStart = 1 } = this.#pace;
    const now = this.#now();
    const waitMs = countsReads ? this.#freeAt(unitsToStart, now) - now : 0;
    if (waitMs > MAX_READ_WAIT_MS) throw this.#notSent(waitMs);
  }

  /** Waits until a request may be sent. A reader is refused a long wait; a writer is not, since it would be left half done. */
  async spend(request: AppRequest, isReader: boolean): Promise<void> {
    const { costOf = (each: AppRequest): number => (isGet(each) ? 0 : 1), countsReads } = this.#pace;
    const units = 'publicUrl' in request || (isReader && !countsReads) ? 0 : costOf(request);
    if (units === 0) return;
    const now = this.#now();
    const at = this.#freeAt(units, now);
    if (isReader && at - now > MAX_READ_WAIT_MS) {
      const message = `This account has used ${this.#appName}'s quota for now. ${tryAgainIn(at - now)}`;
      throw new QuotaSpent(message, at - now);
    }
    this.#spent.push({ at, units });
    if (!isReader) {
      this.#spacedUntil = at + this.#timeFor(units);
      this.#first()?.wake?.();
    }
    if (at > now) await pause(at - now, {});
  }

  /** After the app rate-limits a write, no other write starts for `waitMs`. */
  limitFor(waitMs: number): void {
    this.#limitedUntil = Math.max(this.#limitedUntil, this.#now() + waitMs);
  }

  #first(): Waiter | undefined {
    return this.#queue.values().next().value;
  }

  #timeFor(units: number): number {
    return (units * this.#pace.perMs) / this.#pace.units;
  }

  /** When `wanted` units fit within the pace. */
  #freeAt(wanted: number, now: number): number {
    const { units, perMs } = this.#pace;
    const spent = this.#spent;
    while (spent[0] && spent[0].at + perMs <= now) spent.shift();
    let left = units - wanted;
    const mustExpire = spent.findLast((each) => {
      left -= each.units;
      return left < 0;
    });
    return Math.max(now, spent.at(-1)?.at ?? 0, mustExpire ? mustExpire.at + perMs : 0);
  }

  #notSent(readyInMs: number): TollgateError {
    const waitMs = Math.max(readyInMs, SECOND);
    return new TollgateError(
      'rate_limited',
      `The tool was not sent, and is not counted: ${this.#appName} limits how fast one account works. ${tryAgainIn(waitMs)}`,
      { headers: { 'retry-after': String(Math.ceil(waitMs / SECOND)) } },
    );
  }
}

function pause(ms: number, waiter: Waiter): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.ceil(ms));
    waiter.wake = () => {
      clearTimeout(timer);
      resolve();
    };
  });
}

/** The time that has passed for the app. It goes on while this machine sleeps, and when its clock is set back. */
function timePassed(clock: Clock): () => number {
  let [awake, wall, slept] = [performance.now(), clock.now(), 0];
  return () => {
    const [awakeNow, wallNow] = [performance.now(), clock.now()];
    const missed = wallNow - wall - (awakeNow - awake);
    if (missed > SECOND) slept += missed;
    [awake, wall] = [awakeNow, wallNow];
    return awakeNow + slept;
  };
}
