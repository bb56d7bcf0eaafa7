import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import pMap from 'p-map';
import { figure } from '../bench/support/report.ts';
import { memoryOf } from '../bench/support/server.ts';
import { openDatabase } from '../src/base/database/open.ts';
import { newSession, promptFor, setUpAgents } from './support/agent.ts';
import { eventually, runBatch } from './support/api.ts';
import { readOf, startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { newDatabaseUrl, ownPostgres } from './support/databases.ts';
import { DATABASES, option } from './support/options.ts';
import { cpuMsOf, descendantsOf, shareOfMemory } from './support/processes.ts';
import { claimThat, sum } from './support/report.ts';
import { install } from './support/server.ts';

// What a session, a call, a stream and a sandbox cost, for the capacity plan.

const SESSIONS = option('sessions', 300);
const ROUNDS = 4;
const CALLS = SESSIONS * ROUNDS;
const SANDBOXES = option('sandboxes', 20);
const STREAM_SECONDS = 10;
/** For leases to be released and charges settled, which is part of a call's cost. */
const SETTLING_MS = 1200;

const times = (count, work) => pMap(Array(count).keys(), work, { concurrency: 8 });

async function liveBytes(db, database) {
  if (database === 'PostgreSQL') await sql`vacuum full`.execute(db);
  const size =
    database === 'PostgreSQL'
      ? sql`select sum(pg_total_relation_size(relid)) as bytes from pg_stat_user_tables`
      : sql`select (page_count - freelist_count) * page_size as bytes from pragma_page_count, pragma_freelist_count, pragma_page_size`;
  return (await size.execute(db)).rows[0].bytes;
}

async function measureSandboxes(server) {
  await server.post('/v1/environments', { name: 'shell', harness: 'command', command: ['sh'] });
  const kinds = {
    'a shell': async () => {
      const { id } = await server.post('/v1/sessions', { environment_id: 'shell' });
      return { id, request: { prompt: 'echo ok; exec sleep 600' } };
    },
    'Node, after a tool call': async () => {
      const { id } = await newSession(server);
      return { id, request: promptFor(id, 1, 600_000) };
    },
  };
  for (const [name, prepare] of Object.entries(kinds)) {
    const before = memoryOf(server.pid);
    const ids = await times(SANDBOXES, async () => {
      const { id, request } = await prepare();
      await server.post(`/v1/sessions/${id}/runs`, request);
      const hasSpoken = async () =>
        (await server.get(`/v1/sessions/${id}/events`)).data.some(({ data }) => data.text === 'ok');
      if (!(await eventually(hasSpoken, 60))) throw new Error(`${id} did not start`);
      return id;
    });
    const own = sum(descendantsOf(server.pid).map(shareOfMemory));
    figure(`memory of a running sandbox with ${name}`, own / SANDBOXES, 'MB');
    figure('  and of the server, for each', Math.max(0, memoryOf(server.pid) - before) / SANDBOXES, 'MB');
    await pMap(ids, (id) => server.post(`/v1/sessions/${id}/end`));
  }
}

for (const database of DATABASES) {
  const app = await startApp();
  const databaseUrl = await newDatabaseUrl(database);
  const installation = install({
    config: { ...app.config, limits: { requests_per_minute: 1e9 } },
    databaseUrl,
  });
  const server = await installation.serve();
  await using db = await openDatabase(installation.dataDir, databaseUrl);
  await setUpAgents(server);
  const pids = { server: server.pid, ...(databaseUrl && { PostgreSQL: (await ownPostgres()).pid() }) };
  console.log(database);

  /** Prints the CPU time and the bytes that `work` costs, for each of `count`. */
  async function costOf(name, count, work) {
    const bytes = await liveBytes(db, database);
    const before = Object.values(pids).map(cpuMsOf);
    const result = await work();
    await sleep(SETTLING_MS);
    for (const [at, [program, pid]] of Object.entries(pids).entries()) {
      figure(`${name}: CPU time of ${program}`, (cpuMsOf(pid) - before[at]) / count, 'ms');
    }
    figure(`${name}: database`, Math.max(0, (await liveBytes(db, database)) - bytes) / count, 'bytes');
    return result;
  }
  const call = ({ id, tool_session_id }) => runBatch(server, tool_session_id, [readOf(id)]);

  const busy = await newSession(server);
  await times(CALLS, () => call(busy));
  const sessions = await costOf('a new session', SESSIONS, () => times(SESSIONS, () => newSession(server)));
  await costOf('a lone call, with its own lease and charge', CALLS, async () => {
    for (let round = 0; round < ROUNDS; round++) {
      await times(SESSIONS, (at) => call(sessions[at]));
      await sleep(SETTLING_MS);
    }
  });
  await costOf('a call among others of its session', CALLS, () => times(CALLS, () => call(busy)));

  const hangUp = new AbortController();
  setMaxListeners(0, hangUp.signal);
  await pMap(
    sessions,
    async ({ id }) => {
      const { body } = await server.open('GET', `/v1/sessions/${id}/events/stream`, undefined, hangUp);
      body.on('error', () => {}).resume();
    },
    { concurrency: 8 },
  );
  await costOf('a quiet stream, for a minute', (SESSIONS * STREAM_SECONDS) / 60, () =>
    sleep(STREAM_SECONDS * 1000 - SETTLING_MS),
  );
  hangUp.abort();

  const counted = sum((await server.all('/v1/sessions')).map(({ tool_calls }) => tool_calls));
  const sent = sum([busy, ...sessions].map(({ id }) => app.hitsOf(id)));
  claimThat('each measured call was counted and sent', counted === 3 * CALLS && sent === counted, {
    counted,
    sent,
  });
  if (database === DATABASES[0]) await measureSandboxes(server);
  await server.stop();
}
await end();
