import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { builtInToolkits } from '../src/toolkits/index.ts';
import { figure, median, target } from './support/report.ts';
import { freePort, memoryOf, serve, untilServing } from './support/server.ts';

const ROOT = join(import.meta.dirname, '..');
const STARTS = 5;
const IDLE_MS = 3000;
/** V8 gives spare memory back 100 s after the heap last grew. */
const SETTLE_MS = 120_000;

const toolkits = builtInToolkits();
const toolCount = toolkits.reduce((sum, { tools }) => sum + tools.length, 0);
target('toolkits that have tools', toolkits.filter(({ tools }) => tools.length > 0).length, { atLeast: 300 });
target('tools', toolCount, { atLeast: 20_000 });

const starts = [];
for (let count = 0; count < STARTS; count++) {
  const server = await serve();
  await sleep(IDLE_MS);
  starts.push({ readyMs: server.readyMs, idle: memoryOf(server.pid) });
  await server.stop();
}
target('ready, median', median(starts.map(({ readyMs }) => readyMs)), { atMost: 1200, unit: 'ms' });
target('idle memory, median', median(starts.map(({ idle }) => idle)), { atMost: 200, unit: 'MB' });

// A search reads the tools of every toolkit, and the schemas of those that it finds.
const server = await serve();
const { session_id } = await server.call('POST', '/api/v3.1/tool_router/session', { user_id: 'bench' });
const queries = ['refund a payment', 'send a mail in outlook', 'create a jira issue'].map((use_case) => ({
  use_case,
}));
const searchedAt = performance.now();
await server.call('POST', `/api/v3.1/tool_router/session/${session_id}/search`, { queries });
figure('first search, which builds the index', performance.now() - searchedAt, 'ms');
await sleep(IDLE_MS);
figure('memory just after it', memoryOf(server.pid), 'MB');
await sleep(SETTLE_MS);
target('idle memory two minutes later', memoryOf(server.pid), { atMost: 200, unit: 'MB' });
await server.stop();

const [packed] = Object.values(
  JSON.parse(
    execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], {
      cwd: ROOT,
      maxBuffer: 2 ** 26,
    }),
  ),
);
if (!packed.files.some(({ path }) => path === 'catalog/toolkits.json'))
  throw new Error('The package has no catalog');
target('packed package', packed.size / 1e6, { atMost: 25, unit: 'MB' });

target('fresh clone to a running server', await timeFreshClone(), { atMost: 120, unit: 's' });

/** `git clone` and `npm start`, with its demo, from an empty npm cache. It takes the last commit. */
async function timeFreshClone() {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
  const clone = join(folder, 'tollgate');
  const port = await freePort();
  // `npm run` puts this checkout's own Node first, which someone with a fresh clone does not have.
  const PATH = process.env.PATH.split(':')
    .filter((entry) => !entry.includes('node_modules'))
    .join(':');
  const startedAt = performance.now();
  execFileSync('git', ['clone', '--quiet', ROOT, clone]);
  const child = spawn('npm', ['start', '--', `--port=${port}`, `--data-dir=${join(folder, 'data')}`], {
    cwd: clone,
    env: { ...process.env, PATH, npm_config_cache: join(folder, 'npm') },
    stdio: 'ignore',
    detached: true,
  });
  const exited = once(child, 'exit');
  try {
    await untilServing(`http://127.0.0.1:${port}/healthz`, child);
    return (performance.now() - startedAt) / 1000;
  } finally {
    if (child.exitCode === null) process.kill(-child.pid);
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
