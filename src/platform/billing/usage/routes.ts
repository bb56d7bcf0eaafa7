import { z } from 'zod';
import { DAY, isoTime } from '../../../base/clock.ts';
import { toUsd } from '../../../base/money.ts';
import type { Parts } from '../../../base/parts.ts';
import { ADMINS, route } from '../../../tenancy/route.ts';
import { startOfDay, Tallies } from './tally.ts';

const rowSchema = z.object({
  day: z.iso.date().describe('In UTC'),
  environment: z.string(),
  toolkit: z.string().nullable().describe("Null in the row that holds the model's tokens"),
  tool_calls: z.int(),
  tool_calls_usd: z.number(),
  tokens: z.int(),
});

const dailyUsageSchema = z
  .object({
    days: z.array(z.iso.date()),
    data: z.array(rowSchema).describe('Oldest first, with no empty row'),
  })
  .meta({ id: 'DailyUsage' });

export type DailyUsage = z.infer<typeof dailyUsageSchema>;
type Row = z.infer<typeof rowSchema>;

const dateOf = (time: number): string => isoTime(time).slice(0, 10);

export function usageRoutes(parts: Parts<'db' | 'catalogs' | 'clock'>) {
  const tallies = new Tallies(parts.db);
  return [
    route({
      method: 'GET',
      path: '/v1/usage/daily',
      name: 'getDailyUsage',
      summary: "Add up the sessions' tool calls and tokens by day, environment and toolkit",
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
  for (const { id, last_seq, tool_call_micros_per_1k, hosted_mcp_url } of sessions) {
    const { environment, days } = await tallies.of(id, last_seq);
    for (const [time, { tokens, callsByTool }] of days) {
      if (time < from) continue;
      const day = dateOf(time);
      const add = (toolkit: string | null, calls: number, tokens: number): void => {
        const key = `${day}\n${environment}\n${toolkit ?? ''}`;
        const total = totals.get(key) ?? { day, environment, toolkit, tool_calls: 0, tokens: 0, micros: 0 };
        total.tool_calls += calls;
        total.micros += (calls * tool_call_micros_per_1k) / 1000;
        total.tokens += tokens;
        totals.set(key, total);
      };
      if (tokens > 0) add(null, 0, tokens);
      // An imported toolkit may have been deleted since, and hosted Composio has toolkits that the catalog lacks.
      for (const [tool, calls] of callsByTool)
        add(catalog.findTool(tool)?.toolkit.slug ?? (hosted_mcp_url ? 'other' : 'removed'), calls, 0);
    }
  }
  return [...totals]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { micros, ...row }]) => ({ ...row, tool_calls_usd: toUsd(Math.round(micros)) }));
}
