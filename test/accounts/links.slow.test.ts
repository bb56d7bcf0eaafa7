import { describe, expect, test } from 'vitest';
import { DAY, MINUTE } from '../../src/base/clock.ts';
import { readTable } from '../support/database.ts';
import { GITHUB_TOKEN } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { startWithScriptedProvider } from '../support/oauth.ts';
import { manualClock, startTollgate, startWithGitHub } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const TOKEN = { scheme: 'BEARER_TOKEN', 'field.token': `${GITHUB_TOKEN}\n` };
const connect = (tollgate, toolkit, request = {}) =>
  tollgate.post(`/v1/integrations/composio/${toolkit}/connect`, request);
const statuses = async (tollgate) =>
  (await tollgate.get('/api/v3/connected_accounts')).items.map(({ status }) => status);
const linkOf = async ({ call }, request = 'github') =>
  Object.values((await call('MANAGE_CONNECTIONS', { toolkits: [request] })).data.results)[0];

describe('a link with a pasted token', () => {
  test('gives directions, keeps going after a typo, returns to callback_url, and works once', async () => {
    const { tollgate } = await startWithGitHub({
      beforeRelay: ({ headers }, response) =>
        headers.authorization === 'Bearer typo' && response.writeHead(401).end('{}'),
    });
    const { account_id, redirect_url } = await connect(tollgate, 'github', {
      callback_url: 'https://app.example/done?from=us',
    });
    const visitor = newVisitor();
    const page = await visitor.open(redirect_url);
    expect(page.text).toContain('<a href="https://github.com/settings/');
    expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");

    const again = await visitor.post(page, { ...TOKEN, 'field.token': 'typo' });
    expect([again.status, again.text]).toEqual([400, expect.stringContaining('GitHub rejected it')]);
    expect((await visitor.post(again, TOKEN)).location).toBe(
      `https://app.example/done?from=us&status=success&connected_account_id=${account_id}`,
    );
    expect((await tollgate.get('/v1/integrations/composio')).data[0]).toMatchObject({
      account_id,
      status: 'ACTIVE',
      user_name: 'mona',
    });
    expect((await visitor.post(page, { ...TOKEN, 'field.token': 'another' })).status).toBe(404);
    expect((await newVisitor().open(redirect_url)).status).toBe(404);
  });

  test('answers both taps of a double tap alike, and connects once', async () => {
    const { tollgate } = await startWithGitHub();
    const { account_id, redirect_url } = await connect(tollgate, 'github');
    const visitor = newVisitor();
    const page = await visitor.open(redirect_url);
    const together = await Promise.all([visitor.post(page, TOKEN), visitor.post(page, TOKEN)]);
    for (const { text } of [...together, await visitor.post(page, TOKEN)])
      expect(text).toContain('is connected');
    const stored = (await readTable(tollgate, 'accounts')).find(({ id }) => id === account_id);
    expect(stored.credential_version).toBe(2);
  });

  test('takes a form only from its own page', async () => {
    const { tollgate } = await startWithGitHub();
    const visitor = newVisitor();
    const page = await visitor.open((await connect(tollgate, 'github')).redirect_url);
    expect((await visitor.post(page, { ...TOKEN, csrf: '' })).status).toBe(403);
    expect((await newVisitor().post(page, TOKEN)).status).toBe(403);
    expect((await visitor.post(page, TOKEN, { 'sec-fetch-site': 'same-site' })).status).toBe(403);
    expect(await statuses(tollgate)).toEqual(['INITIATED', 'ACTIVE']);
  });

  test('names who is asking, as text', async () => {
    const tollgate = await startTollgate();
    const { path } = await connectMcp(tollgate, { user_id: '<script>alert(1)</script>' });
    const { text } = await newVisitor().open(
      (await tollgate.post(`${path}/link`, { toolkit: 'github' })).redirect_url,
    );
    expect(text).toContain('&lt;script&gt;alert(1)');
    expect(text).not.toContain('<script>');
    expect(
      (
        await tollgate.call('POST', `${path}/link`, {
          toolkit: 'github',
          callback_url: 'javascript:alert(1)',
        })
      ).status,
    ).toBe(400);
  });

  test("keeps an account's host within the app's domain", async () => {
    const tollgate = await startTollgate();
    const visitor = newVisitor();
    const page = await visitor.open((await connect(tollgate, 'shopify')).redirect_url);
    const { text } = await visitor.post(page, {
      scheme: 'API_KEY',
      'field.subdomain': 'other.example/',
      'field.api_key': 'shpat_1',
    });
    expect(text).toContain('subdomain must be one part of a host name');
  });

  test('expires after ten minutes, frees its alias, and is forgotten a day later', async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock });
    await connect(tollgate, 'github', { alias: 'work' });
    const { redirect_url } = await connect(tollgate, 'github', { alias: 'work' });
    clock.advance(10 * MINUTE);
    expect((await newVisitor().open(redirect_url)).status).toBe(404);
    await expect.poll(() => statuses(tollgate)).toEqual(['EXPIRED']);
    clock.advance(DAY);
    await expect.poll(() => statuses(tollgate)).toEqual([]);
  });

  test('cannot honour narrowed scopes, and says what can', async () => {
    const { body } = await (await startTollgate()).call('POST', '/v1/integrations/composio/gmail/connect', {
      scopes: ['read'],
    });
    expect(body.error).toMatchObject({
      code: 'oauth_app_missing',
      message: expect.stringContaining('[toolkits.gmail]'),
    });
  });
});

