import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { DAY, isoTime, startOfDay } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { readJson } from '../../base/json.ts';
import { letOthersRun } from '../../base/large-json/turns.ts';
import { toUsd } from '../../base/money.ts';
import type { Parts } from '../../base/parts.ts';
import { callsByPerson, unmeteredCalls } from '../../engine/calls/finding/counts.ts';
import { vendorOf } from '../../engine/catalog/catalog.ts';
import { emailsOf } from '../../tenancy/people/people.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import type { EventBody } from '../sessions/events.ts';

const rowSchema = z.object({
  day: z.iso.date().describe('In UTC'),
  environment: z.string().describe("Empty for calls outside any session and any environment's MCP URL"),
  toolkit: z.string().nullable().describe("Null in the row that holds the model's tokens"),
  tool_calls: z.int(),
  tool_calls_usd: z.number(),
  tokens: z.int(),
});

const personRowSchema = z.object({
  day: z.iso.date(),
  person_id: z.string(),
  person_email: z.string().nullable(),
  tool_calls: z.int(),
});

const dailyUsageSchema = z
  .object({
    days: z.array(z.iso.date()),
    data: z.array(rowSchema).describe('Oldest first, with no empty row'),
    people: z.array(personRowSchema).describe('Those of the same calls that were made for a person'),
  })
  .meta({ id: 'DailyUsage' });

export type DailyUsage = z.infer<typeof dailyUsageSchema>;
type Row = z.infer<typeof rowSchema>;

const dateOf = (time: number): string => isoTime(time).slice(0, 10);

const EVENTS_PER_READ = 2000;
const REMEMBERED_SESSIONS = 50_000;

type UsageEvent = Extract<EventBody, { type: 'usage' }>['data'];

/** By session id. */
type Tallies = LRUCache<string, Tally>;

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

export function usageRoutes(parts: Parts<'db' | 'catalogs' | 'clock'>) {
  const tallies = new LRUCache<string, Tally>({ max: REMEMBERED_SESSIONS });
  return [
    route({
      method: 'GET',
      path: '/v1/usage/daily',
      name: 'getDailyUsage',
      summary: 'Add up tool calls and tokens by day, environment and toolkit, and tool calls by person',
      keys: ADMINS,
      query: z.strictObject({
        days: z.coerce.number().int().min(1).max(90).default(30).describe('Up to today'),
      }),
      reply: dailyUsageSchema,
      async handle({ caller, query }) {
        const from = startOfDay(parts.clock.now()) - (query.days - 1) * DAY;
        return {
          days: Array.from({ length: query.days }, (_, at) => dateOf(from + at * DAY)),
          data: await usageSince(parts, tallies, caller.workspaceId, from),
          people: await usageOfPeople(parts.db, caller.workspaceId, from),
        };
      },
    }),
  ];
}

