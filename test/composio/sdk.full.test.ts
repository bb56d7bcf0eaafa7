import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GITHUB_TOKEN, OTHER_GITHUB_TOKEN, REPO, startHost } from '../support/hosts.ts';
import { CLIENT_SECRET, startWithScriptedProvider } from '../support/oauth.ts';
import composioSdk from '../support/programs/composio-sdk.ts';
import { startTollgate, startWithGitHub } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const require = createRequire(join(composioSdk(), 'index.js'));
const sdk = require('@composio/core');
const { z } = require('zod/v3');
const { AuthScheme, Composio } = sdk;

const WHO_AM_I = 'GITHUB_GET_THE_AUTHENTICATED_USER';

/** Hands tools back as functions, as an agent framework's provider does. */
class PlainProvider extends sdk.BaseAgenticProvider {
  name = 'plain';
  wrapTool = (tool, execute) => ({ ...tool, call: (args) => execute(tool.slug, args) });
  wrapTools = (tools, execute) =>
    Object.fromEntries(tools.map((tool) => [tool.slug, this.wrapTool(tool, execute)]));
}

const sdkFor = ({ url, key }, more) =>
  new Composio({
    baseURL: url,
    apiKey: key,
    allowTracking: false,
    disableVersionCheck: true,
    provider: new PlainProvider(),
    ...more,
  });

async function startWithUser() {
  const { tollgate, github } = await startWithGitHub();
  const composio = sdkFor(tollgate);
  const config = await composio.authConfigs.create('github', {
    type: 'use_custom_auth',
    authScheme: 'BEARER_TOKEN',
    credentials: {},
  });
  const connect = (token, options) =>
    composio.connectedAccounts.initiate('ada', config.id, {
      config: AuthScheme.BearerToken({ token }),
      allowMultiple: true,
      ...options,
    });
  return { tollgate, github, composio, config, connect, account: await connect(GITHUB_TOKEN) };
}

test('an agent finds a tool, has its user connect the app, and runs it', async () => {
  const { tollgate, github } = await startWithGitHub();
  const composio = sdkFor(tollgate);
  const session = await composio.sessions.create('user_123', { toolkits: ['github', 'gmail'], mcp: true });
  expect(session.mcp).toMatchObject({
    url: `${tollgate.url}/tool_router/${session.sessionId}/mcp`,
    headers: { 'x-api-key': tollgate.key },
  });
  const tools = await session.tools();

  const found = await tools.COMPOSIO_SEARCH_TOOLS.call({ queries: [{ use_case: 'open a GitHub issue' }] });
  expect(found.data.results[0].primary_tool_slugs).toContain('GITHUB_CREATE_AN_ISSUE');
  const batch = {
    tools: [{ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'Hi', body: null } }],
    sync_response_to_workbench: false,
  };
  expect(await tools.COMPOSIO_MULTI_EXECUTE_TOOL.call(batch)).toMatchObject({ successful: false });

  const { data } = await tools.COMPOSIO_MANAGE_CONNECTIONS.call({ toolkits: ['github'] });
  const visitor = newVisitor();
  await visitor.submit(await visitor.open(data.results.github.redirect_url), { 'field.token': GITHUB_TOKEN });
  expect(await tools.COMPOSIO_MULTI_EXECUTE_TOOL.call(batch)).toMatchObject({
    successful: true,
    data: { success_count: 1 },
  });
  expect(await github.issues()).toMatchObject([{ title: 'Hi' }]);
  expect((await session.toolkits()).items).toMatchObject([
    { slug: 'gmail', connection: { isActive: false } },
    { slug: 'github', connection: { isActive: true, authConfig: { mode: 'BEARER_TOKEN' } } },
  ]);
});

