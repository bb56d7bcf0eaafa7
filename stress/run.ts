import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';

// npm run stress [-- SCENARIO... --option=VALUE...]. Each scenario gets a process of its own, and all the options.

/** These spend minutes waiting for a time limit, so they run beside the others. */
const WAITING = ['apps', 'sandbox-limits'];

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.stress\.ts$/.exec(file)?.[1] ?? []);
const { options = [], names = all } = Object.groupBy(process.argv.slice(2), (word) =>
  word.startsWith('-') ? 'options' : 'names',
);
const unknown = names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no scenario "${unknown}". Choose from: ${all.join(', ')}.`);
  process.exit(2);
}

const argumentsOf = (name) => [join(import.meta.dirname, `${name}.stress.ts`), ...options];
const failed = [];

async function runAloud(name) {
  console.log(`\n## ${name}`);
  const [code] = await once(spawn(process.execPath, argumentsOf(name), { stdio: 'inherit' }), 'exit');
  if (code !== 0) failed.push(name);
}

const runQuietly = (name) =>
  new Promise((resolve) =>
    execFile(process.execPath, argumentsOf(name), (error, stdout, stderr) => {
      if (error) failed.push(name);
      resolve(`\n## ${name}\n${stdout}${stderr}`.trimEnd());
    }),
  );

console.log(`${availableParallelism()} × ${cpus()[0].model}, Node ${process.versions.node}`);
const { waiting = [], busy = [] } = Object.groupBy(names, (name) =>
  WAITING.includes(name) ? 'waiting' : 'busy',
);
for (const name of busy.slice(0, -1)) await runAloud(name);
const reports = Promise.all(waiting.map(runQuietly));
for (const name of busy.slice(-1)) await runAloud(name);
for (const report of await reports) console.log(report);

const minutes = (performance.now() / 60_000).toFixed(1);
console.log(`\n${failed.length > 0 ? `FAILED: ${failed.join(', ')}` : 'Every claim held'} (${minutes} min)`);
process.exitCode = failed.length > 0 ? 1 : 0;
