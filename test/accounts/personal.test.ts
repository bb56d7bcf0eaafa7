// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { ACCOUNTS, startWithPeople } from '../support/accounts.ts';
import { connectEnvironment, SESSIONS } from '../support/mcp.ts';
import { startWithScriptedProvider } from '../support/oauth.ts';
import { addPerson, browserOf } from '../support/people.ts';
import { newVisitor } from '../support/visitor.ts';

const V3 = '/api/v3.1';
const WHO = 'GITHUB_GET_THE_AUTHENTICATED_USER';
const PERSONAL = {
  name: 'mine',
  harness: 'command',
  command: ['sh'],
  tools: { composio: { toolkits: ['github'], accounts: 'personal' } },
};

const connectOwn = (person, token, more) =>
  person.post(`${ACCOUNTS}/github/connect`, { token, personal: true, verify: true, ...more });
const errorOf = async (api, ...request) => (await api.call(...request)).body.error;
const loginOf = async (api, body = {}) => (await api.post(`${V3}/tools/execute/${WHO}`, body)).data.login;

test("a personal account serves its person alone, and a member gets nothing of the workspace's", async () => {
  const { tollgate, github, connect, actsAs } = await startWithPeople();
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob', 'admin')];
  const shared = await connect('token-hubot');
  const own = await connectOwn(ada, 'token-mona');
  const spare = await connectOwn(ada, 'token-zoe', { alias: 'spare' });
  const id = own.account_id;
  expect(own).toMatchObject({ personal: true, person_id: ada.id, person_email: ada.email, is_default: true });
  expect(shared).toMatchObject({ personal: false, person_id: null });

  const listed = async (api, query = '') =>
    (await api.get(ACCOUNTS + query)).data.map((each) => each.user_name);
  expect(await listed(ada, '?everyone=true')).toEqual(['zoe', 'mona']);
  expect(await listed(bob)).toEqual(['hubot']);
  expect(await listed(bob, '?everyone=true')).toEqual(['zoe', 'mona', 'hubot']);
  expect((await bob.get(`${V3}/connected_accounts`)).items.map((each) => each.id)).toEqual([
    shared.account_id,
  ]);
  expect([await loginOf(ada), await actsAs(), await actsAs(id)]).toEqual([
    'mona',
    'hubot',
    'no_connected_account',
  ]);
  await ada.post(`${ACCOUNTS}/${spare.account_id}/default`);
  expect([await loginOf(ada), await loginOf(ada, { connected_account_id: id })]).toEqual(['zoe', 'mona']);

  const keyed = ['POST', `${V3}/tools/execute/${WHO}`, {}, { 'idempotency-key': '1' }];
  expect((await ada.call(...keyed)).body.data.login).toBe('zoe');
  expect((await errorOf(tollgate, ...keyed)).message).toContain('No GitHub account');
  await tollgate.patch(`/v1/people/${ada.id}`, { role: 'admin' });
  const barred = await tollgate.post('/v1/api_keys', { name: 'a', kind: 'admin', person_id: ada.id });
  expect((await errorOf(tollgate.as(barred.key), ...keyed))?.message).toContain('another call');
  await tollgate.patch(`/v1/people/${ada.id}`, { role: 'member' });

  const { id: environment_id } = await tollgate.post('/v1/environments', PERSONAL);
  const session = await ada.post('/v1/sessions', { environment_id });
  const toolSession = `${SESSIONS}/${session.tool_session_id}`;
  const auth_config_id = (await ada.get(`${V3}/connected_accounts/${id}`)).auth_config.id;
  const user_id = ada.id;
  const trigger = `${V3}/trigger_instances/GITHUB_ISSUE_ADDED_EVENT/upsert`;
  const trigger_config = { owner: 'mona', repo: 'shop' };
  const state = { authScheme: 'BEARER_TOKEN', val: { token: 'token-hubot' } };
  const sent = github.requests.length;
  for (const request of [
    ['POST', `${V3}/tools/execute/${WHO}`, { user_id }],
    ['POST', `${V3}/tools/execute/${WHO}`, { connected_account_id: id }],
    ['POST', `${V3}/tools/execute/proxy`, { connected_account_id: id, endpoint: '/user', method: 'GET' }],
    ['GET', `${V3}/tools?user_id=${user_id}`],
    ['POST', SESSIONS, { user_id }],
    ['GET', toolSession],
    ['POST', `${toolSession}/attach`, {}],
    ['POST', `${toolSession}/keys`],
    ['POST', `${toolSession}/execute`, { tool_slug: WHO }],
    ['POST', `${toolSession}/link`, { toolkit: 'github' }],
    ['GET', `${toolSession}/mounts/files/items`],
    ['POST', `/tool_router/${session.tool_session_id}/mcp`, {}],
    ['POST', `${V3}/connected_accounts/link`, { user_id, auth_config_id }],
    [
      'POST',
      `${V3}/connected_accounts`,
      { auth_config: { id: auth_config_id }, connection: { user_id, state } },
    ],
    ['GET', `${V3}/connected_accounts/${id}`],
    ['PATCH', `${V3}/connected_accounts/${id}`, { is_default: true }],
    ['PATCH', `${V3}/connected_accounts/${id}/status`, { enabled: false }],
    ['POST', `${V3}/connected_accounts/${id}/refresh`, {}],
    ['POST', `${ACCOUNTS}/${id}/default`],
    ['POST', trigger, { user_id, trigger_config }],
    ['POST', trigger, { connected_account_id: id, trigger_config }],
    ['POST', '/v1/inbound_webhooks', { account_id: id }],
  ]) {
    for (const admin of [tollgate, bob]) {
      const { message } = await errorOf(admin, ...request);
      expect(message, request[1]).toContain(`personal accounts of ${ada.email}`);
    }
  }

  const { workspace } = await ada.get('/v1/me');
  for (const [status, ...request] of [
    [403, 'POST', `${ACCOUNTS}/github/connect`, { token: 'token-mona' }],
    [403, 'POST', `${V3}/tools/execute/${WHO}`, { user_id: workspace.id }],
    [403, 'POST', `${V3}/tools/execute/COMPOSIO_SEARCH_WEB`, {}],
    [404, 'POST', `${V3}/tools/execute/${WHO}`, { connected_account_id: shared.account_id }],
    [404, 'POST', `${V3}/connected_accounts/${shared.account_id}/refresh`, {}],
    [404, 'POST', `${ACCOUNTS}/${shared.account_id}/default`],
    [404, 'GET', `${ACCOUNTS}/${shared.account_id}/dependents`],
    [404, 'DELETE', `${ACCOUNTS}/${shared.account_id}`],
  ])
    expect((await ada.call(...request)).status, request[1]).toBe(status);
  const check = await errorOf(ada, 'POST', '/v1/toolkits/github/check', { account_id: shared.account_id });
  expect(check.message).toContain('Choose from');
  expect(github.requests).toHaveLength(sent);

  for (const request of [
    [`${ACCOUNTS}/github/connect`, { personal: true }],
    ['/v1/sessions', { environment_id }],
  ])
    expect((await errorOf(tollgate, 'POST', ...request)).message).toContain('this key belongs to nobody');
  const schedule = { environment_id, cron: '0 9 * * *', prompt: 'true' };
  expect((await errorOf(bob, 'POST', '/v1/triggers', schedule)).message).toContain('no person there');

  // An application's user whose id only looks like a person's.
  const connection = { user_id: 'per_42', state };
  await tollgate.post(`${V3}/connected_accounts`, { auth_config: { id: auth_config_id }, connection });
  expect(await loginOf(tollgate, { user_id: 'per_42' })).toBe('hubot');

  const dependents = async ({ account_id }) =>
    (await bob.get(`${ACCOUNTS}/${account_id}/dependents`)).dependents;
  expect([await dependents(shared), await dependents(spare)]).toMatchObject([[], [{ id: session.id }]]);
  await bob.delete(`${ACCOUNTS}/${spare.account_id}`);
  await bob.delete(`${V3}/connected_accounts/${(await connectOwn(ada, 'token-zoe')).account_id}`);
  await ada.delete(`${ACCOUNTS}/${id}`);
  const { execute } = await connectEnvironment(ada, 'mine');
  expect((await execute([{ tool_slug: WHO }])).data.results[0].error).toContain('connect github --personal');
});

