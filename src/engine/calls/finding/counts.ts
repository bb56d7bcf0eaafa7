import { type RawBuilder, sql } from 'kysely';
import { DAY } from '../../../base/clock.ts';
import type { Database } from '../../../base/database/database.ts';
import type { CallCountRow } from './rows.ts';

const KEY = sql`workspace_id, day, toolkit, person_id, is_metered, session_id, environment_name`;
const IS_METERED = sql`session_id is not null and via not in ('mcp_server', 'git')`;
const ENVIRONMENT_OF_ENDPOINT = sql`
  select environments.name from tool_sessions join environments on environments.id = tool_sessions.environment_id
  where tool_sessions.id = tool_calls.tool_session_id`;

/** A row of `tool_call_counts` for each call that was sent, or may have been, and is not yet counted. */
const UNCOUNTED = sql`
  select
    workspace_id,
    created_at - created_at % ${sql.lit(DAY)} as day,
    coalesce(toolkit, '') as toolkit,
    coalesce(person_id, '') as person_id,
    case when ${IS_METERED} then 1 else 0 end as is_metered,
    case when ${IS_METERED} then '' else coalesce(session_id, '') end as session_id,
    coalesce((${ENVIRONMENT_OF_ENDPOINT}), '') as environment_name,
    1 as calls
  from tool_calls
  where batch is null and filed_as is null and (outcome = 'unknown' or duration_ms is not null)`;

/** Call it in the transaction that files these calls, before it does. */
export async function addToCounts(trx: Database, callIds: string[]): Promise<void> {
  await sql`
    insert into tool_call_counts (${KEY}, calls)
    select ${KEY}, count(*) from (${UNCOUNTED} and id in (${sql.join(callIds)})) as sent group by ${KEY}
    on conflict (${KEY}) do update set calls = tool_call_counts.calls + excluded.calls
  `.execute(trx);
}

/** The calls that no session's meter counts, from the day that begins at `from`. */
export function unmeteredCalls(
  db: Database,
  workspaceId: string,
  from: number,
): Promise<Sum<'day' | 'toolkit' | 'session_id' | 'environment_name'>[]> {
  const isUnmetered = sql`${since(workspaceId, from)} and is_metered = 0`;
  return sumBy(db, ['day', 'toolkit', 'session_id', 'environment_name'], isUnmetered);
}

/** All calls that were sent for people, from the day that begins at `from`. */
export function callsByPerson(
  db: Database,
  workspaceId: string,
  from: number,
): Promise<Sum<'day' | 'person_id'>[]> {
  return sumBy(db, ['day', 'person_id'], sql`${since(workspaceId, from)} and person_id != ''`);
}

type Sum<Column extends keyof CallCountRow> = Pick<CallCountRow, Column | 'calls'>;

function since(workspaceId: string, from: number): RawBuilder<unknown> {
  return sql`workspace_id = ${workspaceId} and day >= ${from}`;
}

/** In one statement, so that a call that is filed meanwhile counts once. */
async function sumBy<Column extends keyof CallCountRow>(
  db: Database,
  columns: Column[],
  condition: RawBuilder<unknown>,
): Promise<Sum<Column>[]> {
  const groups = sql.join(columns.map((column) => sql.ref(column)));
  const { rows } = await sql<Sum<Column>>`
    select ${groups}, sum(calls) as calls
    from (select ${KEY}, calls from tool_call_counts union all ${UNCOUNTED}) as sent
    where ${condition} group by ${groups} order by ${groups}
  `.execute(db);
  return rows;
}
