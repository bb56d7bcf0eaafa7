import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, rmSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure } from '../bench/support/report.ts';
import { checkBooks } from './crashes/books.ts';
import { startLoad } from './crashes/load.ts';
import { PRICES } from './crashes/prices.ts';
import { rotatingProvider } from './crashes/provider.ts';
import { checkRecord } from './crashes/record.ts';
import { checkGrants, checkWrites } from './crashes/survivors.ts';
import { newSession, setUpAgents } from './support/agent.ts';
import { ENGINE, eventually, runBatch } from './support/api.ts';
import { readOf, startApp } from './support/app.ts';
import { atEnd, end, scratchFolder } from './support/clean-up.ts';
import { option } from './support/options.ts';
import { claim, claimThat } from './support/report.ts';
import { install } from './support/server.ts';

// One server on SQLite under load. Its data and its log are on a small disk, which fills and is cleared.

if (!process.env.HAS_OWN_MOUNTS) {
  const [unshare] = execFileSync('sh', ['-c', 'command -v unshare'], { encoding: 'utf8' }).split('\n');
  process.execve(unshare, [unshare, '--mount', ...process.argv], { ...process.env, HAS_OWN_MOUNTS: 'yes' });
}

const FILLS = option('fills', 3);
const AFTERMATH_MS = 2000;

const folder = scratchFolder();
execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=96m', 'tmpfs', folder]);
atEnd(() => execFileSync('umount', ['--lazy', folder]));
const ballast = join(folder, 'ballast');

function fill() {
  try {
    for (;;) appendFileSync(ballast, Buffer.alloc(2 ** 20));
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
  }
}

const provider = rotatingProvider();
const app = await startApp(provider.intercept);
const installation = install({ config: { ...app.config, ...PRICES }, folder });
const server = await installation.serve();
await setUpAgents(server);
const session = await newSession(server);
const { workspace } = await server.get('/v1/me');
const stopLoad = await startLoad(new Set([server]), provider);
const meteredCall = async () =>
  (await runBatch(server, session.tool_session_id, [readOf(session.id)])).data.results[0];

// Sessions write without end, while the load goes on. Its requests may fail only if one outruns the server and fills the disk.
await server.post('/v1/environments', { name: 'shell', harness: 'command', command: ['bash'] });
const newShell = async () =>
  `/v1/sessions/${(await server.post('/v1/sessions', { environment_id: 'shell' })).id}`;
const sh = (path, script) =>
  server.post(`${path}/exec`, { command: ['bash', '-c', script], timeout_seconds: 60 });
const freeMb = () => (statfsSync(folder).bavail * statfsSync(folder).bsize) / 2 ** 20;
const hasReserve = () => existsSync(join(installation.dataDir, 'reserve'));
const FLOODS = {
  'one file': 'cat /dev/zero > big.log',
  'allocated files': 'for ((n = 0; ; n++)); do fallocate -l 1M $n; done',
  'small files': 'for ((n = 0; ; n++)); do echo > $n; done',
  'deleted files': 'for ((n = 0; ; n++)); do exec {held}>$n; rm $n; head -c 1M /dev/zero >&$held; done',
  'a locked folder': 'mkdir a; exec 3>a/big; chmod 0 a; cat /dev/zero >&3',
};
const spells = [];
const [unstopped, hindered] = [[], []];
let leastShareFree = 1;
for (const [name, script] of Object.entries(FLOODS)) {
  await eventually(hasReserve);
  const [hog, neighbour, before] = [await newShell(), await newShell(), freeMb()];
  const from = performance.now();
  // Files that were deleted while open give their room back as soon as the flood is stopped, so look meanwhile.
  let leastFreeMb = before;
  const looking = setInterval(() => {
    leastFreeMb = Math.min(leastFreeMb, freeMb());
  }, 5);
  const flood = await sh(hog, script);
  clearInterval(looking);
  if (!flood.out_of_disk) unstopped.push(`${name}: ${JSON.stringify(flood)}`);
  leastShareFree = Math.min(leastShareFree, freeMb() / before);
  const hasFilled = leastFreeMb < 1 || !hasReserve();
  const work = await sh(neighbour, 'head -c 100K /dev/zero > file');
  const ready = await server.call('GET', '/readyz');
  if (work.exit_code !== 0 || ready.status !== 200) hindered.push(`${name}: ${work.stderr} ${ready.text}`);
  for (const path of [hog, neighbour]) await server.post(`${path}/end`);
  if (hasFilled) spells.push({ from, to: performance.now() + AFTERMATH_MS });
}
claim('a session that floods the disk is stopped, and told why', unstopped);
claim('another session then writes, and the server is ready', hindered);
figure('floods that filled the disk before they were stopped', spells.length);
figure('the least of the free space that a flood left', 100 * leastShareFree, '%');

let hasLogResumed = true;
const [unrefused, stopped, stuck, seemedReady] = [[], [], [], []];
for (let round = 0; round < FILLS; round++) {
  await sleep(2000);
  const from = performance.now();
  // SQLite goes on for a while in the room that its files already have.
  await provider.answerAfter(async () => {
    const refusal = await eventually(async () => {
      fill();
      return (await meteredCall()).error;
    }, 15);
    if (!refusal?.includes('is full')) unrefused.push(refusal ?? 'The tool ran');
  });
  for (let turn = 0; turn < 30; turn++) {
    fill();
    const read = await server.call('GET', `/v1/sessions/${session.id}/events`);
    const unmetered = await server.call('POST', `${ENGINE}/tools/execute/GITHUB_GET_THE_AUTHENTICATED_USER`, {
      user_id: workspace.id,
    });
    const isReady = (await server.call('GET', '/readyz')).status === 200;
    // A sandbox that starts makes the server give up its reserve, and then the disk is not full.
    if (isReady && freeMb() < 1) seemedReady.push(`With ${freeMb()} MB free`);
    if (read.status !== 200) stopped.push(read.text);
    if (!unmetered.body.successful && !unmetered.text.includes('is full')) unrefused.push(unmetered.text);
    await sleep(100);
  }
  rmSync(ballast);
  const logBytes = statSync(installation.logFile).size;
  const { error } = await meteredCall();
  if (error) stuck.push(error);
  await sleep(AFTERMATH_MS);
  hasLogResumed &&= statSync(installation.logFile).size > logBytes;
  spells.push({ from, to: performance.now() });
}
const { writes, grants, errors } = await stopLoad();

const isExplained = ({ at, text }) =>
  /is full|disk can spare/.test(text) && spells.some(({ from, to }) => at > from && at < to);
figure('times that the disk was full', FILLS);
figure('requests refused meanwhile', errors.filter(isExplained).length);
claim('a tool that cannot be counted or recorded is refused, with the cause', unrefused);
claim('the server says that it is not ready', seemedReady);
claim('reads carry on', stopped);
claim(
  'a request failed only while the disk was full, and said so',
  errors.filter((error) => !isExplained(error)).map(({ text }) => text),
);
claim('the first call after space is freed runs', stuck);
claimThat('the log is written again', hasLogResumed, 'It is not');
await checkWrites(server, writes);
await checkGrants(server, grants, new Map());
await checkBooks(server, app);
await checkRecord(server, app);
await end();
