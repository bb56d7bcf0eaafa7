import { type SelectQueryBuilder, sql } from 'kysely';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { SECOND } from '../../base/clock.ts';
import type { Tables } from '../../base/database/tables.ts';
import type { Parts } from '../../base/parts.ts';
import { VERSION } from '../../base/version.ts';
import { withTimeLimit } from '../time-limit.ts';

export type ScrapeParts = Parts<'db' | 'compute' | 'instance' | 'log' | 'metrics' | 'stop'>;

const DATABASE_MS = 2 * SECOND;

const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });
// Gauges with the names of counters. Each is the sum of another metric.
for (const what of ['handles', 'requests', 'resources']) {
  ofProcess.removeSingleMetric(`nodejs_active_${what}_total`);
}

/** A gauge as it stands now. */
type Reading = { name: string; help: string } & (
  | { value: number }
  | { label: string; values: Record<string, number> }
);

const count = sql<number>`count(*)`.as('count');

/** A scrape still answers when the database does not, which is when it is needed most. */
export function scraperOf(parts: ScrapeParts): () => Promise<string> {
  const askDatabase = withTimeLimit(DATABASE_MS, () => readDatabase(parts));
  return async () => {
    const stored = await askDatabase().catch((err) => parts.log.warn({ err }, 'could not read metrics'));
    const readings: Reading[] = [
      { name: 'build_info', help: "Tollgate's version", label: 'version', values: { [VERSION]: 1 } },
      { name: 'database_up', help: '1 if the database answered this scrape', value: stored ? 1 : 0 },
      ...readMemory(parts),
      ...(stored ?? []),
    ];
    const registry = Registry.merge([ofProcess]);
    for (const metric of [...parts.metrics.all, ...readings.map(gaugeOf)]) registry.registerMetric(metric);
    return registry.metrics();
  };
}

function gaugeOf(reading: Reading): Gauge {
  const labelNames = 'label' in reading ? [reading.label] : [];
  const { name, help } = reading;
  const gauge = new Gauge({ name: `tollgate_${name}`, help, labelNames, registers: [] });
  if ('value' in reading) gauge.set(reading.value);
  else for (const [label, value] of Object.entries(reading.values)) gauge.labels(label).set(value);
  return gauge;
}

function readMemory({ compute, metrics, stop }: ScrapeParts): Reading[] {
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
async function readDatabase({ db, instance }: ScrapeParts): Promise<Reading[]> {
  const work = await countBy(db.selectFrom('leases').where('instance_id', '=', instance.id), 'kind');
  const live = db.selectFrom('sessions').where('cleaned_at', 'is', null);
  const sessions = await countBy(live.where('status', 'not in', ['ended', 'failed']), 'status');
  const queued = await countBy(db.selectFrom('workloads').where('status', '=', 'queued'), 'kind');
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
      values: { run: 0, exec: 0, ...work },
    },
    {
      name: 'sessions',
      help: 'Live sessions, of all servers',
      label: 'status',
      values: { idle: 0, running: 0, paused: 0, ...sessions },
    },
    {
      name: 'workloads_queued',
      help: 'Jobs and deployments that wait for any server',
      label: 'kind',
      values: { training_job: 0, deployment: 0, ...queued },
    },
    {
      name: 'webhook_deliveries_pending',
      help: 'Deliveries that any server has yet to make or retry',
      value: Number(deliveries.count),
    },
  ];
}

async function countBy<Table extends keyof Tables>(
  query: SelectQueryBuilder<Tables, Table, object>,
  column: string,
): Promise<Record<string, number>> {
  const key = sql.ref<string>(column);
  const rows = await query
    .select([key.as('key'), count])
    .groupBy(key)
    .$castTo<{ key: string; count: number }>()
    .execute();
  return Object.fromEntries(rows.map((row) => [row.key, Number(row.count)]));
}
