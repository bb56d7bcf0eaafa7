import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TAGS } from '../../src/engine/toolkit/tool.ts';
import github from '../../src/toolkits/github/index.ts';
import { GITHUB_TOKEN, OTHER_GITHUB_TOKEN, REPO, startHost } from '../support/hosts.ts';
import { connectMcp, SESSIONS } from '../support/mcp.ts';
import { startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const CALLS = {
  GITHUB_GET_THE_AUTHENTICATED_USER: {},
  GITHUB_CREATE_AN_ISSUE: { ...REPO, title: 'A' },
  GITHUB_UPDATE_AN_ISSUE: { ...REPO, issue_number: 1, title: 'B' },
  GITHUB_MERGE_A_PULL_REQUEST: { ...REPO, pull_number: 1 },
};
const callOf = (tool_slug) => ({ tool_slug, arguments: CALLS[tool_slug] });
const [WHO_AM_I, CREATE_ISSUE] = Object.keys(CALLS).map(callOf);
const PROXY = { toolkit_slug: 'github', endpoint: '/user', method: 'GET' };

/** GitHub as a mock, for replies that the emulator never gives. */
async function startWithMock(respond = (_request, response) => response.end('{}'), config = {}) {
  const app = await startHost('api.github.com', respond);
  const tollgate = await startTollgate({ hosts: [app], config });
  await tollgate.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
  return { tollgate, app };
}

test('for any filters, a tool is found, described and sent on every route, or on none', async () => {
  const { tollgate, app } = await startWithMock();
  const slugs = Object.keys(CALLS);
  const either = (items) =>
    fc.oneof(fc.record({ enable: fc.subarray(items) }), fc.record({ disable: fc.subarray(items) }));
  const tags = fc.record(
    { enable: fc.subarray([...TAGS], { minLength: 1 }), disable: fc.subarray([...TAGS], { maxLength: 2 }) },
    { requiredKeys: [] },
  );
  const filters = fc.record(
    {
      toolkits: fc.constantFrom(
        { enable: ['github'] },
        { enable: ['GitHub', 'slack'] },
        { enable: [] },
        { disable: ['github'] },
        { disable: ['slack'] },
      ),
      tools: fc.record({ github: fc.oneof(either(slugs), fc.record({ tags })) }),
      tags,
    },
    { requiredKeys: [] },
  );

  // The documented precedence, written out again.
  function isAllowed({ toolkits, tools, tags: global = {} }, slug) {
    if (toolkits?.enable?.length === 0 || toolkits?.disable?.includes('github')) return false;
    if (tools?.github.enable) return tools.github.enable.includes(slug);
    if (tools?.github.disable?.includes(slug)) return false;
    const { enable = TAGS, disable = [] } = tools?.github.tags ?? global;
    const own = github.tools.find((tool) => tool.slug === slug).tags;
    return own.some((tag) => enable.includes(tag)) && !own.some((tag) => disable.includes(tag));
  }

  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(filters, fc.constantFrom(...slugs), async (settings, slug) => {
      const allowed = isAllowed(settings, slug);
      seen.add(allowed);
      const preload = settings.toolkits?.enable ? { tools: 'all' } : undefined;
      const { path, call, execute, callByName, client } = await connectMcp(tollgate, {
        ...settings,
        preload,
      });
      const queries = [{ use_case: slug.toLowerCase() }];
      const views = [
        await tollgate.post(`${path}/search`, { queries, toolkits: allowed ? ['github'] : undefined }),
        (await call('GET_TOOL_SCHEMAS', { tool_slugs: [slug.toLowerCase()] })).data,
      ];
      for (const { tool_schemas } of views) expect(slug in tool_schemas).toBe(allowed);
      expect((await tollgate.get(path)).tool_router_tools.includes(slug)).toBe(allowed && Boolean(preload));

      app.requests.length = 0;
      await execute([callOf(slug)]);
      await tollgate.post(`${path}/execute`, callOf(slug));
      await tollgate.post(`${path}/execute_meta`, {
        slug: 'COMPOSIO_MULTI_EXECUTE_TOOL',
        arguments: { tools: [callOf(slug)] },
      });
      await callByName(slug, CALLS[slug]).catch(() => {});
      expect(app.requests).toHaveLength(allowed ? 3 + Number(Boolean(preload)) : 0);
      if (!allowed)
        expect([
          (await tollgate.call('POST', `${path}/proxy_execute`, PROXY)).status >= 400,
          app.requests,
        ]).toEqual([true, []]);
      await client.close();
    }),
    { seed: 4, numRuns: 30 },
  );
  expect(seen).toEqual(new Set([true, false]));
});

