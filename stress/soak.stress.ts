import { setTimeout as sleep } from 'node:timers/promises';
import { figure, median, target } from '../bench/support/report.ts';
import { memoryOf } from '../bench/support/server.ts';
import { checkBooks } from './crashes/books.ts';
import { newSession, promptFor, setUpAgents } from './support/agent.ts';
import { runBatch } from './support/api.ts';
import { readOf, startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { newDatabaseUrl } from './support/databases.ts';
import { DATABASES, option } from './support/options.ts';
import { openFilesOf } from './support/processes.ts';
import { randomFor } from './support/random.ts';
import { claim } from './support/report.ts';
import { install } from './support/server.ts';

// Busy sessions on each database, side by side. Each session is followed by a stream, and is ended and replaced
// after a while, so that what a session leaves behind shows too.

const SECONDS = option('seconds', 600);
const SESSIONS = option('sessions', 200);
const PAUSE_MS = option('pause-ms', 3000);
const ONE_SANDBOX_IN = 25;
const CALLS_PER_RUN = 10;

async function callOverMcp(api, { id, tool_session_id }, random) {
  await sleep(random.between(0, 2 * PAUSE_MS));
  const { error, data } = await runBatch(api, tool_session_id, Array(random.between(1, 3)).fill(readOf(id)));
  if (error) throw new Error(JSON.stringify(data));
}

async function runInSandbox(api, { id }) {
  const runs = `/v1/sessions/${id}/runs`;
  let run = await api.post(runs, promptFor(id, CALLS_PER_RUN, PAUSE_MS / 3));
  while (run.status === 'running') run = await sleep(500).then(() => api.get(`${runs}/${run.id}`));
  if (run.output !== Array(CALLS_PER_RUN).fill('ok').join('\n')) throw new Error(JSON.stringify(run));
}

/** Settles when the stream ends, with the number of its events. Each must come once, in order. */
async function follow(api, { id }) {
  const { body } = await api.open('GET', `/v1/sessions/${id}/events/stream`);
  const seqs = (await body.text()).match(/(?<=^id: )\d+$/gm) ?? [];
  if (seqs.some((seq, at) => Number(seq) !== at + 1)) throw new Error(`${id} streamed ${seqs}`);
  return seqs.length;
}

async function soak(database) {
  const app = await startApp();
  const installation = install({ config: app.config, databaseUrl: await newDatabaseUrl(database) });
  const server = await installation.serve();
  await setUpAgents(server);
  const endsAt = performance.now() + SECONDS * 1000;
  const [samples, errors] = [[], []];
  const totals = { runs: 0, streamed: 0 };

  async function oneSession(random, work) {
    const session = await newSession(server);
    const until = Math.min(endsAt, performance.now() + SECONDS * random.between(100, 300));
    async function live() {
      for (; performance.now() < until; totals.runs += work === runInSandbox)
        await work(server, session, random);
      return server.post(`/v1/sessions/${session.id}/end`);
    }
    const [streamed, { last_event_seq }] = await Promise.all([follow(server, session), live()]);
    if (streamed !== last_event_seq)
      throw new Error(`${session.id} streamed ${streamed} of ${last_event_seq}`);
    totals.streamed += streamed;
  }

  const slots = Array.from({ length: SESSIONS }, async (_, slot) => {
    const random = randomFor(`slot ${slot}`);
    await sleep(random.between(0, PAUSE_MS));
    while (performance.now() < endsAt) {
      await oneSession(random, slot % ONE_SANDBOX_IN === 0 ? runInSandbox : callOverMcp).catch((error) => {
        errors.push(error.message);
        return sleep(1000);
      });
    }
  });
  for (; performance.now() < endsAt; await sleep(500)) {
    samples.push({ memory: memoryOf(server.pid), files: openFilesOf(server.pid) });
  }
  await Promise.all(slots);
  return { database, app, installation, server, samples, errors, totals };
}

for (const { database, app, installation, server, samples, errors, totals } of await Promise.all(
  DATABASES.map(soak),
)) {
  // The first fifth warms up.
  const inFifth = (fifth, what) =>
    median(
      samples
        .slice(((fifth - 1) * samples.length) / 5, (fifth * samples.length) / 5)
        .map((sample) => sample[what]),
    );
  console.log(`${database}: ${SESSIONS} sessions for ${SECONDS} s`);
  figure('runs in sandboxes', totals.runs);
  figure('events streamed', totals.streamed);
  claim('no call, run or stream failed, and no error was logged', [
    ...errors,
    ...installation.loggedErrors(),
  ]);
  for (const [what, name, unit] of [
    ['memory', 'memory', 'MB'],
    ['files', 'file descriptors'],
  ]) {
    figure(`${name} in the second fifth`, inFifth(2, what), unit);
    figure(`${name} in the last fifth`, inFifth(5, what), unit);
    target(`${name}, last over second`, inFifth(5, what) / inFifth(2, what), { atMost: 1.1 });
  }
  await checkBooks(server, app);
}
await end();
