import { createEmulator } from 'emulate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../bench/support/server.ts';
import { HOUR } from '../../src/base/clock.ts';
import { storedBytes } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import {
  CLIENT_SECRET,
  connectByOAuth,
  GET_PROFILE,
  startWithScriptedProvider,
  startWithStrictProvider,
} from '../support/oauth.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const statusOf = async (tollgate, { account_id }) =>
  (await tollgate.get(`/api/v3/connected_accounts/${account_id}`)).status;
const outcomeOf = async ({ execute }) => (await execute([GET_PROFILE])).data.results[0];

describe('against a strict provider', () => {
  test('an account gets only the scopes that were asked for, keeps them when it reconnects, and is revoked on disconnect', async () => {
    const { tollgate, api, isLive } = await startWithStrictProvider();
    const account = await connectByOAuth(tollgate, 'gmail', {
      scopes: ['openid', 'offline_access', 'mail.read'],
    });
    expect(account).toMatchObject({ status: 'ACTIVE', user_name: 'ada@example.com' });
    const { path } = await connectMcp(tollgate);
    const run = () => tollgate.post(`${path}/execute`, GET_PROFILE);
    expect((await run()).data.scope).toBe('openid offline_access mail.read');

    const visitor = newVisitor();
    const page = await visitor.open(
      (await tollgate.post(`/api/v3/connected_accounts/${account.account_id}/refresh`)).redirect_url,
    );
    expect(page.text).not.toContain('BEARER_TOKEN');
    await visitor.submit(page, {});
    expect((await run()).data.scope).toBe('openid offline_access mail.read');

    const token = api.requests.at(-1).headers.authorization.slice(7);
    const visible =
      JSON.stringify([tollgate.logs, await tollgate.get('/api/v3/connected_accounts')]) +
      storedBytes(tollgate.dataDir);
    for (const secret of [token, CLIENT_SECRET]) expect(visible).not.toContain(secret);
    expect(await isLive(api.requests.at(-1))).toBe(true);
    expect(await tollgate.delete(`/v1/integrations/composio/${account.account_id}`)).toMatchObject({
      revoked: true,
    });
    expect(await isLive(api.requests.at(-1))).toBe(false);
    expect((await run()).error).toContain('No Gmail account is connected');
  });

  test('client credentials get a token, and another when it expires', async () => {
    const clock = manualClock();
    const { tollgate, grants } = await startWithStrictProvider({ clock });
    const connect = (client_secret) =>
      tollgate.call('POST', '/v1/integrations/composio/shopify/connect', {
        auth_scheme: 'S2S_OAUTH2',
        credentials: { subdomain: 'acme', client_id: 'machine', client_secret },
      });
    expect((await connect('mistyped')).body.error).toMatchObject({
      code: 'token_rejected',
      message: expect.stringContaining('invalid_client'),
    });
    expect((await connect(CLIENT_SECRET)).body.status).toBe('ACTIVE');
    const { execute } = await connectMcp(tollgate);
    clock.advance(HOUR);
    expect(
      (await execute([{ tool_slug: 'SHOPIFY_GET_SHOP_DETAILS' }])).data.results[0].response.data,
    ).toEqual({ shop: { name: 'Acme' } });
    expect(grants).toEqual(['client_credentials', 'client_credentials']);
  });
});

test.each([
  [
    'github',
    'github',
    '',
    '/login/oauth/authorize',
    '/login/oauth/access_token',
    'GITHUB_GET_THE_AUTHENTICATED_USER',
  ],
  ['gmail', 'google', '', '/o/oauth2/v2/auth', '/oauth2/token', 'GMAIL_LIST_LABELS'],
  ['slack', 'slack', '/api', '/oauth/v2/authorize', '/api/oauth.v2.access', 'SLACK_LIST_ALL_CHANNELS'],
  ['linear', 'linear', '', '/oauth/authorize', '/oauth/token', 'LINEAR_GET_CURRENT_USER'],
])(
  "%s connects through emulate's consent page",
  async (toolkit, service, apiPath, authorizePath, tokenPath, tool_slug) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const settings = {
      base_url: url + apiPath,
      authorize_url: url + authorizePath,
      token_url: url + tokenPath,
      client_id: 'app',
      client_secret_env: 'S',
    };
    const tollgate = await startTollgate({
      config: { toolkits: { [toolkit]: settings } },
      variables: { S: 'secret' },
    });
    // Linear's alone insists on a registered app.
    const app = {
      client_id: 'app',
      client_secret: 'secret',
      name: 'App',
      redirect_uris: [`${tollgate.url}/connect/linear/callback`],
    };
    const emulator = await createEmulator({ service, port, seed: { linear: { oauth_apps: [app] } } });
    onTestFinished(() => emulator.close());
    const { redirect_url } = await tollgate.post(`/v1/integrations/composio/${toolkit}/connect`, {});
    const visitor = newVisitor();
    const consent = await visitor.submit(await visitor.open(redirect_url), {});
    expect((await visitor.submit(consent, {})).text).toContain('is connected');
    expect((await tollgate.get('/v1/integrations/composio')).data).toMatchObject([{ status: 'ACTIVE' }]);
    expect((await (await connectMcp(tollgate)).execute([{ tool_slug }])).error).toBeNull();
  },
);

