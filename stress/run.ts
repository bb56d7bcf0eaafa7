import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

// npm run stress [-- SCENARIO... --option=VALUE...]. Each scenario gets a process of its own, and all the options.

/** Those of one stage run side by side. One whose figures are times has the processor to itself. */
const STAGES = [
  ['growth'],
  ['record'],
  ['capacity'],
  ['limits'],
  ['replies'],
  ['sandbox-limits'],
  ['kills', 'disk', 'tenancy'],
  ['replicas'],
  ['soak', 'apps'],
];

const all = STAGES.flat();
const { options = [], names = all } = Object.groupBy(process.argv.slice(2), (word) =>
  word.startsWith('-') ? 'options' : 'names',
);
const unknown = names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no scenario "${unknown}". Choose from: ${all.join(', ')}.`);
  process.exit(2);
}

const failed = [];

async function run(name) {
  const startedAt = performance.now();
  const file = join(import.meta.dirname, `${name}.stress.ts`);
  const child = spawn(process.execPath, [file, ...options], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [report, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  console.log(`\n## ${name} (${Math.round((performance.now() - startedAt) / 1000)} s)\n${report.trimEnd()}`);
  if (code !== 0) failed.push(name);
}

console.log(`${availableParallelism()} × ${cpus()[0].model}, Node ${process.versions.node}`);
for (const stage of STAGES) await Promise.all(stage.filter((name) => names.includes(name)).map(run));

const minutes = (performance.now() / 60_000).toFixed(1);
console.log(`\n${failed.length > 0 ? `FAILED: ${failed.join(', ')}` : 'Every claim held'} (${minutes} min)`);
process.exitCode = failed.length > 0 ? 1 : 0;