test('a key that someone else made is barred once the person connects with another', async () => {
  const { tollgate } = await startWithPeople();
  const ada = await addPerson(tollgate, 'ada', 'admin');
  const keyFor = async (maker, person_id = ada.id) =>
    tollgate.as((await maker.post('/v1/api_keys', { name: 'key', kind: 'admin', person_id })).key);
  const bob = await keyFor(
    ada,
    (await tollgate.post('/v1/people', { email: 'bob@example.com', role: 'admin' })).id,
  );
  const [earlier, byBob, laptop, desktop] = [
    await keyFor(tollgate),
    await keyFor(bob),
    await keyFor(ada),
    await keyFor(ada),
  ];
  const { session_id } = await earlier.post(SESSIONS, { user_id: ada.id });
  const ofToolSession = tollgate.as((await earlier.post(`${SESSIONS}/${session_id}/keys`)).key);
  const openMcp = async () => (await ofToolSession.call('GET', `/tool_router/${session_id}/mcp`)).status;
  expect(await openMcp()).toBe(405);

  await connectOwn(laptop, 'token-mona');
  const body = { user_id: ada.id };
  for (const key of [ada, laptop, desktop, await keyFor(laptop)])
    expect(await loginOf(key, body)).toBe('mona');
  for (const key of [earlier, byBob, await keyFor(tollgate), await keyFor(earlier)]) {
    for (const request of [
      [`${V3}/tools/execute/${WHO}`, body],
      [`${ACCOUNTS}/github/connect`, { personal: true }],
    ])
      expect((await errorOf(key, 'POST', ...request)).message).toContain('Someone else made this key');
  }
  expect(await openMcp()).toBe(403);
});

