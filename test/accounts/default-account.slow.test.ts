// Runs on PostgreSQL too.
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { isPostgres } from '../../src/base/database/database.ts';
import { migrate } from '../../src/base/database/migrate.ts';
import { ACCOUNTS, renew, startWithPeople } from '../support/accounts.ts';
import { newUser } from '../support/cli.ts';
import { databaseOf, sqliteTest } from '../support/database.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

const ENGINE = '/api/v3.1';

test('calls act as the same person until someone chooses another', async () => {
  const { tollgate, app, session, connect, actsAs, list } = await startWithPeople();
  const mona = await connect('token-mona');
  const hubot = await connect('token-hubot', { alias: 'bot' });
  expect([mona.is_default, hubot.is_default, await actsAs(), await actsAs('bot')]).toEqual([
    true,
    false,
    'mona',
    'hubot',
  ]);

  expect((await renew(tollgate, hubot, 'token-hubot')).text).toContain('is connected');
  expect(await actsAs()).toBe('mona');

  const status = `${ENGINE}/connected_accounts/${mona.account_id}/status`;
  await tollgate.patch(status, { enabled: false });
  expect(await actsAs()).toBe('no_connected_account');
  await tollgate.patch(status, { enabled: true });

  delete app.people['token-mona'];
  expect([await actsAs(), await actsAs()]).toEqual(['no_connected_account', 'no_connected_account']);
  await connect('token-zoe');
  expect(await actsAs()).toBe('no_connected_account');
  const search = await session.call('SEARCH_TOOLS', {
    queries: [{ use_case: 'github issue' }],
    toolkits: ['github'],
  });
  expect(search.data.toolkit_connection_statuses).toMatchObject([
    { has_active_connection: false, status_message: expect.stringContaining('EXPIRED') },
  ]);
  const trigger = await tollgate.call('POST', `${ENGINE}/trigger_instances/GITHUB_ISSUE_ADDED_EVENT/upsert`, {
    user_id: (await tollgate.get('/v1/me')).workspace.id,
    trigger_config: { owner: 'mona', repo: 'shop' },
  });
  expect(trigger.body.error.message).toContain(`${mona.account_id} is EXPIRED`);
  expect(
    (await session.call('MANAGE_CONNECTIONS', { toolkits: ['github'] })).data.results.github,
  ).toMatchObject({
    status: 'initiated',
    connected_account_id: mona.account_id,
  });
  await renew(tollgate, mona, 'token-mona-2');
  expect(await actsAs()).toBe('mona');

  await tollgate.delete(`${ACCOUNTS}/${mona.account_id}`);
  expect([await actsAs(), (await list()).filter((each) => each.is_default)]).toEqual([
    'account_not_chosen',
    [],
  ]);
  const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  expect((await user.tollgate(['accounts', 'default', 'bot'])).stdout).toContain('now act as hubot');
  expect(await actsAs()).toBe('hubot');
});

sqliteTest("a new account takes a lapsed default's place only if it is the same person's", async () => {
  const { app, connect, actsAs } = await startWithPeople();
  await connect('token-mona');
  delete app.people['token-mona'];
  await actsAs();
  expect((await connect('token-hubot', { verify: false })).is_default).toBe(false);
  expect([(await connect('token-mona-2')).is_default, await actsAs()]).toEqual([true, 'mona']);
});

sqliteTest('a mistyped token that never worked does not keep the default from the next', async () => {
  const { connect, actsAs } = await startWithPeople();
  await connect('a-typo', { verify: false });
  expect(await actsAs()).toBe('no_connected_account');
  await connect('token-mona', { verify: false });
  expect(await actsAs()).toBe('mona');
});

sqliteTest("an account that was saved without a name cannot be renewed as someone else's", async () => {
  const { tollgate, connect } = await startWithPeople();
  const account = await connect('token-mona', { verify: false });
  expect((await renew(tollgate, account, 'token-hubot')).text).toContain('that was hubot');
});