describe('direct tools', () => {
  const DIRECT = {
    toolkits: ['github'],
    tools: { github: { enable: Object.keys(CALLS).slice(0, 2) } },
    preset: 'direct_tools',
  };

  test('are all that the preset lists, in an environment too, where they are metered and a rule can name one', async () => {
    const { tollgate } = await startWithGitHub();
    const { client, call } = await connectMcp(tollgate, DIRECT);
    expect((await client.listTools()).tools).toMatchObject([
      { name: 'GITHUB_CREATE_AN_ISSUE', annotations: { readOnlyHint: false } },
      { name: 'GITHUB_GET_THE_AUTHENTICATED_USER', annotations: { readOnlyHint: true } },
    ]);
    await expect(call('MULTI_EXECUTE_TOOL', { tools: [WHO_AM_I] })).rejects.toThrow('no such tool');

    const session = await tollgate.newSession({
      tools: { composio: DIRECT },
      permissions: { deny: ['mcp__composio__GITHUB_CREATE_AN_ISSUE'] },
    });
    expect(await session.callTool(WHO_AM_I.tool_slug, {})).toMatchObject({
      successful: true,
      data: { login: 'mona' },
    });
    await expect(session.callTool(CREATE_ISSUE.tool_slug, CREATE_ISSUE.arguments)).rejects.toThrow();
    expect((await session.get()).tool_calls).toBe(1);
  });

  test('of one toolkit do not open the others', async () => {
    const { tollgate } = await startWithGitHub();
    const { callByName } = await connectMcp(tollgate, {
      preset: 'direct_tools',
      tools: { gmail: { enable: ['GMAIL_GET_PROFILE'] } },
    });
    await expect(callByName(WHO_AM_I.tool_slug, {})).rejects.toThrow('no such tool');
  });

  test.each([
    [{ preset: 'direct_tools' }, 'must list the toolkits'],
    [{ tags: { enable: [], disable: ['destructiveHint'] } }, 'allows no tool at all'],
    [
      { tags: ['readOnlyHint'], preload: { tools: ['GITHUB_CREATE_AN_ISSUE'] } },
      'which the filters leave out',
    ],
    [{ preload: { tools: ['GITHUB_CREATE_AN_ISUE'] } }, 'Did you mean "GITHUB_CREATE_AN_ISSUE"'],
    [
      { multi_account: { enable: true }, preload: { tools: ['GITHUB_CREATE_AN_ISSUE'] } },
      'cannot be combined',
    ],
    [{ experimental: { permissions: { default: 'ask_every_call' } } }, 'is not supported'],
    [{ toolkits: { enabled: ['github'] } }, 'Did you mean "enable"'],
  ])('%j is refused', async (settings, message) => {
    const { status, body } = await (await startTollgate()).call('POST', SESSIONS, {
      user_id: 'a',
      ...settings,
    });
    expect([status, body.error.message]).toEqual([400, expect.stringContaining(message)]);
  });
});

test('an update keeps a pin whose account is gone, so that no other account takes its place', async () => {
  const { tollgate, account } = await startWithGitHub();
  await tollgate.post('/v1/integrations/composio/github/connect', { token: OTHER_GITHUB_TOKEN });
  const { path, execute } = await connectMcp(tollgate, {
    connected_accounts: { github: [account.account_id] },
  });
  await tollgate.delete(`/v1/integrations/composio/${account.account_id}`);
  await tollgate.patch(path, { tags: ['readOnlyHint'] });
  expect((await execute([WHO_AM_I])).data.results).toMatchObject([{ error_code: 'no_connected_account' }]);
});

