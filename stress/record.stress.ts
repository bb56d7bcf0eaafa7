import { sql } from 'kysely';
import { figure, target } from '../bench/support/report.ts';
import { DAY, isoTime, systemClock } from '../src/base/clock.ts';
import { openDatabase } from '../src/base/database/open.ts';
import { idAt } from '../src/base/ids.ts';
import { fileEndedCalls } from '../src/engine/calls/finding/filing.ts';
import { DAYS, prepare, RARE_CALLS, seed } from './record/seed.ts';
import { apiFor } from './support/api.ts';
import { end } from './support/clean-up.ts';
import { newDatabaseUrl } from './support/databases.ts';
import { timesOf } from './support/in-turn.ts';
import { DATABASES, option } from './support/options.ts';
import { install } from './support/server.ts';

// Two servers, one with ten times as many calls on record as the other, are asked for the same pages in turn.

const CALLS = option('calls', 100_000);
const NOW = Date.now();
const daysAgo = (days) => isoTime(NOW - days * DAY);
const DEEP = `after=${idAt('log', NOW - 0.7 * DAYS * DAY, '')}`;
const FULL = 50;
const person = (at) => `person_email=${at}@example.com`;

/** A query, and how many calls its page must have. A page with fewer would be fast for the wrong reason. */
const PAGES = [
  ['', FULL],
  [DEEP, FULL],
  [`since=${daysAgo(21)}&until=${daysAgo(20)}`, FULL],
  [person(0), FULL],
  [`${person(20)}&${DEEP}`, FULL],
  ['toolkit=app5', FULL],
  ['tool=app3_tool4', FULL],
  ['outcome=refused', FULL],
  ['outcome=unknown', FULL],
  ['is_write=true', FULL],
  ['user_id=user10', FULL],
  ['account_id=ca_app3_workspace', FULL],
  ['session_id=ses_7', 20],
  ['target=acme/shop', FULL],
  [`target=acme/shop&is_write=true&since=${daysAgo(2)}`, FULL],
  [`target=acme/shop&${person(3)}`, FULL],
  [`${person(0)}&toolkit=app0&outcome=failed`, FULL],
  [`${person(1)}&account_id=ca_app0_workspace&${DEEP}`, FULL],
  ...[person(49), 'toolkit=rare', 'user_id=rare', 'target=acme/rare'].map((query) => [query, RARE_CALLS]),
  ...[
    'toolkit=none',
    'session_id=none',
    'target=acme/none',
    `${person(0)}&toolkit=app1`,
    `${person(0)}&account_id=ca_app1_workspace`,
    'tool=app0_tool1&outcome=refused',
    'toolkit=app2&is_write=true',
    'target=acme/shop&toolkit=app3',
  ].map((query) => [query, 0]),
];

const PAGES_OF_MEMBER = [
  ['', FULL],
  [DEEP, FULL],
  ['outcome=failed', FULL],
  ['target=acme/shop', FULL],
  ['toolkit=none', 0],
];

/** These do grow, so they are figures and not targets. */
const GROWING = {
  'a person and a user who share tools but no call': `/v1/tool_calls?${person(0)}&user_id=user5`,
  'usage by day': '/v1/usage/daily',
};

async function sideOf(database, size) {
  const databaseUrl = await newDatabaseUrl(database);
  const installation = install({ config: { limits: { requests_per_minute: 1e9 } }, databaseUrl });
  const first = await installation.serve();
  await using db = await openDatabase(installation.dataDir, databaseUrl);
  const cast = await prepare(first, db);
  await first.stop();
  // This only hastens the seeding: the server has a connection of its own.
  for (const pragma of databaseUrl
    ? []
    : ['cache_size = -500000', 'synchronous = off', 'wal_autocheckpoint = 100000'])
    await sql.raw(`pragma ${pragma}`).execute(db);
  await seed(db, cast, size, NOW);
  await fileEndedCalls({ db, clock: systemClock });
  if (!databaseUrl) await sql`pragma wal_checkpoint(truncate)`.execute(db);
  // What autovacuum would have done while the rows came.
  if (databaseUrl) {
    await db.connection().execute(async (connection) => {
      await sql`set statement_timeout = 0`.execute(connection);
      await sql`vacuum analyze`.execute(connection);
    });
  }
  const server = await installation.serve();
  return { server, admin: server, member: apiFor(server.url, cast.memberKey) };
}

async function compare(name, send, sides) {
  const [small, large] = await timesOf(send, sides);
  target(`${name}, ${small.toFixed(2)} then ${large.toFixed(2)} ms`, large / small, {
    atMost: 1.5,
    unit: '×',
  });
}

for (const database of DATABASES) {
  console.log(`${database}: ${CALLS} and ${10 * CALLS} calls`);
  const sides = [await sideOf(database, CALLS), await sideOf(database, 10 * CALLS)];
  for (const [who, pages] of Object.entries({ admin: PAGES, member: PAGES_OF_MEMBER })) {
    for (const [query, count] of pages) {
      async function send(side) {
        const { length } = (await side[who].get(`/v1/tool_calls?limit=${FULL}&${query}`)).data;
        if (length < count || (count === 0 && length > 0)) throw new Error(`${query} gave ${length} calls`);
      }
      await compare(`${who} ?${query}`, send, sides);
    }
  }
  for (const [name, path] of Object.entries(GROWING)) {
    const [small, large] = await timesOf(({ admin }) => admin.get(path), sides);
    figure(`${name}, ${small.toFixed(2)} then ${large.toFixed(2)} ms`, large / small, '×');
  }
  await Promise.all(sides.map(({ server }) => server.stop()));
}
await end();