test('a session that names an auth config or pins accounts keeps its person too', async () => {
  const { tollgate, actsAs } = await startWithPeople();
  const newConfig = async () =>
    (await tollgate.post(`${ENGINE}/auth_configs`, { toolkit: { slug: 'github' } })).auth_config;
  const add = (auth_config, token) =>
    tollgate.post(`${ENGINE}/connected_accounts`, {
      auth_config,
      connection: { user_id: 'ada', state: { authScheme: 'BEARER_TOKEN', val: { token } } },
    });
  const [first, second] = [await newConfig(), await newConfig()];
  await add(first, 'token-mona');
  const [hubot, zoe] = [await add(second, 'token-hubot'), await add(second, 'token-zoe')];
  const sessions = await Promise.all(
    [
      {},
      { auth_configs: { github: second.id } },
      { connected_accounts: { github: [hubot.id, zoe.id] }, multi_account: { enable: true } },
    ].map((settings) => connectMcp(tollgate, { user_id: 'ada', ...settings })),
  );
  const people = () => Promise.all(sessions.map((session) => actsAs(undefined, session)));
  expect(await people()).toEqual(['mona', 'hubot', 'account_not_chosen']);

  await tollgate.patch(`${ENGINE}/auth_configs/${first.id}/DISABLED`);
  expect(await people()).toEqual(['account_not_chosen', 'hubot', 'account_not_chosen']);
  await tollgate.patch(`${ENGINE}/connected_accounts/${zoe.id}`, { is_default: true });
  expect(await people()).toEqual(['zoe', 'zoe', 'zoe']);
});

test('of accounts that are connected at once, one is the default', async () => {
  const { connect, list } = await startWithPeople();
  await Promise.all(Array.from({ length: 6 }, () => connect('token-mona', { verify: false })));
  expect((await list()).filter((each) => each.is_default)).toHaveLength(1);
});

test('an upgrade makes the account that calls were going to the default', async () => {
  await using db = await databaseOf({ dataDir: scratchFolder() });
  // Tests on PostgreSQL get a database that is migrated already.
  if (isPostgres(db)) await sql`drop schema public cascade; create schema public`.execute(db);
  await migrate(db, 1);
  const common = {
    workspace_id: 'ws',
    toolkit: 'github',
    auth_scheme: 'BEARER_TOKEN',
    created_at: 0,
    updated_at: 0,
  };
  await db.insertInto('workspaces').values({ id: 'ws', name: 'ws', created_at: 0 }).execute();
  const configs = Object.entries({ one: 1, two: 1, off: 0 }).map(([id, is_enabled]) => ({
    ...{ ...common, id, is_enabled },
    ...{ name: id, is_managed: 1, is_for_sessions: 1 },
  }));
  await db.insertInto('auth_configs').values(configs).execute();
  const accounts = [
    ['reconnected', 'ada', 'one', 'ACTIVE', 5],
    ['second', 'ada', 'one', 'ACTIVE', 2],
    ['expired', 'ada', 'one', 'EXPIRED', 7],
    ['waiting', 'ada', 'one', 'INITIATED', null],
    ['of another config', 'ada', 'two', 'ACTIVE', 3],
    ['switched off', 'ada', 'off', 'ACTIVE', 9],
    ['of another user', 'bob', 'one', 'EXPIRED', 1],
  ].map(([id, user_id, auth_config_id, status, connected_at]) => ({
    ...common,
    ...{ id, user_id, auth_config_id, status, connected_at, credential_version: 1 },
  }));
  await db.insertInto('accounts').values(accounts).execute();
  await migrate(db);
  const idsWith = async (flag) =>
    (await db.selectFrom('accounts').select('id').where(flag, '=', 1).orderBy('id').execute()).map(
      ({ id }) => id,
    );
  expect(await idsWith('is_default')).toEqual(['of another user', 'reconnected']);
  expect(await idsWith('is_config_default')).toEqual([
    'of another config',
    'of another user',
    'reconnected',
    'switched off',
  ]);
});