test('fifty calls at once, all with the id 1, each get their own result', async () => {
  const { tollgate } = await startWithMock(({ url }, response) =>
    response.end(JSON.stringify({ number: Number(url.split('/').at(-1)) })),
  );
  const sessions = [await connectMcp(tollgate), await connectMcp(tollgate)];
  const numbers = Array.from({ length: 50 }, (_, at) => at + 1);
  const replies = await Promise.all(
    numbers.map((issue_number) => {
      const tools = [{ tool_slug: 'GITHUB_GET_AN_ISSUE', arguments: { ...REPO, issue_number } }];
      const message = {
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools } },
      };
      return tollgate.post(sessions[issue_number % 2].mcpPath, message, {
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      });
    }),
  );
  expect(replies.map((reply) => Number(/number\\":(\d+)/.exec(reply)[1]))).toEqual(numbers);
});

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])(
  'a handshake for %s is echoed, with no MCP session id to lose',
  async (protocolVersion) => {
    const tollgate = await startTollgate();
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    const { body, headers } = await tollgate.call(
      'POST',
      (await connectMcp(tollgate)).mcpPath,
      { jsonrpc: '2.0', id: 1, method: 'initialize', params },
      {
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      },
    );
    expect([String(body), headers.get('mcp-session-id')]).toEqual([
      expect.stringContaining(`"protocolVersion":"${protocolVersion}"`),
      null,
    ]);
  },
);

describe('a large result', () => {
  const issues = Array.from({ length: 500 }, (_, number) => ({
    number,
    title: `😀 "${number}" ${'x'.repeat(200)}`,
    node_id: `N${number}`,
  }));
  const body = `${'"é😀\n'.repeat(30_000)}${GITHUB_TOKEN}`;
  const LIST = { tool_slug: 'GITHUB_LIST_REPOSITORY_ISSUES', arguments: REPO };
  const start = (config) =>
    startWithMock(
      ({ url }, response) =>
        response.end(JSON.stringify(url.includes('/issues/') ? { number: 1, body } : issues)),
      config,
    );

  test.each([
    ['a list', LIST, 'issues', issues.map(({ number, title }) => ({ number, title }))],
    [
      'a text',
      { tool_slug: 'GITHUB_GET_AN_ISSUE', arguments: { ...REPO, issue_number: 1 } },
      'body',
      body.replace(GITHUB_TOKEN, 'REDACTED'),
    ],
  ])(
    'is cut, and %s in it can be read to its end without asking the app again',
    async (_name, call, path, whole) => {
      const { tollgate, app } = await start();
      const { execute } = await connectMcp(tollgate);
      const first = await execute([call]);
      expect([first.length <= 30_000, first.data.next_steps]).toEqual([
        true,
        expect.stringContaining('TOLLGATE_READ_RESULT'),
      ]);
      const read = (offset) => ({
        tool_slug: 'TOLLGATE_READ_RESULT',
        arguments: { result_id: first.data.results[0].result_id, path, offset },
      });
      let gathered = whole.slice(0, 0);
      for (let offset = 0; offset !== undefined; ) {
        const { data, length } = await execute([read(offset)]);
        expect(length).toBeLessThanOrEqual(30_000);
        gathered = gathered.concat(data.results[0].response.data.value);
        offset = data.results[0].response.data.next_offset;
      }
      expect(gathered).toEqual(whole);
      expect(app.requests).toHaveLength(1);
      expect((await (await connectMcp(tollgate)).execute([read(0)])).data.results).toMatchObject([
        { error_code: 'not_found' },
      ]);
    },
  );

  test('can be narrowed to some fields, and reaches a program whole', async () => {
    const { tollgate } = await start();
    const { execute, path } = await connectMcp(tollgate);
    const { data } = await execute([{ ...LIST, fields: ['issues.node_id'] }]);
    expect(data.results[0].response.data).toEqual({ issues: issues.map(({ node_id }) => ({ node_id })) });
    expect((await tollgate.post(`${path}/execute`, LIST)).data.issues).toEqual(issues);
  });

  test('shares the budget with forty-nine others', async () => {
    const { data, length } = await (await connectMcp((await start()).tollgate)).execute(Array(50).fill(LIST));
    expect([length <= 30_000, data.results.filter(({ result_id }) => result_id).length]).toEqual([true, 50]);
  });

  test('of a tool that the SDK gave to a model is cut too, and old ones make room for new', async () => {
    const { tollgate } = await start({ limits: { stored_results_bytes: 200_000 } });
    const { path } = await connectMcp(tollgate, { workbench: { enable: false } });
    const list = () => tollgate.post(`${path}/execute`, { ...LIST, enable_auto_workbench_offload: true });
    const read = ({ data: { result_id } }) =>
      tollgate.call('POST', `${path}/execute`, {
        tool_slug: 'TOLLGATE_READ_RESULT',
        arguments: { result_id, path: 'issues.499.number' },
      });
    const [older, newer] = [await list(), await list()];
    expect(JSON.stringify(newer).length).toBeLessThanOrEqual(30_000);
    expect([(await read(older)).status, (await read(newer)).body.data]).toEqual([404, { value: 499 }]);
  });

  test('of a direct tool is read on as a resource', async () => {
    const { client, callByName } = await connectMcp((await start()).tollgate, {
      preload: { tools: [LIST.tool_slug] },
    });
    const [uri] = /tollgate:\S+/.exec((await callByName(LIST.tool_slug, REPO)).next_steps);
    const { contents } = await client.readResource({ uri: `${uri}?path=issues&offset=498&fields=number` });
    expect(JSON.parse(contents[0].text)).toEqual({ total: 500, value: [{ number: 498 }, { number: 499 }] });
  });
});