test('narrowed scopes hold for every later link: after a pasted token, and for an account that was wider', async () => {
  const { tollgate } = await startWithScriptedProvider();
  const { account_id } = await connectByOAuth(tollgate);
  const { auth_config } = await tollgate.get(`/api/v3/connected_accounts/${account_id}`);
  await tollgate.patch(`/api/v3/auth_configs/${auth_config.id}`, { scopes: 'only.read' });
  await tollgate.post('/v1/integrations/composio/gmail/connect', { token: 'pasted' });
  expect((await tollgate.get('/api/v3/auth_configs')).items[0].id).toBe(auth_config.id);
  for (const path of [
    '/v1/integrations/composio/gmail/connect',
    `/api/v3/connected_accounts/${account_id}/refresh`,
  ]) {
    const { text } = await newVisitor().open((await tollgate.post(path, {})).redirect_url);
    expect(text.match(/(?<=<code>)[^<]+/g)).toEqual(['only.read']);
  }
  for (const change of [
    { restrict_to_following_tools: ['GMAIL_GET_PROFILE'] },
    { credentials: { oauth_redirect_uri: 'https://app.example/' } },
  ]) {
    expect((await tollgate.call('PATCH', `/api/v3/auth_configs/${auth_config.id}`, change)).status).toBe(400);
  }
});

describe('token replies', () => {
  test.each([
    [{ ok: false, error: 'invalid_code' }, 'invalid_code'],
    [{ error: 'bad_verification_code', access_token: 'a-token' }, 'bad_verification_code'],
    [{ access_token: '' }, 'no token'],
    [{ access_token: 'line\nbreak' }, 'no token'],
  ])('a 200 with %j connects nothing', async (reply, reason) => {
    const { tollgate, script } = await startWithScriptedProvider();
    script.token = () => [200, reply];
    expect(await connectByOAuth(tollgate)).toMatchObject({
      status: 'FAILED',
      status_reason: expect.stringContaining(reason),
    });
    expect(await outcomeOf(await connectMcp(tollgate))).toMatchObject({ error_code: 'no_connected_account' });
  });

  test('a token is taken from where its provider nests it', async () => {
    const { tollgate, script, api } = await startWithScriptedProvider({ toolkit: 'slack' });
    script.token = () => [
      200,
      { ok: true, access_token: 'xoxb-bot', authed_user: { access_token: 'xoxp-user' } },
    ];
    await connectByOAuth(tollgate, 'slack');
    expect(api.requests[0].headers.authorization).toBe('Bearer xoxp-user');
  });

  test.each([[undefined], [0], ['0'], ['soon'], ['3600']])(
    'a lifetime of %j causes no loop, and a 401 one refresh and one retry',
    async (expires_in) => {
      const { tollgate, script, api, refreshes } = await startWithScriptedProvider();
      script.token = ({ code }) => [
        200,
        { access_token: code ? 'first-token' : 'second-token', refresh_token: 'refresh-1', expires_in },
      ];
      await connectByOAuth(tollgate);
      const session = await connectMcp(tollgate);
      expect([(await outcomeOf(session)).error, refreshes()]).toEqual([undefined, []]);
      script.accepts = (token) => token === 'second-token';
      expect([(await outcomeOf(session)).error, refreshes()]).toEqual([undefined, ['refresh-1']]);
      script.accepts = () => false;
      const sent = api.requests.length;
      expect((await outcomeOf(session)).error).toContain('answered 401');
      expect([api.requests.length - sent, refreshes().length]).toEqual([2, 2]);
    },
  );
});

