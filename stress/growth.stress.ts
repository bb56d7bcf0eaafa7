import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { figure, target } from '../bench/support/report.ts';
import { openDatabase } from '../src/base/database/open.ts';
import { copiedId, seed } from './growth/seed.ts';
import { ENGINE, runBatch } from './support/api.ts';
import { readOf, startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { newDatabaseUrl } from './support/databases.ts';
import { timesOf } from './support/in-turn.ts';
import { DATABASES, option } from './support/options.ts';
import { cpuMsOf } from './support/processes.ts';
import { install } from './support/server.ts';

// Two servers, one with ten times the data of the other, are sent the same requests in turn.

const SIZE = option('size', 2000);
const IDLE_SECONDS = 3;

/** A page with fewer than `items` would be fast for the wrong reason. */
const page = (items, pathOf) => async (side) => {
  const reply = await side.server.get(pathOf(side));
  const { length } = reply.data ?? reply.items;
  if (length < items) throw new Error(`${pathOf(side)} gave ${length} items`);
};

const REQUESTS = {
  'a tool call': async ({ server, session }) => {
    const { error } = await runBatch(server, session.tool_session_id, [readOf(session.id)]);
    if (error) throw new Error(error);
  },
  sessions: page(100, () => '/v1/sessions'),
  'sessions, from the middle': page(100, ({ size }) => `/v1/sessions?after=${copiedId('ses', size / 2)}`),
  events: page(100, ({ session }) => `/v1/sessions/${session.id}/events`),
  'events, from the middle': page(
    100,
    ({ session, size }) => `/v1/sessions/${session.id}/events?after=${size / 2}`,
  ),
  runs: page(20, ({ session }) => `/v1/sessions/${session.id}/runs?limit=20`),
  'the audit log': page(100, ({ session }) => `/v1/sessions/${session.id}/egress`),
  transactions: page(100, () => '/v1/billing/transactions'),
  "one session's transactions": page(2, () => `/v1/billing/transactions?subject_id=${copiedId('ses', 1)}`),
  'API keys': page(1, () => '/v1/api_keys'),
  "the workspace's accounts": page(1, () => '/v1/integrations/composio'),
  "one user's accounts": page(1, () => `${ENGINE}/connected_accounts?user_ids=${copiedId('user', 1)}`),
  "two users' accounts": page(2, () => `${ENGINE}/connected_accounts?user_ids=ada,${copiedId('user', 1)}`),
  "all users' accounts": page(20, () => `${ENGINE}/connected_accounts`),
  'active accounts of a toolkit': page(
    20,
    () => `${ENGINE}/connected_accounts?toolkit_slugs=github&statuses=ACTIVE`,
  ),
  'accounts by last change': page(20, () => `${ENGINE}/connected_accounts?order_by=updated_at`),
  'auth configs': page(1, () => `${ENGINE}/auth_configs`),
  "a tool session's toolkits": page(
    1,
    ({ session }) => `${ENGINE}/tool_router/session/${session.tool_session_id}/toolkits`,
  ),
};

const app = await startApp();

async function sideOf(database, size) {
  const databaseUrl = await newDatabaseUrl(database);
  const installation = install({
    config: { ...app.config, limits: { requests_per_minute: 1e9 } },
    databaseUrl,
  });
  const server = await installation.serve();
  await using db = await openDatabase(installation.dataDir, databaseUrl);
  const session = await seed(server, db, size);
  // What autovacuum would have done while the rows came.
  if (databaseUrl) await sql`vacuum analyze`.execute(db);
  return { server, session, size };
}

for (const database of DATABASES) {
  const sides = await Promise.all([SIZE, 10 * SIZE].map((size) => sideOf(database, size)));
  console.log(`${database}: ${SIZE} and ${10 * SIZE} sessions and accounts`);
  for (const [name, send] of Object.entries(REQUESTS)) {
    const [small, large] = await timesOf(send, sides);
    target(`${name}, ${small.toFixed(2)} then ${large.toFixed(2)} ms`, large / small, {
      atMost: 1.5,
      unit: '×',
    });
  }

  // A large total is reused for ten seconds. A filter that is new each time shows the cost of counting it.
  const recount = page(20, () => `${ENGINE}/connected_accounts?toolkit_slugs=github,${randomUUID()}`);
  const [small, large] = await timesOf(recount, sides);
  figure(
    `a page of accounts that counts them all anew, ${small.toFixed(2)} then ${large.toFixed(2)} ms`,
    large / small,
    '×',
  );

  // A median hides background work that grows with the data.
  await sleep(1000);
  const before = sides.map(({ server }) => cpuMsOf(server.pid));
  await sleep(IDLE_SECONDS * 1000);
  for (const [at, { server, size }] of sides.entries()) {
    figure(
      `CPU time at rest with ${size} sessions`,
      (cpuMsOf(server.pid) - before[at]) / IDLE_SECONDS,
      'ms a second',
    );
  }
  await Promise.all(sides.map(({ server }) => server.stop()));
}
await end();
