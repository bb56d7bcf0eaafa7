import { LRUCache } from 'lru-cache';
import { DAY } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { ToolCallRow } from './rows.ts';
import type { NewCall } from './statements.ts';

/** For one caller and one code. */
const MAX_REFUSALS = 200;
/** For one session. Each name makes every search of the record slower, and an agent can make them up. */
const MAX_TOOLS = 500;
const MAX_CALLERS = 20_000;
/** Roughly what a row and a target take on disk with their indexes, apart from what is encrypted. */
const ROW_BYTES = 1000;
const TARGET_BYTES = 250;

interface Spent {
  amount: number;
  since: number;
  lastId?: string;
  tools?: Set<string>;
}

/** Keeps an agent in a loop from filling the disk with calls that no cap counts. Each server counts for itself, by the day. */
export class Budgets {
  readonly #parts: Parts<'clock' | 'limits'>;
  readonly #spent = new LRUCache<string, Spent>({ max: MAX_CALLERS });

  constructor(parts: Parts<'clock' | 'limits'>) {
    this.#parts = parts;
  }

  /**
   * The id of the row that stands for a refusal: its own, or past the budget the last one that was stored. Each code
   * has a budget of its own, so that a flood of one kind hides no other.
   */
  rowForRefusal(row: ToolCallRow): string {
    const caller = row.session_id ?? row.person_id ?? `${row.key_id} ${row.user_id}`;
    const spent = this.#spentBy(`${caller} ${row.code} ${row.approval_id}`);
    if (++spent.amount <= MAX_REFUSALS) spent.lastId = row.id;
    return spent.lastId ?? row.id;
  }

  /** For what a session sends past its meter, such as pushes. Throws once there is no room, so nothing goes unrecorded. */
  takeRoom(sessionId: string, calls: NewCall[]): void {
    const spent = this.#spentBy(sessionId);
    if (spent.amount >= this.#parts.limits.audit_bytes) {
      throw new TollgateError(
        'rate_limited',
        `The record of ${sessionId} is full for today, so this was not sent. Start a new session, or have the operator raise limits.audit_bytes.`,
      );
    }
    spent.tools ??= new Set();
    const unseen = new Set(calls.map(({ row }) => row.tool)).difference(spent.tools);
    if (spent.tools.size + unseen.size > MAX_TOOLS) {
      throw new TollgateError(
        'rate_limited',
        `A session may call ${MAX_TOOLS} different tools of its own MCP servers in a day, so this was not sent. Start a new session.`,
      );
    }
    for (const { row, digests } of calls) {
      spent.tools.add(row.tool);
      const sealed = (row.sealed_arguments?.length ?? 0) + (row.sealed_targets?.length ?? 0);
      spent.amount += ROW_BYTES + sealed + digests.length * TARGET_BYTES;
    }
  }

  #spentBy(key: string): Spent {
    const now = this.#parts.clock.now();
    const known = this.#spent.get(key);
    if (known && now - known.since < DAY) return known;
    const fresh = { amount: 0, since: now };
    this.#spent.set(key, fresh);
    return fresh;
  }
}
