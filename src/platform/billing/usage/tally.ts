import { LRUCache } from 'lru-cache';
import { DAY } from '../../../base/clock.ts';
import type { Database } from '../../../base/database/database.ts';
import { readJson } from '../../../base/json.ts';
import { letOthersRun } from '../../../base/large-json/turns.ts';
import type { EventBody } from '../../sessions/events.ts';

const EVENTS_PER_READ = 2000;
const REMEMBERED_SESSIONS = 50_000;

type UsageEvent = Extract<EventBody, { type: 'usage' }>['data'];

/** What one session used on one day. */
interface DayTally {
  tokens: number;
  callsByTool: Map<string, number>;
}

interface Tally {
  /** The name of the session's environment. */
  environment: string;
  /** The last event that is counted. */
  seq: number;
  /** By the time at which the day began, in UTC. */
  days: Map<number, DayTally>;
}

export function startOfDay(time: number): number {
  return time - (time % DAY);
}

/**
 * Adds up the `usage` events that a session's transcript already has, so a tool call writes nothing more for it.
 * Events never change, so each is read once.
 */
export class Tallies {
  readonly #db: Database;
  readonly #known = new LRUCache<string, Tally>({ max: REMEMBERED_SESSIONS });

  constructor(db: Database) {
    this.#db = db;
  }

  async of(sessionId: string, lastSeq: number): Promise<Tally> {
    const known = this.#known.get(sessionId) ?? (await this.#empty(sessionId));
    if (known.seq >= lastSeq) return known;
    // A copy, since another request may be counting the same events.
    const days: Tally['days'] = new Map(
      Array.from(known.days, ([day, tally]) => [day, { ...tally, callsByTool: new Map(tally.callsByTool) }]),
    );
    for (let seq = known.seq; seq < lastSeq; seq += EVENTS_PER_READ) {
      const events = await this.#db
        .selectFrom('events')
        .select(['data', 'created_at'])
        .where('session_id', '=', sessionId)
        .where('seq', '>', seq)
        .where('seq', '<=', Math.min(seq + EVENTS_PER_READ, lastSeq))
        .where('type', '=', 'usage')
        .orderBy('seq')
        .execute();
      for (const { data, created_at } of events) count(days, startOfDay(created_at), readJson(data));
      await letOthersRun();
    }
    const tally = { ...known, seq: lastSeq, days };
    this.#known.set(sessionId, tally);
    return tally;
  }

  /** Environments can be large, so they are read one at a time. */
  async #empty(sessionId: string): Promise<Tally> {
    const session = this.#db.selectFrom('sessions').select('environment').where('id', '=', sessionId);
    const { environment } = await session.executeTakeFirstOrThrow();
    return { environment: readJson(environment).name, seq: 0, days: new Map() };
  }
}

function count(days: Tally['days'], day: number, usage: UsageEvent): void {
  const tally = days.get(day) ?? { tokens: 0, callsByTool: new Map() };
  days.set(day, tally);
  if (usage.scope === 'model') tally.tokens += usage.count;
  else if (usage.count < 0) for (const tool of usage.tools) takeBack(days, tool);
  else for (const tool of usage.tools) tally.callsByTool.set(tool, (tally.callsByTool.get(tool) ?? 0) + 1);
}

/** A call comes off the day on which it was counted, which may have ended since. */
function takeBack(days: Tally['days'], tool: string): void {
  const calls = [...days.values()].findLast(({ callsByTool }) => callsByTool.has(tool))?.callsByTool;
  const left = (calls?.get(tool) ?? 0) - 1;
  if (left > 0) calls?.set(tool, left);
  else calls?.delete(tool);
}