describe('repeats', () => {
  test('a read waits out a rate limit, and a write is never sent again', async () => {
    const times = [];
    const { tollgate, app } = await startWithMock(({ url }, response) => {
      if (times.push(performance.now()) === 2) return response.end('{"login":"mona"}');
      response
        .writeHead(429, { 'retry-after': times.length > 3 ? '120' : '1' })
        .end(JSON.stringify({ message: `Slow down on ${url}` }));
    });
    const { execute } = await connectMcp(tollgate);
    expect((await execute([WHO_AM_I])).error).toBeNull();
    expect(times[1] - times[0]).toBeGreaterThan(990);
    expect((await execute([CREATE_ISSUE])).data.results[0].error).toContain('Try again in 1 second');
    expect((await execute([WHO_AM_I])).data.results[0].error).toContain('Try again in 120 seconds');
    expect(app.requests).toHaveLength(4);
  });

  test('an Idempotency-Key that comes again neither runs nor counts', async () => {
    const { tollgate, github: app } = await startWithGitHub();
    const session = await tollgate.newSession(WITH_GITHUB);
    const path = `${SESSIONS}/${(await session.get()).tool_session_id}/execute`;
    const send = (call) => tollgate.call('POST', path, call, { 'idempotency-key': 'once' });
    const first = await send(CREATE_ISSUE);
    expect((await send(CREATE_ISSUE)).body).toEqual(first.body);
    const other = await send(WHO_AM_I);
    expect([other.body.error.slug, other.headers.get('x-should-retry')]).toEqual([
      'idempotency_key_reused',
      'false',
    ]);
    expect([app.requests.length, (await session.get()).tool_calls]).toEqual([1, 1]);
  });
});

