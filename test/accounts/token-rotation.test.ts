// Runs on PostgreSQL too.
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/base/clock.ts';
import { ACCOUNTS } from '../support/accounts.ts';
import { readTable } from '../support/database.ts';
import { connectByOAuth, GET_PROFILE, startWithScriptedProvider, tokens } from '../support/oauth.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

async function startExpired() {
  const clock = manualClock();
  const world = await startWithScriptedProvider({ clock });
  world.script.token = () => [200, tokens(1)];
  await connectByOAuth(world.tollgate);
  clock.advance(HOUR);
  return { ...world, clock };
}

const versionIn = async (tollgate) => (await readTable(tollgate, 'accounts'))[0].credential_version;
const untilStopping = (tollgate) =>
  expect.poll(async () => (await fetch(`${tollgate.url}/readyz`)).status).toBe(503);

describe('a server that stops', () => {
  test('stores the answer to a refresh, and does not count the tool that waited for it', async () => {
    const { tollgate, settings, script, api, refreshes } = await startExpired();
    const session = await tollgate.newSession({ tools: { composio: { toolkits: ['gmail'] } } });
    const answer = Promise.withResolvers();
    script.token = () => answer.promise;
    const sent = api.requests.length;
    const calling = session.execute([GET_PROFILE]).catch(() => {});
    await expect.poll(refreshes).toHaveLength(1);
    const closed = tollgate.close();
    await calling;
    answer.resolve([200, tokens(2)]);
    await closed;

    const restarted = await startTollgate({ ...settings, dataDir: tollgate.dataDir });
    const again = restarted.session(session.id);
    expect([api.requests.length - sent, await again.events('usage')]).toEqual([0, []]);
    expect([await versionIn(restarted), refreshes()]).toEqual([3, ['refresh-1']]);
  });

  test('stores the answer to a code exchange', async () => {
    const { tollgate, settings, script, provider } = await startWithScriptedProvider();
    const answer = Promise.withResolvers();
    script.token = () => answer.promise;
    const visitor = newVisitor();
    const page = await visitor.open((await tollgate.post(`${ACCOUNTS}/gmail/connect`, {})).redirect_url);
    const outcome = visitor.submit(page, {});
    await expect.poll(() => provider.requests.at(-1)?.url).toBe('/token');
    const closed = tollgate.close();
    await untilStopping(tollgate);
    answer.resolve([200, tokens(1)]);
    expect((await outcome).text).toContain('is connected');
    await closed;
    const restarted = await startTollgate({ ...settings, dataDir: tollgate.dataDir });
    expect((await restarted.get(ACCOUNTS)).data).toMatchObject([{ status: 'ACTIVE' }]);
  });
});

test('a session that is paused during a refresh keeps the answer, and is not charged for the tool', async () => {
  const { tollgate, script, api, refreshes } = await startExpired();
  const session = await tollgate.newSession({ tools: { composio: { toolkits: ['gmail'] } } });
  const answer = Promise.withResolvers();
  script.token = () => answer.promise;
  const sent = api.requests.length;
  const calling = session.execute([GET_PROFILE]).catch(() => {});
  await expect.poll(refreshes).toHaveLength(1);
  await session.act('pause');
  await calling;
  answer.resolve([200, tokens(2)]);
  await expect.poll(() => versionIn(tollgate)).toBe(3);
  expect([api.requests.length - sent, await session.events('usage')]).toEqual([0, []]);
});

test('a refresh whose answer was lost on the way is repeated without waiting for a call', async () => {
  const { tollgate, script, clock, refreshes } = await startExpired();
  script.token = (_form, response) => response.destroy() && [200, {}];
  const user_id = (await tollgate.get('/v1/me')).workspace.id;
  await tollgate.post('/api/v3/tools/execute/GMAIL_GET_PROFILE', { user_id, arguments: {} });
  script.token = () => [200, tokens(2)];
  clock.advance(1);
  await expect.poll(() => versionIn(tollgate)).toBe(3);
  expect(refreshes()).toEqual(['refresh-1', 'refresh-1']);
});
