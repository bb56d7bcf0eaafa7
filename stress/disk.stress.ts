import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkBooks } from './crashes/books.ts';
import { startLoad } from './crashes/load.ts';
import { PRICES } from './crashes/prices.ts';
import { rotatingProvider } from './crashes/provider.ts';
import { checkGrants, checkWrites } from './crashes/survivors.ts';
import { newSession, setUpAgents } from './support/agent.ts';
import { ENGINE, eventually, runBatch } from './support/api.ts';
import { readOf, startApp } from './support/app.ts';
import { atEnd, end, scratchFolder } from './support/clean-up.ts';
import { option } from './support/options.ts';
import { claim, claimThat, figure } from './support/report.ts';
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

const spells = [];
let hasLogResumed = true;
const [unrefused, stopped, stuck] = [[], [], []];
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
    if (read.status !== 200 || !unmetered.body.successful) stopped.push(`${read.status}, ${unmetered.text}`);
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
  text.includes('is full') && spells.some(({ from, to }) => at > from && at < to);
figure('times that the disk was full', FILLS);
figure('requests refused meanwhile', errors.filter(isExplained).length);
claim('a tool that cannot be counted is refused, with the cause', unrefused);
claim('reads, and tools that need no count, carry on', stopped);
claim(
  'a request failed only while the disk was full, and said so',
  errors.filter((error) => !isExplained(error)).map(({ text }) => text),
);
claim('the first call after space is freed runs', stuck);
claimThat('the log is written again', hasLogResumed, 'It is not');
await checkWrites(server, writes);
await checkGrants(server, grants, new Map());
await checkBooks(server, app);
await end();
