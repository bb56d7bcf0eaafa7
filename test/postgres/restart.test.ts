import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/base/clock.ts';
import { databaseVariables } from '../support/database.ts';
import { REPO } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { connectByOAuth, GET_PROFILE, startWithScriptedProvider } from '../support/oauth.ts';
import { query, startPostgres } from '../support/postgres.ts';
import { manualClock, startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const READ = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };

const NO_ROOM =
  'create function no_room() returns trigger language plpgsql as $$ begin raise disk_full; end $$';
const tokens = (name) => [
  200,
  { access_token: `access-${name}`, refresh_token: `refresh-${name}`, expires_in: 3600 },
];

// Its own, since the tests of other files run beside these.
let postgres = null;
beforeAll(async () => {
  postgres = await startPostgres();
  return postgres.close;
});

async function startMetered(options) {
  const { tollgate, github } = await startWithGitHub(options);
  const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 1000 });
  const path = `/api/v3.1/tool_router/session/${(await session.get()).tool_session_id}/execute`;
  async function call() {
    const { body } = await tollgate.call('POST', path, READ);
    return body.error?.slug ?? body.error_code ?? 'ran';
  }
  return { tollgate, github, session, call };
}

test.each(['fast', 'immediate'])(
  'calls get a clear error during a %s stop of PostgreSQL, none is sent uncounted, and the server recovers',
  async (mode) => {
    const url = await postgres.newDatabase();
    const { tollgate, github, session, call } = await startMetered({
      variables: { TOLLGATE_DATABASE_URL: url },
    });
    const seen = new Set();
    async function callUntilRefused() {
      while (!seen.has('database_unavailable')) seen.add(await call());
    }
    const callers = Promise.all([1, 2, 3, 4].map(callUntilRefused));
    await expect.poll(() => github.requests.length).toBeGreaterThan(10);
    await postgres.stop(mode);
    await callers;
    expect([...seen].sort()).toEqual(['database_unavailable', 'ran']);
    expect(await tollgate.call('GET', '/v1/me')).toMatchObject({
      status: 503,
      body: { error: { code: 'database_unavailable' } },
    });

    await postgres.start();
    await expect.poll(call).toBe('ran');
    const { tool_calls } = await session.get();
    expect(tool_calls).toBeGreaterThanOrEqual(github.requests.length);
    expect(await session.events('usage')).toHaveLength(tool_calls);
    await expect.poll(() => query(url, 'select * from leases')).toEqual([]);
    expect(tollgate.logs.join()).not.toContain(new URL(url).password);
  },
);

test('a token that is refreshed while PostgreSQL is down is stored when it is back', async () => {
  const clock = manualClock();
  const variables = { TOLLGATE_DATABASE_URL: await postgres.newDatabase() };
  const { tollgate, script, refreshes } = await startWithScriptedProvider({ clock, variables });

  script.token = () => tokens('first');
  await connectByOAuth(tollgate);
  const { path } = await connectMcp(tollgate);
  const callLater = () => {
    clock.advance(HOUR);
    return tollgate.post(`${path}/execute`, GET_PROFILE);
  };

  script.token = async () => {
    await postgres.stop('immediate');
    script.token = () => tokens('third');
    setTimeout(postgres.start, 200);
    return tokens('second');
  };
  expect([(await callLater()).error, (await callLater()).error]).toEqual([null, null]);
  expect(refreshes()).toEqual(['refresh-first', 'refresh-second']);
});

test("after an outage that outlasted a refresh's claim, another replica waits for the tokens that it got", async () => {
  const clock = manualClock();
  const { tollgate, script, refreshes, settings } = await startWithScriptedProvider({ clock });
  const other = await startTollgate({ ...settings, dataDir: tollgate.dataDir });
  script.token = () => tokens('first');
  await connectByOAuth(tollgate);
  const { path } = await connectMcp(tollgate);
  await other.post(`${path}/execute`, GET_PROFILE);
  const url = databaseVariables(tollgate.dataDir).TOLLGATE_DATABASE_URL;
  await query(
    url,
    `${NO_ROOM}; create trigger no_room before update of sealed_credential on accounts execute function no_room()`,
  );

  script.token = () => tokens('second');
  clock.advance(HOUR);
  const first = tollgate.post(`${path}/execute`, GET_PROFILE);
  await expect.poll(refreshes).toHaveLength(1);
  clock.advance(5 * MINUTE);
  const second = other.post(`${path}/execute`, GET_PROFILE);
  // Time enough to spend the old refresh token again, if it would.
  await sleep(500);
  await query(url, 'drop function no_room cascade');
  const replies = await Promise.all([first, second]);
  expect([replies.map(({ error }) => error), refreshes()]).toEqual([[null, null], ['refresh-first']]);
});

test('a call that finds the disk full says so, and is not sent', async () => {
  const { tollgate, github, call } = await startMetered();
  await query(
    databaseVariables(tollgate.dataDir).TOLLGATE_DATABASE_URL,
    `${NO_ROOM}; create trigger no_room before insert on events execute function no_room()`,
  );
  expect([await call(), github.requests]).toEqual(['disk_full', []]);
});