async function usageSince(
  { db, catalogs }: Parts<'db' | 'catalogs'>,
  tallies: Tallies,
  workspaceId: string,
  from: number,
): Promise<Row[]> {
  const catalog = await catalogs.of(workspaceId);
  const active = db
    .selectFrom('sessions')
    .select(['id', 'last_seq', 'tool_call_micros_per_1k', 'hosted_mcp_url'])
    .where('workspace_id', '=', workspaceId)
    .where('updated_at', '>=', from);
  // In two parts, so that each is a range of an index and sessions that ended earlier are never looked at.
  const sessions = await active
    .where('cleaned_at', 'is', null)
    .unionAll(active.where('cleaned_at', '>=', from))
    .execute();

  const totals = new Map<string, Omit<Row, 'tool_calls_usd'> & { micros: number }>();
  function totalOf(time: number, environment: string, toolkit: string | null) {
    const day = dateOf(time);
    const key = `${day}\n${environment}\n${toolkit ?? ''}`;
    const total = totals.get(key) ?? { day, environment, toolkit, tool_calls: 0, tokens: 0, micros: 0 };
    totals.set(key, total);
    return total;
  }

  for (const { id, last_seq, tool_call_micros_per_1k, hosted_mcp_url } of sessions) {
    const { environment, days } = await tallyOf(db, tallies, id, last_seq);
    for (const [time, { tokens, callsByTool }] of days) {
      if (time < from) continue;
      if (tokens > 0) totalOf(time, environment, null).tokens += tokens;
      // An imported toolkit may have been deleted since, and hosted Composio has toolkits that the catalog lacks.
      for (const [tool, calls] of callsByTool) {
        const toolkit = catalog.findTool(tool)?.toolkit ?? vendorOf(catalog, tool);
        const total = totalOf(time, environment, toolkit?.slug ?? (hosted_mcp_url ? 'other' : 'removed'));
        total.tool_calls += calls;
        total.micros += (calls * tool_call_micros_per_1k) / 1000;
      }
    }
  }
  const unmetered = await unmeteredCalls(db, workspaceId, from);
  for (const { day, toolkit, session_id, environment_name, calls } of unmetered) {
    const environment = session_id
      ? (await tallyOf(db, tallies, session_id, 0)).environment
      : environment_name;
    totalOf(day, environment, toolkit || 'other').tool_calls += calls;
  }
  // Calls to an MCP URL are charged by the day, so each toolkit gets its share of that charge.
  const atEndpoints = Map.groupBy(unmetered, ({ day, environment_name }) => `${day} ${environment_name}`);
  const charged = db.selectFrom('endpoint_days').selectAll().where('workspace_id', '=', workspaceId);
  for (const row of await charged.where('day', '>=', from).where('calls', '>', 0).execute()) {
    const { day, environment_name } = row;
    const shares = atEndpoints.get(`${day} ${environment_name}`) ?? [{ toolkit: '', calls: 1 }];
    const all = shares.reduce((sum, { calls }) => sum + calls, 0);
    const micros = (row.calls * row.micros_per_1k) / 1000;
    for (const { toolkit, calls } of shares)
      totalOf(day, environment_name, toolkit || 'other').micros += (micros * calls) / all;
  }
  return [...totals]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { micros, ...row }]) => ({ ...row, tool_calls_usd: toUsd(Math.round(micros)) }));
}

async function usageOfPeople(db: Database, workspaceId: string, from: number): Promise<DailyUsage['people']> {
  const counts = await callsByPerson(db, workspaceId, from);
  const emails = await emailsOf(
    db,
    counts.map(({ person_id }) => person_id),
  );
  return counts.map(({ day, person_id, calls }) => ({
    day: dateOf(day),
    person_id,
    person_email: emails.get(person_id) ?? null,
    tool_calls: calls,
  }));
}

/**
 * Adds up the `usage` events that a session's transcript already has, so a tool call needs no further write.
 * Events never change, so each is read once.
 */
async function tallyOf(db: Database, cache: Tallies, sessionId: string, lastSeq: number): Promise<Tally> {
  const known = cache.get(sessionId) ?? (await emptyTally(db, sessionId));
  if (known.seq >= lastSeq) return known;
  // A copy, since another request may be counting the same events.
  const days: Tally['days'] = new Map(
    Array.from(known.days, ([day, tally]) => [day, { ...tally, callsByTool: new Map(tally.callsByTool) }]),
  );
  for (let seq = known.seq; seq < lastSeq; seq += EVENTS_PER_READ) {
    const events = await db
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
  cache.set(sessionId, tally);
  return tally;
}

/** Environments can be large, so they are read one at a time. */
async function emptyTally(db: Database, sessionId: string): Promise<Tally> {
  const session = db.selectFrom('sessions').select('environment').where('id', '=', sessionId);
  const { environment } = await session.executeTakeFirstOrThrow();
  return { environment: readJson(environment).name, seq: 0, days: new Map() };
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
