import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { SECOND } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import { VERSION } from '../../base/version.ts';
import { bounded } from '../bounded.ts';
import { type Reading, readDatabase, readMemory } from './readings.ts';

export type ScrapeParts = Parts<'db' | 'compute' | 'instance' | 'log' | 'metrics' | 'stop'>;

const DATABASE_MS = 2 * SECOND;

const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });
// Gauges with the names of counters. Each is the sum of another metric.
for (const what of ['handles', 'requests', 'resources']) {
  ofProcess.removeSingleMetric(`nodejs_active_${what}_total`);
}

/** A scrape still answers when the database does not, which is when it is needed most. */
export function scraperOf(parts: ScrapeParts): () => Promise<string> {
  const askDatabase = bounded(DATABASE_MS, () => readDatabase(parts));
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
  const gauge = new Gauge({
    name: `tollgate_${reading.name}`,
    help: reading.help,
    labelNames,
    registers: [],
  });
  if ('value' in reading) gauge.set(reading.value);
  else for (const [label, value] of Object.entries(reading.values)) gauge.labels(label).set(value);
  return gauge;
}
