import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { SECOND } from '../../base/clock.ts';
import { VERSION } from '../../base/version.ts';
import type { Platform } from '../../platform/platform.ts';
import { bounded } from '../bounded.ts';
import { type Reading, readDatabase, readMemory } from './readings.ts';

const DATABASE_MS = 2 * SECOND;

const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });
// Gauges with the names of counters. Each is the sum of another metric.
for (const what of ['handles', 'requests', 'resources']) {
  ofProcess.removeSingleMetric(`nodejs_active_${what}_total`);
}

/** A scrape still answers when the database does not, which is when it is needed most. */
export function scraperOf(platform: Platform): () => Promise<string> {
  const askDatabase = bounded(DATABASE_MS, () => readDatabase(platform));
  return async () => {
    const stored = await askDatabase().catch((err) => platform.log.warn({ err }, 'could not read metrics'));
    const readings: Reading[] = [
      { name: 'build_info', help: "Tollgate's version", label: 'version', values: { [VERSION]: 1 } },
      { name: 'database_up', help: '1 if the database answered this scrape', value: stored ? 1 : 0 },
      ...readMemory(platform),
      ...(stored ?? []),
    ];
    const registry = Registry.merge([ofProcess]);
    for (const metric of [...platform.metrics.all, ...readings.map(gaugeOf)]) registry.registerMetric(metric);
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
