import { LRUCache } from 'lru-cache';
import { type Clock, DAY } from '../../base/clock.ts';
import type { ToolCallRow } from './rows.ts';

/** For one caller and one code, in a day, on one server. */
const MAX_ROWS = 200;
const MAX_CALLERS = 20_000;

/** Keeps a loop of refused calls from filling the disk. Each code has its own budget, so one flood hides no other. */
export class RefusalBudget {
  readonly #clock: Clock;
  readonly #spent = new LRUCache<string, { rows: number; lastId: string; since: number }>({
    max: MAX_CALLERS,
  });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** The id of the row that stands for this refusal: its own, or past the budget the last one that was stored. */
  rowFor({
    id,
    workspace_id,
    session_id,
    person_id,
    key_id,
    user_id,
    code,
    approval_id,
  }: ToolCallRow): string {
    const key = `${workspace_id} ${code} ${approval_id} ${session_id ?? person_id ?? `${key_id} ${user_id}`}`;
    const now = this.#clock.now();
    const known = this.#spent.get(key);
    const spent = known && now - known.since < DAY ? known : { rows: 0, lastId: id, since: now };
    if (spent.rows < MAX_ROWS) this.#spent.set(key, { ...spent, rows: spent.rows + 1, lastId: id });
    return spent.rows < MAX_ROWS ? id : spent.lastId;
  }
}