describe('refresh', () => {
  async function startExpired() {
    const clock = manualClock();
    const world = await startWithScriptedProvider({ clock });
    world.script.token = () => [
      200,
      { access_token: 'first-token', refresh_token: 'refresh-1', expires_in: 3600 },
    ];
    const account = await connectByOAuth(world.tollgate, 'gmail', { alias: 'work' });
    clock.advance(HOUR);
    return { ...world, clock, account, session: await connectMcp(world.tollgate) };
  }

  test('keeps a refresh token that is sent only once', async () => {
    const { script, clock, session, refreshes } = await startExpired();
    script.token = () => [200, { access_token: 'next-token', expires_in: 3600 }];
    for (const _expiry of [1, 2, 3]) {
      expect((await outcomeOf(session)).error).toBeUndefined();
      clock.advance(HOUR);
    }
    expect(refreshes()).toEqual(Array(3).fill('refresh-1'));
  });

  test('an outage keeps the account; a rejection stops the retries and gets the same account a new link', async () => {
    const { tollgate, script, session, account, refreshes } = await startExpired();
    const outages = [
      () => [503, { error: 'invalid_grant' }],
      () => [429, {}],
      () => [401, { error: 'invalid_client' }],
      (_form, response) => response.destroy() && [200, {}],
    ];
    for (const outage of outages) {
      script.token = outage;
      expect((await outcomeOf(session)).response.successful).toBe(false);
      expect(await statusOf(tollgate, account)).toBe('ACTIVE');
    }

    script.token = () => [400, { error: 'invalid_grant' }];
    for (const _call of [1, 2])
      expect((await outcomeOf(session)).error).toMatch(/work is EXPIRED.*Connect Link/);
    expect(refreshes()).toHaveLength(outages.length + 1);
    expect(
      (await session.call('MANAGE_CONNECTIONS', { toolkits: ['gmail'] })).data.results.gmail,
    ).toMatchObject({
      status: 'initiated',
      connected_account_id: account.account_id,
      was_reinitiated: true,
    });
  });

  test('a token with time left rides out an outage, and a bare 400 ends the grant', async () => {
    const { tollgate, script, clock, session, account } = await startExpired();
    clock.jump(-30_000);
    script.token = () => [503, {}];
    expect((await outcomeOf(session)).error).toBeUndefined();
    script.token = () => [400, { status: 'BAD_REFRESH_TOKEN' }];
    await outcomeOf(session);
    expect(await statusOf(tollgate, account)).toBe('EXPIRED');
  });

  /** Starts a call, and holds the provider's reply to its refresh. */
  async function holdRefresh({ script, session, refreshes }) {
    const held = Promise.withResolvers();
    script.token = ({ code }) => (code ? [200, { access_token: 'reconnected-token' }] : held.promise);
    const outcome = outcomeOf(session);
    await expect.poll(refreshes).toHaveLength(1);
    return (reply) => held.resolve(reply) ?? outcome;
  }

  test('a late success does not revive a disconnected account, and its tokens are revoked', async () => {
    const world = await startExpired();
    const release = await holdRefresh(world);
    await world.tollgate.delete(`/v1/integrations/composio/${world.account.account_id}`);
    expect(await release([200, { access_token: 'late-token', refresh_token: 'refresh-2' }])).toMatchObject({
      error_code: 'no_connected_account',
    });
    expect((await world.tollgate.get('/v1/integrations/composio')).data).toEqual([]);
    expect(world.revoked()).toEqual(['refresh-1', 'refresh-2']);
  });

  test('a late failure leaves newer tokens alone', async () => {
    const world = await startExpired();
    const release = await holdRefresh(world);
    const { redirect_url } = await world.tollgate.post(
      `/api/v3/connected_accounts/${world.account.account_id}/refresh`,
    );
    const visitor = newVisitor();
    await visitor.submit(await visitor.open(redirect_url), {});
    expect((await release([400, { error: 'invalid_grant' }])).error).toBeUndefined();
    expect(world.api.requests.at(-1).headers.authorization).toBe('Bearer reconnected-token');
    expect(await statusOf(world.tollgate, world.account)).toBe('ACTIVE');
  });
});

test("a token from the operator's own server is never sent to the public one to be revoked", async () => {
  const { tollgate: first, provider, api } = await startWithScriptedProvider();
  await first.close();
  const gmail = {
    base_url: `http://${api.address}`,
    authorize_url: `http://${provider.address}/auth`,
    token_url: `http://${provider.address}/token`,
    client_id: 'app',
  };
  const publicOne = { connectTo: { 'oauth2.googleapis.com:443': provider.address } };
  const tollgate = await startTollgate({ config: { toolkits: { gmail } }, hosts: [publicOne] });
  const { account_id } = await connectByOAuth(tollgate);
  expect(await tollgate.delete(`/v1/integrations/composio/${account_id}`)).toMatchObject({
    revoked: false,
    message: expect.stringContaining('no way to revoke'),
  });
});

test.each([
  [{ gmail: { client_id: 'a', client_secret_env: 'UNSET' } }, 'names UNSET, which is not set'],
  [{ gmail: { client_secret_env: 'UNSET' } }, 'client_id is missing'],
  [{ hackernews: { client_id: 'a' } }, 'does not connect by OAuth'],
  [{ gmail: { client_secret_env: 'GOCSPX-a-pasted-secret' } }, 'the name of a variable'],
])('the settings %j stop the start', async (toolkits, message) => {
  await expect(startTollgate({ config: { toolkits } })).rejects.toThrow(message);
});