describe('the state of an OAuth flow', () => {
  async function startFlow(options) {
    const world = await startWithScriptedProvider(options);
    const visitor = newVisitor();
    const page = await visitor.open((await connect(world.tollgate, 'gmail')).redirect_url);
    expect(world.provider.requests).toEqual([]);
    const { location } = await visitor.follow(await visitor.post(page, {}), (url) =>
      url.includes('/callback?'),
    );
    return { ...world, visitor, callback: location };
  }

  test('is tied to one browser and one provider, and works once', async () => {
    const { tollgate, visitor, callback, provider } = await startFlow();
    expect((await newVisitor().open(callback)).status).toBe(403);
    expect((await visitor.open(callback.replace('/gmail/', '/github/'))).status).toBe(404);
    expect((await visitor.open(callback.replace('state=', 'state=x'))).status).toBe(404);
    const replies = await Promise.all([visitor.open(callback), visitor.open(callback)]);
    for (const { text } of [...replies, await visitor.open(callback)]) expect(text).toContain('is connected');
    expect((await newVisitor().open(callback)).status).toBe(403);
    expect(provider.requests.filter(({ url }) => url === '/token')).toHaveLength(1);
    expect(await statuses(tollgate)).toEqual(['ACTIVE']);
  });

  test('is shared by both taps of a double tap', async () => {
    const { tollgate } = await startWithScriptedProvider();
    const visitor = newVisitor();
    const page = await visitor.open((await connect(tollgate, 'gmail')).redirect_url);
    const [first, second] = await Promise.all([visitor.post(page, {}), visitor.post(page, {})]);
    expect(first.location).toBe(second.location);
    expect((await visitor.follow(second)).text).toContain('is connected');
    expect((await visitor.post(page, {})).text).toContain('is connected');
  });

  test('expires with its link', async () => {
    const clock = manualClock();
    const { visitor, callback } = await startFlow({ clock });
    clock.advance(10 * MINUTE);
    expect((await visitor.open(callback)).status).toBe(404);
  });

  test('fails the account when the person says no', async () => {
    const { tollgate, visitor, callback } = await startFlow();
    expect((await visitor.open(callback.replace('code=the-code', 'error=access_denied'))).text).toContain(
      'access_denied',
    );
    expect(await statuses(tollgate)).toEqual(['FAILED']);
  });
});

