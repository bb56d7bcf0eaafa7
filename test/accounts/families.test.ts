import { describe, expect, test } from 'vitest';
import { unreachable } from '../../src/base/outbound/outbound.ts';
import { identified } from '../../src/engine/accounts/identify.ts';
import { builtInToolkits } from '../../src/toolkits/index.ts';
import { ACCOUNTS, json } from '../support/accounts.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const SECRET = 'secret-of-the-one-app';

/** A token endpoint that knows one app, with one redirect URI. `other` answers the rest of its host. */
async function startProvider(host, other = () => ({})) {
  const provider = await startHost(host, (request, response) => {
    if (!/\/token$/.test(request.url)) return json(response, 200, other(request));
    const isJson = request.headers['content-type'].includes('json');
    const fields = isJson ? JSON.parse(request.body) : Object.fromEntries(new URLSearchParams(request.body));
    if (fields.client_secret !== SECRET || fields.redirect_uri !== provider.redirectUri)
      return json(response, 400, { error: 'invalid_client' });
    json(response, 200, { access_token: `access-${fields.code}`, refresh_token: `refresh-${fields.code}` });
  });
  return provider;
}

/** Goes through a Connect Link, playing the provider's consent page. */
async function follow(link, fields = {}, code = 'code') {
  const visitor = newVisitor();
  const page = await visitor.open(link);
  const sent = await visitor.post(page, fields);
  if (!sent.location) return { page, outcome: sent.text };
  const consent = new URL(sent.location);
  const asked = Object.fromEntries(consent.searchParams);
  const outcome = await visitor.open(`${asked.redirect_uri}?code=${code}&state=${asked.state}`);
  return { page, consent, asked, outcome: outcome.text.split('<main>')[1] };
}

async function signIn(tollgate, toolkit, fields = {}, code = toolkit) {
  const { account_id, redirect_url } = await tollgate.post(`${ACCOUNTS}/${toolkit}/connect`, {});
  return { account_id, ...(await follow(redirect_url, fields, code)) };
}

const saveApp = (tollgate, slug, credentials, settings) =>
  tollgate.post('/api/v3.1/auth_configs', {
    toolkit: { slug },
    auth_config: {
      type: 'use_custom_auth',
      authScheme: 'OAUTH2',
      credentials: { client_id: 'the-app', client_secret: SECRET, ...credentials },
      ...settings,
    },
  });

const managedConfig = async (tollgate, slug) =>
  (await tollgate.post('/api/v3.1/auth_configs', { toolkit: { slug } })).auth_config;

const operatorsApp = (client_id, more) => ({ client_id, client_secret_env: 'APP_SECRET', ...more });
const withTables = (toolkits) => ({ config: { toolkits }, variables: { APP_SECRET: SECRET } });
const servedBy = async (tollgate, slug) =>
  (await tollgate.get(`/v1/toolkits/${slug}/oauth_app`)).registered?.toolkit;

async function startWithGoogle(options) {
  const google = await startProvider('oauth2.googleapis.com');
  const profile = (request, response) => {
    const emailAddress = request.headers.authorization.endsWith('bo') ? 'bo@example.com' : 'ada@example.com';
    json(response, 200, { emailAddress, user: { emailAddress } });
  };
  const apis = await Promise.all(
    ['gmail', 'www', 'sheets', 'docs'].map((name) => startHost(`${name}.googleapis.com`, profile)),
  );
  return { google, tollgate: await startTollgate({ hosts: [google, ...apis], ...options }) };
}