describe('a session', () => {
  test('is used again, searched, updated and deleted', async () => {
    const { composio } = await startWithUser();
    const { sessionId } = await composio.create('ada', {
      toolkits: ['github'],
      manageConnections: { waitForConnections: true },
    });
    const session = await composio.sessions.use(sessionId);
    const execution = await session.execute(WHO_AM_I);
    expect(execution).toMatchObject({ error: null, data: { login: 'mona', node_id: expect.any(String) } });
    expect(await composio.logs.get(execution.logId)).toMatchObject({
      status: 'success',
      metadata: { tool: { slug: WHO_AM_I }, user_id: 'ada' },
      context: { sessionId },
    });
    expect(await session.proxyExecute({ toolkit: 'github', endpoint: '/user', method: 'GET' })).toMatchObject(
      { status: 200, data: { login: 'mona' } },
    );
    expect(await session.search({ query: 'merge a pull request' })).toMatchObject({
      toolSchemas: { GITHUB_MERGE_A_PULL_REQUEST: { hasFullSchema: true } },
      toolkitConnectionStatuses: [{ hasActiveConnection: true }],
    });

    const config = await session.update({
      tools: { github: { disable: [WHO_AM_I] } },
      manageConnections: { callbackUrl: 'https://app.example/' },
    });
    expect(config).toMatchObject({
      toolkits: { enabled: ['github'] },
      tools: { github: { disabled: [WHO_AM_I] } },
      manage_connections: { enabled: true, enable_wait_for_connections: true },
    });
    expect((await session.execute(WHO_AM_I)).error).toContain('not allowed');
    await expect(session.update({ tools: null, expectedConfigVersion: 1 })).rejects.toBeInstanceOf(
      sdk.ComposioSessionConfigConflictError,
    );
    await session.update({ tools: null, manageConnections: null, multiAccount: { enable: false } });
    expect(Object.keys(await session.tools())).not.toContain('COMPOSIO_WAIT_FOR_CONNECTIONS');
    expect((await session.execute(WHO_AM_I)).error).toBeNull();
    expect((await session.listConfigHistory({ limit: 2 })).items).toMatchObject([
      { version: 3, isCurrent: true },
      { version: 2 },
    ]);

    expect(await session.delete()).toEqual({ sessionId, deleted: true });
    await expect(composio.sessions.use(sessionId)).rejects.toMatchObject({ status: 404 });
  });

  test('with the direct tools preset has those tools and no others', async () => {
    const { composio } = await startWithUser();
    const tools = await (
      await composio.create('ada', {
        sessionPreset: 'direct_tools',
        toolkits: ['github'],
        tools: { github: [WHO_AM_I] },
      })
    ).tools();
    expect(Object.keys(tools)).toEqual([WHO_AM_I]);
    expect(await tools[WHO_AM_I].call({})).toMatchObject({ successful: true, data: { login: 'mona' } });
    const wide = await composio.create('ada', { sessionPreset: 'direct_tools', toolkits: ['slack'] });
    expect(wide.warnings).toMatchObject([{ code: 'PRELOAD_TOOLS_HIGH_CONTEXT_USAGE' }]);
  });

  test('chooses among several accounts by alias, by pin, or not at all', async () => {
    const { composio, connect, account } = await startWithUser();
    await connect(OTHER_GITHUB_TOKEN, { alias: 'bot' });
    const several = await composio.create('ada', {
      multiAccount: { enable: true, maxAccountsPerToolkit: 2 },
    });
    expect((await several.execute(WHO_AM_I)).error).toContain(`bot, ${account.id}`);
    expect((await several.execute(WHO_AM_I, {}, { account: 'bot' })).data.login).toBe('hubot');
    await expect(several.authorize('github')).rejects.toThrow('max_accounts_per_toolkit');
    const pinned = await composio.create('ada', { connectedAccounts: { github: account.id } });
    expect((await pinned.execute(WHO_AM_I)).data.login).toBe('mona');
    await expect(
      composio.create('someone else', { connectedAccounts: { github: account.id } }),
    ).rejects.toMatchObject({ status: 400 });
  });

  test("finds the caller's own tools beside ours, and runs both in one batch", async () => {
    const { composio } = await startWithUser();
    const tool = (slug, description, more) =>
      sdk.experimental_createTool(slug, {
        name: slug,
        description,
        inputParams: z.object({}),
        execute: async () => ({ ran: slug }),
        ...more,
      });
    const own = {
      customTools: [
        tool('WATER_PLANTS', 'Water the office plants'),
        tool('KARMA', 'Work out karma points', { extendsToolkit: 'github' }),
      ],
      customToolkits: [
        sdk.experimental_createToolkit('KITCHEN', {
          name: 'Kitchen',
          description: 'Machines',
          tools: [tool('BREW', 'Brew a pot of coffee')],
        }),
      ],
    };
    const { sessionId } = await composio.create('ada', {
      toolkits: ['github'],
      tags: ['readOnlyHint'],
      experimental: own,
    });
    const session = await composio.sessions.use(sessionId, own);
    for (const [query, slug] of [
      ['water the plants', 'LOCAL_WATER_PLANTS'],
      ['karma points', 'LOCAL_GITHUB_KARMA'],
      ['brew coffee', 'LOCAL_KITCHEN_BREW'],
    ]) {
      expect((await session.search({ query })).results[0].primaryToolSlugs[0]).toBe(slug);
    }
    const tools = await session.tools();
    expect(
      (await tools.COMPOSIO_GET_TOOL_SCHEMAS.call({ tool_slugs: ['LOCAL_KITCHEN_BREW'] })).data.success,
    ).toBe(true);
    const { data } = await tools.COMPOSIO_MULTI_EXECUTE_TOOL.call({
      tools: ['LOCAL_KITCHEN_BREW', WHO_AM_I].map((tool_slug) => ({ tool_slug, arguments: {} })),
    });
    expect(data.results.map(({ response }) => response.data)).toMatchObject([
      { ran: 'BREW' },
      { login: 'mona' },
    ]);
  });
});

