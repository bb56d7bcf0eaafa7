import type { Progress } from '@modelcontextprotocol/client';

/** A caller gets at most one report in this time, and then the latest. */
const GAP_MS = 200;
const MESSAGE_LENGTH = 300;
/** MCP wants each report higher than the last, and a server may change only its message. */
const LEAST_STEP = 1e-6;

export interface CallProgress {
  report(slug: string, progress: Progress): void;
  finish(): void;
}

/** Joins the progress of a request's calls into one series that only rises. A batch counts each call as 1. */
export class BatchProgress {
  readonly #send: (progress: Progress) => void;
  /** How far each call is, from 0 to 1. */
  readonly #shares: number[];
  #lastSent = Number.NEGATIVE_INFINITY;
  #held: Progress | undefined;
  #gap: NodeJS.Timeout | undefined;
  #isOver = false;

  constructor(callCount: number, send: (progress: Progress) => void) {
    this.#shares = Array(callCount).fill(0);
    this.#send = send;
  }

  of(at: number): CallProgress {
    return { report: (slug, progress) => this.#report(at, slug, progress), finish: () => this.#finish(at) };
  }

  end(): void {
    this.#isOver = true;
    clearTimeout(this.#gap);
    if (this.#held) this.#sendNow(this.#held);
  }

  #report(at: number, slug: string, { progress, total, message }: Progress): void {
    if (this.#isOver || !Number.isFinite(progress)) return;
    const said = message?.slice(0, MESSAGE_LENGTH).toWellFormed();
    if (this.#shares.length === 1) this.#offer({ progress, total, message: said });
    else {
      const done = Math.max(0, progress);
      // With no total, a call nears its end and never reaches it.
      const share = Math.min(1, done / (total && total > 0 ? total : done + 10));
      this.#advance(at, share, said ? `${slug}: ${said}` : slug);
    }
  }

  /** Nothing is sent for a batch in which no call has reported, so ordinary calls cost no message. */
  #finish(at: number): void {
    if (this.#shares.length > 1 && Number.isFinite(this.#lastSent)) this.#advance(at, 1, undefined);
    else this.#shares[at] = 1;
  }

  #advance(at: number, share: number, message: string | undefined): void {
    this.#shares[at] = Math.max(this.#shares[at] ?? 0, share);
    const progress = this.#shares.reduce((sum, each) => sum + each);
    this.#offer({ progress, total: this.#shares.length, message: message ?? this.#held?.message });
  }

  #offer(report: Progress): void {
    if (this.#gap) {
      this.#held = report;
      return;
    }
    this.#sendNow(report);
    this.#gap = setTimeout(() => {
      this.#gap = undefined;
      if (this.#held) this.#offer(this.#held);
    }, GAP_MS);
  }

  #sendNow(report: Progress): void {
    this.#held = undefined;
    const progress = Math.max(report.progress, this.#lastSent + LEAST_STEP);
    // There is no higher number to report once the total is reached.
    if (progress <= this.#lastSent || (progress > report.progress && this.#lastSent === report.total)) return;
    this.#lastSent = progress;
    this.#send({ ...report, progress });
  }
}