test('a key that someone else made cannot work in a session that the person began, even before it is barred', async () => {
  const { tollgate } = await startWithPeople();
  const { id: environment_id } = await tollgate.post('/v1/environments', PERSONAL);
  const { id, invitation } = await tollgate.post('/v1/people', { email: 'ada@example.com', role: 'member' });
  const browser = newVisitor();
  await browser.post(await browser.open(invitation.url), {});
  const headers = { 'x-tollgate-dashboard': '1', 'content-type': 'application/json' };
  const init = { method: 'POST', headers, body: JSON.stringify({ environment_id }) };
  const session = JSON.parse((await browser.request(`${tollgate.url}/v1/sessions`, init)).text);
  const given = tollgate.as(
    (await tollgate.post('/v1/api_keys', { name: 'a', kind: 'member', person_id: id })).key,
  );
  const path = `/v1/sessions/${session.id}`;
  const refusal = async () => (await errorOf(given, 'POST', `${path}/exec`, { command: ['true'] }))?.message;
  expect(await refusal()).toContain('someone else made this key');
  // What it left in the session would go on to use the accounts that the person connects later.
  await connectOwn(given, 'token-hubot');
  expect(await refusal()).toContain('someone else made this key');
  expect((await given.get(path)).rights).not.toContain('work');
});

test("an agent's Connect Link opens for its person alone, up to the OAuth callback", async () => {
  const { tollgate } = await startWithScriptedProvider();
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob', 'admin')];
  await tollgate.post('/v1/environments', { ...PERSONAL, tools: { composio: { accounts: 'personal' } } });
  const { call } = await connectEnvironment(ada, 'mine');
  const link = (await call('MANAGE_CONNECTIONS', { toolkits: ['gmail'] })).data.results.gmail.redirect_url;
  expect(await newVisitor().open(link)).toMatchObject({
    status: 401,
    text: expect.stringContaining('Sign in'),
  });
  const notBobs = { status: 403, text: expect.stringContaining('This link is not for bob@example.com') };

  const browser = await browserOf(ada);
  const form = await browser.open(link);
  expect(form.text).toContain('your personal account');
  const { location } = await browser.follow(await browser.post(form, {}), (url) => url.includes('/callback'));
  await browserOf(bob, browser);
  for (const page of [await browser.open(link), await browser.post(form, {}), await browser.open(location)])
    expect(page).toMatchObject(notBobs);
  expect((await ada.get(ACCOUNTS)).data).toMatchObject([{ status: 'INITIATED' }]);

  await browserOf(ada, browser);
  expect((await browser.open(location)).text).toContain('Gmail is connected');
  expect((await ada.get(ACCOUNTS)).data).toMatchObject([{ status: 'ACTIVE', personal: true }]);
});

test("a member's link does not lend them the workspace's client credentials", async () => {
  const { tollgate } = await startWithPeople();
  const credentials = { client_id: 'machine', client_secret: 'the-secret-of-the-workspace' };
  const auth_config = { type: 'use_custom_auth', authScheme: 'S2S_OAUTH2', credentials };
  const made = await tollgate.post(`${V3}/auth_configs`, { toolkit: { slug: 'shopify' }, auth_config });
  const ada = await addPerson(tollgate, 'ada');
  const { account_id, redirect_url } = await ada.post(`${ACCOUNTS}/shopify/connect`, { personal: true });
  expect((await ada.get(`${V3}/connected_accounts/${account_id}`)).auth_config.id).not.toBe(
    made.auth_config.id,
  );
  expect((await (await browserOf(ada)).open(redirect_url)).text).toContain('field.client_secret');
});