describe("one OAuth app for a vendor's family", () => {
  test("a workspace's app for Gmail signs in to Sheets, with its one redirect URI and Sheets' scopes", async () => {
    const { tollgate, google } = await startWithGoogle();
    const guide = await tollgate.get('/v1/toolkits/google/oauth_app');
    expect(guide).toMatchObject({
      toolkit: 'gmail',
      registered: null,
      also_serves: expect.arrayContaining(['Google Sheets']),
    });
    google.redirectUri = guide.redirect_uri;
    const { auth_config } = await saveApp(tollgate, 'gmail', { scopes: ['only-for-mail'] });

    const [mail, sheets, other] = [
      await signIn(tollgate, 'gmail'),
      await signIn(tollgate, 'googlesheets'),
      await signIn(tollgate, 'gmail', {}, 'bo'),
    ];
    expect(mail.asked.scope).toBe('only-for-mail');
    expect(sheets.asked.scope).toContain('auth/spreadsheets');
    expect(sheets.outcome).toContain('Google Sheets is connected');
    const defaults = (await tollgate.get(ACCOUNTS)).data.filter(({ is_default }) => is_default);
    expect(defaults.map(({ toolkit }) => toolkit).sort()).toEqual(['gmail', 'googlesheets']);

    // Google ends all of one person's tokens together, and nobody else's.
    const { dependents } = await tollgate.get(`${ACCOUNTS}/${mail.account_id}/dependents`);
    expect(dependents).toEqual([{ object: 'account', id: sheets.account_id, name: 'googlesheets' }]);
    expect(other.outcome).toContain('Gmail is connected');

    await tollgate.delete(`${ACCOUNTS}/${mail.account_id}`);
    expect((await tollgate.get(ACCOUNTS)).data.map(({ toolkit, status }) => `${toolkit} ${status}`)).toEqual([
      'gmail ACTIVE',
      'googlesheets EXPIRED',
    ]);

    expect(await tollgate.delete(`/api/v3.1/auth_configs/${auth_config.id}`)).toMatchObject({
      accounts_deleted: 2,
    });
  });

  test.each(['google', 'gmail'])("the operator's app under [toolkits.%s] signs in to Docs", async (table) => {
    const { tollgate, google } = await startWithGoogle(withTables({ [table]: operatorsApp('the-app') }));
    google.redirectUri = `${tollgate.url}/connect/${table}/callback`;
    expect((await signIn(tollgate, 'googledocs')).outcome).toContain('Google Docs is connected');
    expect((await tollgate.get('/v1/toolkits/outlook/oauth_app')).registered).toBeNull();
  });

  test("a toolkit's own app comes before its family's, and a table that is added takes no toolkit over", async () => {
    const tables = { googlecalendar: operatorsApp('the-app'), gmail: operatorsApp('a-later-app') };
    const { tollgate, google } = await startWithGoogle(withTables(tables));
    expect(await servedBy(tollgate, 'googledocs')).toBe('googlecalendar');

    await saveApp(tollgate, 'gmail', { client_id: 'for-mail' });
    google.redirectUri = `${tollgate.url}/connect/googlecalendar/callback`;
    expect((await signIn(tollgate, 'googlecalendar')).asked.client_id).toBe('the-app');
    expect(await servedBy(tollgate, 'googledocs')).toBe('gmail');
  });

  test('an app that is kept from tool sessions is not used by them', async () => {
    const { tollgate } = await startWithGoogle();
    await saveApp(tollgate, 'gmail', {}, { is_enabled_for_tool_router: false });
    for (const toolkit of ['gmail', 'googlesheets'])
      expect((await signIn(tollgate, toolkit)).consent).toBeUndefined();
  });

  test("a provider that is moved for one toolkit gets no other's secrets, and lends its app to none", async () => {
    const moved = await startProvider('login.example.com');
    const google = await startProvider('oauth2.googleapis.com');
    const hosts = [moved, google, await startHost('www.googleapis.com', (_, reply) => json(reply, 200, {}))];
    const gmail = operatorsApp('moved-app', { token_url: 'https://login.example.com/token' });
    const tollgate = await startTollgate({ hosts, ...withTables({ gmail }) });
    await saveApp(tollgate, 'gmail');
    expect(await servedBy(tollgate, 'googledocs')).toBeUndefined();

    const { auth_config } = await saveApp(tollgate, 'googlecalendar');
    google.redirectUri = auth_config.credentials.oauth_redirect_uri;
    expect((await signIn(tollgate, 'googlecalendar')).outcome).toContain('Google Calendar is connected');
    expect(moved.requests).toEqual([]);
  });

  test("Composio's API signs in to a family's second toolkit, and a session can name the app for it", async () => {
    const { tollgate, google } = await startWithGoogle();
    const { auth_config: app } = await saveApp(tollgate, 'gmail');
    google.redirectUri = app.credentials.oauth_redirect_uri;

    // These are the requests of the SDK's `toolkits.authorize`.
    const { id } = await managedConfig(tollgate, 'googlesheets');
    const connection = { user_id: 'ada' };
    const link = await tollgate.post('/api/v3.1/connected_accounts', { auth_config: { id }, connection });
    expect((await follow(link.redirect_url)).outcome).toContain('Google Sheets is connected');
    expect((await tollgate.get(`/api/v3.1/connected_accounts/${link.id}`)).auth_config.id).toBe(app.id);

    const open = (auth_configs) =>
      tollgate.call('POST', '/api/v3.1/tool_router/session', { user_id: 'ada', auth_configs });
    expect((await open({ googlesheets: app.id })).body.config.auth_configs).toEqual({ googlesheets: app.id });
    expect((await open({ outlook: app.id })).status).toBe(400);
  });

  test('deleting an app names the accounts that the same client serves under another auth config', async () => {
    const { tollgate, google } = await startWithGoogle();
    const connect = async (toolkit) => {
      const { auth_config } = await saveApp(tollgate, toolkit);
      google.redirectUri = auth_config.credentials.oauth_redirect_uri;
      return { ...(await signIn(tollgate, toolkit)), app: auth_config.id };
    };
    const [mail, sheets] = [await connect('gmail'), await connect('googlesheets')];
    const tools = { composio: { toolkits: ['googlesheets'] } };
    await tollgate.post('/v1/environments', {
      name: 'reports',
      harness: 'command',
      command: ['true'],
      tools,
    });

    for (const path of [`/api/v3.1/auth_configs/${mail.app}`, `${ACCOUNTS}/${mail.account_id}`])
      expect((await tollgate.get(`${path}/dependents`)).dependents).toMatchObject([
        { object: 'account', id: sheets.account_id },
        { object: 'environment', name: 'reports' },
      ]);
  });

  test("Atlassian's tokens go to the chosen site, and a second sign-in keeps the first one's scopes", async () => {
    const auth = await startProvider('auth.atlassian.com');
    const api = await startHost('api.atlassian.com', ({ url }, response) => {
      const sites = [
        { id: 'site-1', url: 'https://other.atlassian.net' },
        { id: 'site-2', url: 'https://acme.atlassian.net' },
      ];
      if (url.endsWith('/accessible-resources')) return json(response, 200, sites);
      json(response, /^\/ex\/\w+\/site-2\//.test(url) ? 200 : 404, {
        displayName: 'Ada',
        emailAddress: 'ada@example.com',
      });
    });
    const tollgate = await startTollgate({ hosts: [auth, api] });
    auth.redirectUri = (await saveApp(tollgate, 'jira')).auth_config.credentials.oauth_redirect_uri;

    expect((await signIn(tollgate, 'jira', { 'field.subdomain': 'acne' })).outcome).toContain(
      'This sign-in is for other.atlassian.net, acme.atlassian.net, and not for acne.atlassian.net.',
    );
    const jira = await signIn(tollgate, 'jira', { 'field.subdomain': 'acme' });
    expect(api.requests.at(-1)).toMatchObject({
      url: '/ex/jira/site-2/rest/api/3/myself',
      headers: { authorization: 'Bearer access-jira' },
    });
    const confluence = await signIn(tollgate, 'confluence', { 'field.subdomain': 'acme' });
    expect(confluence.outcome).toContain('Confluence is connected');
    expect(confluence.asked.scope.split(' ')).toEqual(expect.arrayContaining(jira.asked.scope.split(' ')));
  });

  test("Slack's app is a manifest, and no link or guide sends anyone to a playground", async () => {
    const tollgate = await startTollgate();
    const { manifest, register_url, redirect_uri } = await tollgate.get('/v1/toolkits/slack/oauth_app');
    expect(manifest.oauth_config).toMatchObject({
      redirect_urls: [redirect_uri],
      scopes: { user: expect.arrayContaining(['chat:write']) },
    });
    expect(JSON.parse(new URL(register_url).searchParams.get('manifest_json'))).toEqual(manifest);
    const ways = builtInToolkits().filter(({ auth }) => /playground|explorer/i.test(JSON.stringify(auth)));
    expect(ways.map(({ slug }) => slug)).toEqual([]);
  });
});

