import { sql } from 'kysely';
import type { Parts } from '../../base/parts.ts';

/** A gauge as it stands now. */
export type Reading = { name: string; help: string } & (
  | { value: number }
  | { label: string; values: Record<string, number> }
);

const count = sql<number>`count(*)`.as('count');

export function readMemory({ compute, metrics, stop }: Parts<'compute' | 'metrics' | 'stop'>): Reading[] {
  const held = { training_job: 0, deployment: 0 };
  for (const { kind } of compute.held.values()) held[kind]++;
  return [
    {
      name: 'draining',
      help: '1 once this server has been told to stop',
      value: Number(stop.draining.aborted),
    },
    { name: 'tool_calls_in_flight', help: 'Tool calls that await an app', value: metrics.toolCallsInFlight },
    { name: 'workloads_running', help: 'Jobs and deployments on this server', label: 'kind', values: held },
  ];
}

/** Each query reads an index of what is live, so a scrape does not slow as history grows. */
export async function readDatabase({ db, instance }: Parts<'db' | 'instance'>): Promise<Reading[]> {
  const work = await db
    .selectFrom('leases')
    .select(['kind as key', count])
    .where('instance_id', '=', instance.id)
    .groupBy('kind')
    .execute();
  const sessions = await db
    .selectFrom('sessions')
    .select(['status as key', count])
    .where('cleaned_at', 'is', null)
    .where('status', 'not in', ['ended', 'failed'])
    .groupBy('status')
    .execute();
  const queued = await db
    .selectFrom('workloads')
    .select(['kind as key', count])
    .where('status', '=', 'queued')
    .groupBy('kind')
    .execute();
  const deliveries = await db
    .selectFrom('deliveries')
    .select(count)
    .where('next_attempt_at', 'is not', null)
    .executeTakeFirstOrThrow();
  return [
    {
      name: 'session_work',
      help: "Runs and sessions' other work on this server",
      label: 'kind',
      values: { run: 0, exec: 0, ...byKey(work) },
    },
    {
      name: 'sessions',
      help: 'Live sessions, of all servers',
      label: 'status',
      values: { idle: 0, running: 0, paused: 0, ...byKey(sessions) },
    },
    {
      name: 'workloads_queued',
      help: 'Jobs and deployments that wait for any server',
      label: 'kind',
      values: { training_job: 0, deployment: 0, ...byKey(queued) },
    },
    {
      name: 'webhook_deliveries_pending',
      help: 'Deliveries that any server has yet to make or retry',
      value: Number(deliveries.count),
    },
  ];
}

function byKey(rows: { key: string; count: number }[]): Record<string, number> {
  return Object.fromEntries(rows.map((row) => [row.key, Number(row.count)]));
}
