import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';

// npm run bench [-- NAME... --option=VALUE...]. Each benchmark gets a process of its own, and all the options.
const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const { options = [], names = all } = Object.groupBy(process.argv.slice(2), (word) =>
  word.startsWith('-') ? 'options' : 'names',
);
const unknown = names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${all.join(', ')}.`);
  process.exit(2);
}

console.log(`${availableParallelism()} × ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of names) {
  console.log(`\n## ${name}`);
  const file = join(import.meta.dirname, `${name}.bench.ts`);
  if (spawnSync(process.execPath, [file, ...options], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