describe('proxy execute', () => {
  test("sends the account's credential to the app alone, counts, and gives back any status without a secret", async () => {
    const { tollgate, app } = await startWithMock(({ headers }, response) =>
      response
        .writeHead(418, { 'x-echo': headers.authorization, 'set-cookie': 'session=1' })
        .end(JSON.stringify({ said: headers.authorization })),
    );
    const session = await tollgate.newSession(WITH_GITHUB);
    const path = `${SESSIONS}/${(await session.get()).tool_session_id}/proxy_execute`;
    const parameters = [
      ...['authorization', 'host', 'accept-encoding'].map((name) => ({
        name,
        value: 'other.example',
        type: 'header',
      })),
      { name: 'q', value: 'a&b', type: 'query' },
    ];
    const reply = await tollgate.post(path, {
      ...PROXY,
      method: 'POST',
      endpoint: 'markdown',
      body: { text: 'Hi' },
      parameters,
    });
    expect(reply).toMatchObject({
      status: 418,
      data: { said: 'Bearer REDACTED' },
      headers: { 'x-echo': 'Bearer REDACTED' },
    });
    expect(reply.headers['set-cookie']).toBeUndefined();
    expect(app.requests).toMatchObject([
      {
        url: '/markdown?q=a%26b',
        body: '{"text":"Hi"}',
        headers: { host: 'api.github.com', authorization: `Bearer ${GITHUB_TOKEN}` },
      },
    ]);
    expect(app.requests[0].headers['accept-encoding']).toBeUndefined();
    expect((await session.get()).tool_calls).toBe(1);

    for (const endpoint of [
      `http://${app.address}/`,
      'http://api.github.com/user',
      'https://a:b@api.github.com/user',
    ]) {
      expect((await tollgate.call('POST', path, { ...PROXY, endpoint })).body.error.message).toContain(
        'nothing was sent',
      );
    }
    expect(app.requests).toHaveLength(1);
  });
});

test("answers the Python SDK's requests, nulls and all, under both prefixes", async () => {
  const tollgate = await startTollgate();
  for (const prefix of ['/api/v3.1', '/api/v3']) {
    const send = (method, path, body) =>
      tollgate.as().call(method, prefix + path, body, { 'x-api-key': tollgate.key });
    // composio.sessions.create(user_id="user_123", toolkits=["github", "gmail"]), then session.tools()
    const { status, body } = await send('POST', '/tool_router/session', {
      user_id: 'user_123',
      manage_connections: { enable: true },
      toolkits: { enable: ['github', 'gmail'] },
    });
    expect([status, body]).toMatchObject([
      201,
      {
        mcp: { type: 'http' },
        config_version: 1,
        config: { user_id: 'user_123', toolkits: { enabled: ['github', 'gmail'] }, preload: { tools: [] } },
      },
    ]);
    const path = `/tool_router/session/${body.session_id}`;
    const { items, next_cursor } = (await send('GET', `${path}/tools?limit=500`)).body;
    expect([items.map(({ slug }) => slug), next_cursor]).toEqual([body.tool_router_tools, null]);
    // Older releases fetch the meta tools one by one, or by a list of slugs.
    expect(
      (await send('GET', `/tools?tool_slugs=${body.tool_router_tools.join('%2C')}&toolkit_versions=latest`))
        .body.items,
    ).toEqual(items);
    expect((await send('POST', `${path}/link`, { toolkit: 'github', callback_url: null })).status).toBe(201);
    expect((await send('GET', `${path}/toolkits?toolkits=github&toolkits=gmail&limit=1`)).body).toMatchObject(
      { total_pages: 2, items: [{ connected_account: { status: 'INITIATED' } }] },
    );
    expect(
      (
        await send('POST', '/tools/execute/GITHUB_GET_THE_AUTHENTICATED_USER', {
          arguments: {},
          user_id: 'nobody',
          text: null,
          version: '20260101_00',
        })
      ).body.error.code,
    ).toBe(1803);
    expect((await send('GET', '/mcp/servers')).body.error).toMatchObject({
      status: 404,
      message: expect.stringContaining("only part of Composio's API"),
    });
  }
});

test('a filter on accounts that is empty or cannot be read never lists everyone', async () => {
  const { tollgate } = await startWithGitHub();
  expect((await tollgate.get('/api/v3/connected_accounts?user_ids=')).items).toEqual([]);
  expect((await tollgate.call('GET', '/api/v3/connected_accounts?user_ids[]=ada')).status).toBe(400);
});