test('tools and toolkits are listed, shown and run without a session', async () => {
  const { composio, account } = await startWithUser();
  const slugsOf = async (filter) => Object.keys(await composio.tools.get('ada', filter));
  expect((await slugsOf({ toolkits: ['github'] })).length).toSatisfy((count) => count >= 60 && count <= 128);
  expect(await slugsOf({ tools: [WHO_AM_I, 'GMAIL_SEND_EMAIL'] })).toEqual([WHO_AM_I, 'GMAIL_SEND_EMAIL']);
  expect(await slugsOf({ toolkits: ['gmail'], search: 'send an email', limit: 1 })).toEqual([
    'GMAIL_SEND_EMAIL',
  ]);
  expect(await slugsOf({ toolkits: ['gmail'], tags: ['readOnlyHint'] })).not.toContain('GMAIL_SEND_EMAIL');
  await expect(composio.tools.getRawComposioToolBySlug('GITHUB_NONE')).rejects.toBeInstanceOf(
    sdk.ComposioToolNotFoundError,
  );

  const run = (body) => composio.tools.execute(WHO_AM_I, { version: '20260101_00', arguments: {}, ...body });
  expect(await run({ userId: 'ada' })).toMatchObject({ successful: true, data: { login: 'mona' } });
  await expect(run({ userId: 'someone else', connectedAccountId: account.id })).rejects.toBeInstanceOf(
    sdk.ComposioConnectedAccountNotFoundError,
  );
  expect(
    await composio.tools.proxyExecute({
      endpoint: '/repos/mona/none',
      method: 'GET',
      connectedAccountId: account.id,
    }),
  ).toMatchObject({ status: 404 });

  expect((await composio.toolkits.get({ category: 'email' })).map(({ slug }) => slug)).toContain('gmail');
  expect(await composio.toolkits.getMany(['slack'])).toMatchObject([
    { slug: 'slack', meta: { toolsCount: expect.any(Number) } },
  ]);
  expect((await composio.toolkits.listCategories()).items).toContainEqual({ id: 'email', name: 'email' });
  expect(await composio.toolkits.getConnectedAccountInitiationFields('confluence', 'BASIC')).toMatchObject([
    { isSecret: false },
    { name: 'username' },
    { name: 'password', isSecret: true },
  ]);
  await expect(composio.toolkits.get('none')).rejects.toBeInstanceOf(sdk.ComposioToolkitNotFoundError);
});

test('hand-written and compiled tools have schemas that the SDK takes', async () => {
  const tollgate = await startTollgate();
  const composio = sdkFor(tollgate);
  for (const toolkit of [
    'github',
    'slack',
    'gmail',
    'notion',
    'linear',
    'googlecalendar',
    'stripe',
    'jira',
  ]) {
    const { total_items } = await tollgate.get(`/api/v3/tools?toolkit_slug=${toolkit}&limit=1`);
    expect(await composio.tools.getRawComposioTools({ toolkits: [toolkit], limit: 200 })).toHaveLength(
      Math.min(200, total_items),
    );
  }
});