describe('a host for each account', () => {
  const user = () => ({ username: 'ada' });

  test('a pasted token goes to the host that was given, however it was typed, or to the default', async () => {
    const [own, cloud] = await Promise.all(
      ['git.example.com', 'gitlab.com'].map((host) => startProvider(host, user)),
    );
    const tollgate = await startTollgate({ hosts: [own, cloud] });
    const connect = (token, credentials) =>
      tollgate.call('POST', `${ACCOUNTS}/gitlab/connect`, { token, credentials, verify: true });

    expect((await connect('own-token', { host: ' https://Git.Example.com/ ' })).status).toBe(201);
    expect((await connect('cloud-token')).status).toBe(201);
    for (const credentials of [
      { hots: 'git.example.com' },
      { host: 'http://git.example.com' },
      { host: 'a@gitlab.com' },
      { host: 'gitlab.com/x' },
    ])
      expect((await connect('stray-token', credentials)).status, JSON.stringify(credentials)).toBe(400);
    expect(
      [own, cloud].map(({ requests }) =>
        requests.map(({ headers }) =>
          JSON.stringify(headers)
            .match(/\w+-token/g)
            .at(-1),
        ),
      ),
    ).toEqual([['own-token'], ['cloud-token']]);
  });

  test('a host that does not exist is refused, and one that is down is saved unchecked', async () => {
    const toolkit = builtInToolkits().find(({ slug }) => slug === 'gitlab');
    const failingWith = (code) => {
      const apps = {
        connect: () => () => Promise.reject(unreachable('git.example', Object.assign(new Error(), { code }))),
      };
      return identified({ apps }, { toolkit, method: toolkit.auth.at(-1) }, { values: {} });
    };
    await expect(failingWith('ENOTFOUND')).rejects.toThrow('Check the name');
    expect((await failingWith('ECONNREFUSED')).verdict.is).toBe('unknown');
  });

  test('a token from sentry.io goes to no other Sentry', async () => {
    const hosts = await Promise.all(
      ['sentry.io', 'stranger.example'].map((host) => startProvider(host, user)),
    );
    const tollgate = await startTollgate({ hosts });
    hosts[0].redirectUri = (await saveApp(tollgate, 'sentry', {})).auth_config.credentials.oauth_redirect_uri;
    expect((await signIn(tollgate, 'sentry', { 'field.host': 'stranger.example' })).outcome).toContain(
      'is registered at sentry.io',
    );
    expect(hosts[1].requests).toEqual([]);
  });

  test("Composio's API refuses a host under another name, and takes what its SDK adds to a token", async () => {
    const tollgate = await startTollgate();
    const { id } = await managedConfig(tollgate, 'gitlab');
    const connect = async (authScheme, val) => {
      const connection = { user_id: 'ada', state: { authScheme, val: { status: 'ACTIVE', ...val } } };
      return (
        await tollgate.call('POST', '/api/v3.1/connected_accounts', { auth_config: { id }, connection })
      ).status;
    };
    const base_url = 'https://git.example.com';
    expect(await connect('BEARER_TOKEN', { token: 'own-token', base_url })).toBe(400);
    expect(await connect('OAUTH2', { access_token: 'own-token', base_url })).toBe(400);
    expect(await connect('BEARER_TOKEN', { token: 'own-token', base_url, host: base_url })).toBe(201);
    expect(await connect('OAUTH2', { access_token: 'a-token', token_type: 'Bearer', expires_in: 60 })).toBe(
      201,
    );
  });

  test('a form that is shown again keeps the host that was typed', async () => {
    const own = await startHost('git.example.com', (_, response) => json(response, 401, {}));
    const tollgate = await startTollgate({ hosts: [own] });
    const { outcome } = await signIn(tollgate, 'gitlab', {
      'field.host': 'git.example.com',
      'field.token': 'mistyped-token',
    });
    expect(outcome).toContain('GitLab rejected it');
    expect(/name="field.host"[^>]* value="(.*?)"/.exec(outcome)[1]).toBe('git.example.com');
    expect(outcome).not.toContain('mistyped-token');
  });

  test('reconnecting does not move an account to a namesake on another host', async () => {
    const hosts = await Promise.all(
      ['git.example.com', 'gitlab.com'].map((host) => startProvider(host, user)),
    );
    const tollgate = await startTollgate({ hosts });
    const request = { token: 'own-token', credentials: { host: 'git.example.com' }, verify: true };
    const { account_id } = await tollgate.post(`${ACCOUNTS}/gitlab/connect`, request);
    const renewAt = async (host) => {
      const link = await tollgate.post(`/api/v3.1/connected_accounts/${account_id}/refresh`, {});
      return (await follow(link.redirect_url, { 'field.host': host, 'field.token': 'new-token' })).outcome;
    };
    expect(await renewAt('gitlab.com')).toContain('This link is for an account at git.example.com');
    expect(await renewAt('git.example.com')).toContain('GitLab is connected');
  });

  test("an OAuth app's stored secret does not follow it to another host", async () => {
    const tollgate = await startTollgate();
    const { id } = (await saveApp(tollgate, 'gitlab')).auth_config;
    const update = async (credentials) =>
      (await tollgate.call('PATCH', `/api/v3.1/auth_configs/${id}`, { credentials })).status;
    expect(await update({ host: 'stranger.example' })).toBe(400);
    expect(await update({ host: 'gitlab.com' })).toBe(200);
    expect(await update({ host: 'git.example.com', client_secret: 'secret-of-that-host' })).toBe(200);
  });

  test("an OAuth app's secret goes only to the host where it is registered", async () => {
    const [own, stranger] = await Promise.all(
      ['git.example.com', 'stranger.example'].map((host) => startProvider(host, user)),
    );
    const tollgate = await startTollgate({ hosts: [own, stranger] });
    own.redirectUri = (
      await saveApp(tollgate, 'gitlab', { host: 'git.example.com' })
    ).auth_config.credentials.oauth_redirect_uri;

    const honest = await signIn(tollgate, 'gitlab');
    expect(honest.page.text).not.toContain('field.host');
    expect([honest.consent.host, honest.outcome]).toEqual([
      'git.example.com',
      expect.stringContaining('GitLab is connected'),
    ]);
    expect((await signIn(tollgate, 'gitlab', { 'field.host': 'stranger.example' })).outcome).toContain(
      'is registered at git.example.com',
    );
    expect(stranger.requests).toEqual([]);
  });
});