describe("an agent's link to a workspace account", () => {
  test('opens only for an admin of that workspace, who may sign in on the way', async () => {
    const { tollgate } = await startWithGitHub();
    const session = await connectMcp(tollgate, { manage_connections: { enable_wait_for_connections: true } });
    const { redirect_url, connected_account_id } = await linkOf(session, {
      name: 'github',
      action: 'add',
      alias: 'second',
    });
    const waiting = session.call('WAIT_FOR_CONNECTIONS', { toolkits: ['github'] });
    const strangers = [
      (await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key,
      (await tollgate.post('/v1/api_keys', { name: 'm', kind: 'member' })).key,
      'mistyped',
    ];
    for (const key of strangers) {
      const visitor = newVisitor();
      const page = await visitor.submit(await visitor.open(redirect_url), { key });
      expect([
        page.status,
        (await visitor.post({ text: page.text.replace(/ action="[^"]*"/, ''), url: redirect_url }, TOKEN))
          .status,
      ]).toEqual([401, 401]);
    }

    const admin = newVisitor();
    const page = await admin.submit(await admin.open(redirect_url), { key: ` ${tollgate.key}\n` });
    expect((await admin.submit(page, TOKEN)).text).toContain('GitHub is connected');
    expect((await waiting).data.results.github).toMatchObject({ status: 'ACTIVE', connected_account_id });
    expect((await tollgate.get('/v1/integrations/composio')).data[0]).toMatchObject({
      alias: 'second',
      status: 'ACTIVE',
    });
  });

  test('is handed out again while it lasts, and never in great numbers', async () => {
    const session = await connectMcp(await startTollgate());
    expect((await linkOf(session)).redirect_url).toBe((await linkOf(session)).redirect_url);
    const links = [];
    for (let at = 0; at < 10; at++)
      links.push(await linkOf(session, { name: 'github', action: 'add', alias: `a${at}` }));
    expect(links.map(({ status }) => status)).toEqual([...Array(9).fill('initiated'), 'failed']);
  });

  test("gives the agent no right to rename or remove accounts, which an SDK user's agent has", async () => {
    const { tollgate, account } = await startWithGitHub();
    const session = await connectMcp(tollgate);
    for (const action of ['rename', 'remove']) {
      expect(
        (await linkOf(session, { name: 'github', action, account_id: account.account_id })).error_message,
      ).toContain('may not');
    }
    const own = await connectMcp(tollgate, { user_id: 'ada' });
    const { redirect_url, connected_account_id: account_id } = await linkOf(own);
    const visitor = newVisitor();
    await visitor.submit(await visitor.open(redirect_url), TOKEN);
    expect(
      (await linkOf(own, { name: 'github', action: 'rename', account_id, alias: 'mine' })).accounts,
    ).toMatchObject([{ alias: 'mine', status: 'ACTIVE' }]);
    expect(
      (await linkOf(own, { name: 'github', action: 'remove', account_id: account.account_id })).status,
    ).toBe('failed');
    expect((await linkOf(own, { name: 'github', action: 'remove', account_id })).accounts).toEqual([]);
  });
});

describe('signing in', () => {
  test('by link takes a click, works once, and lasts until sign-out or until the key is revoked', async () => {
    const tollgate = await startTollgate();
    const { id, key } = await tollgate.post('/v1/api_keys', { name: 'a', kind: 'admin' });
    const isSignedIn = async (visitor) =>
      (await visitor.open(`${tollgate.url}/sign-in`)).text.includes('You are signed in');
    const [first, second] = [newVisitor(), newVisitor()];
    for (const visitor of [first, second]) {
      const page = await visitor.open((await tollgate.as(key).post('/v1/sign_in_links')).url);
      expect(await isSignedIn(visitor)).toBe(false);
      expect((await visitor.post(page, {})).headers.get('set-cookie')).toMatch(
        /^tollgate_sign_in=\w+;.*HttpOnly.*SameSite=Lax/,
      );
      expect([await isSignedIn(visitor), (await visitor.open(page.url)).status]).toEqual([true, 404]);
    }
    await first.submit(await first.open(`${tollgate.url}/sign-in`), {});
    expect([await isSignedIn(first), await isSignedIn(second)]).toEqual([false, true]);
    await tollgate.delete(`/v1/api_keys/${id}`);
    expect(await isSignedIn(second)).toBe(false);
  });

  test('never goes on to another site', async () => {
    const tollgate = await startTollgate();
    const visitor = newVisitor();
    const page = await visitor.open(`${tollgate.url}/sign-in`);
    for (const next of ['@other.example', '//other.example', '.other.example/']) {
      expect((await visitor.post(page, { key: tollgate.key, next })).location).toBe(`${tollgate.url}/`);
    }
  });
});