test("accounts are linked by OAuth, through the operator's app or the workspace's own, and managed", async () => {
  const { tollgate, provider, revoked } = await startWithScriptedProvider();
  const composio = sdkFor(tollgate);
  const { authConfigs, connectedAccounts } = composio;
  async function complete(request) {
    const visitor = newVisitor();
    const { location } = await visitor.follow(
      await visitor.post(await visitor.open(request.redirectUrl), {}),
      (url) => url.includes('app.example'),
    );
    const asked = new URL(
      provider.requests.findLast(({ url }) => url.startsWith('/auth')).url,
      'http://provider',
    ).searchParams;
    return { ...(await request.waitForConnection()), location, asked: Object.fromEntries(asked) };
  }

  expect(await complete(await composio.toolkits.authorize('ada', 'gmail'))).toMatchObject({
    status: 'ACTIVE',
    authConfig: { isComposioManaged: true },
    asked: { client_id: 'tollgate' },
  });
  const own = await authConfigs.create('gmail', {
    type: 'use_custom_auth',
    authScheme: 'OAUTH2',
    credentials: { client_id: 'ours', client_secret: CLIENT_SECRET, scopes: 'a,b' },
  });
  const account = await complete(
    await connectedAccounts.link('bob', own.id, { callbackUrl: 'https://app.example/done' }),
  );
  expect(account).toMatchObject({
    asked: { client_id: 'ours', scope: 'a b' },
    location: expect.stringContaining('status=success'),
    state: { val: { access_token: 'REDACTED' } },
  });
  await expect(connectedAccounts.link('bob', own.id)).rejects.toBeInstanceOf(
    sdk.ComposioMultipleConnectedAccountsError,
  );

  await authConfigs.update(own.id, { type: 'custom', credentials: { scopes: 'c' } });
  const session = await composio.create('cy', { authConfigs: { gmail: own.id } });
  expect((await complete(await session.authorize('gmail'))).asked).toMatchObject({
    client_id: 'ours',
    scope: 'c',
  });
  expect(await authConfigs.get(own.id)).toMatchObject({
    noOfConnections: 2,
    credentials: { client_secret: 'REDACTED' },
  });
  await authConfigs.disable(own.id);
  expect((await session.execute('GMAIL_GET_PROFILE')).error).toContain('No Gmail account');
  expect((await authConfigs.list({ toolkit: 'gmail' })).items).toHaveLength(1);
  await authConfigs.enable(own.id);

  const first = await connectedAccounts.list({ toolkitSlugs: ['gmail'], limit: 2 });
  expect([
    first.totalPages,
    (await connectedAccounts.list({ limit: 2, cursor: first.nextCursor })).items.length,
  ]).toEqual([2, 1]);
  const run = () =>
    composio.tools.execute('GMAIL_GET_PROFILE', { userId: 'bob', dangerouslySkipVersionCheck: true });
  await connectedAccounts.disable(account.id);
  await expect(run()).rejects.toThrow('INACTIVE');
  await connectedAccounts.enable(account.id);
  expect((await run()).successful).toBe(true);
  expect(await connectedAccounts.revoke(account.id)).toEqual({
    revokedTokens: ['access_token'],
    connectedAccount: { id: account.id, status: 'REVOKED' },
  });
  expect(revoked()).toEqual(['first-token']);
  await expect(run()).rejects.toThrow('REVOKED');
  expect(await connectedAccounts.refresh(account.id)).toMatchObject({
    status: 'INITIATED',
    redirect_url: expect.stringContaining('/link/'),
  });
  await connectedAccounts.delete(account.id);
  await authConfigs.delete(own.id);
  expect((await connectedAccounts.list()).items).toHaveLength(1);
});

test.each([
  [
    'linear',
    'API_KEY',
    AuthScheme.APIKey({ generic_api_key: 'lin_api_1' }),
    'LINEAR_GET_CURRENT_USER',
    'lin_api_1',
  ],
  [
    'airtable',
    'API_KEY',
    AuthScheme.APIKey({ api_key: 'pat-1234' }),
    'AIRTABLE_LIST_BASES',
    'Bearer pat-1234',
  ],
  [
    'confluence',
    'BASIC',
    AuthScheme.Basic({ subdomain: 'acme', username: 'ada', password: 'pässword' }),
    'CONFLUENCE_GET_SPACES',
    'Basic YWRhOnDDpHNzd29yZA==',
  ],
  [
    'gmail',
    'BEARER_TOKEN',
    AuthScheme.OAuth2({ access_token: 'moved-over' }),
    'GMAIL_GET_PROFILE',
    'Bearer moved-over',
  ],
  ['hackernews', 'NO_AUTH', AuthScheme.NoAuth(), 'HACKERNEWS_GET_FRONTPAGE', undefined],
])('%s connects by %s', async (toolkit, authScheme, config, tool, authorization) => {
  const app = await startHost(undefined, (_request, response) => response.end('{}'));
  const composio = sdkFor(
    await startTollgate({ config: { toolkits: { [toolkit]: { base_url: `http://${app.address}` } } } }),
  );
  const { id } = await composio.authConfigs.create(toolkit, {
    type: 'use_custom_auth',
    authScheme,
    credentials: {},
  });
  const request = await composio.connectedAccounts.initiate('ada', id, { config });
  expect((await request.waitForConnection()).state.val.status).toBe('ACTIVE');
  await composio.tools.execute(tool, { userId: 'ada', dangerouslySkipVersionCheck: true });
  expect(app.requests[0].headers.authorization).toBe(authorization);
  await expect(composio.connectedAccounts.revoke(request.id)).rejects.toBeInstanceOf(
    sdk.ComposioConnectedAccountRevocationNotSupportedError,
  );
});

test('the SDK does not repeat a write whose reply was lost, and names a route that is not served', async () => {
  const { tollgate, github } = await startWithGitHub({
    beforeRelay: (_request, response) => response.destroy(),
  });
  const composio = sdkFor(tollgate);
  const session = await composio.create((await tollgate.get('/v1/me')).workspace.id);
  await expect(
    session.proxyExecute({ toolkit: 'github', endpoint: '/user/repos', method: 'POST', body: {} }),
  ).rejects.toThrow('may or may not');
  expect(github.requests).toHaveLength(1);
  await expect(composio.mcp.list({})).rejects.toThrow("only part of Composio's API");
});
