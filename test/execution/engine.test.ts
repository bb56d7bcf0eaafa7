import { describe, expect, test } from 'vitest';
import { inParts } from '../support/api.ts';
import { GITHUB_TOKEN, OTHER_GITHUB_TOKEN, REPO, startHost } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const CONNECT = '/v1/integrations/composio/github/connect';
const createIssue = (title, rest) => ({
  tool_slug: 'GITHUB_CREATE_AN_ISSUE',
  arguments: { ...REPO, title },
  ...rest,
});
const WHO_AM_I = { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} };

test.each([
  ['a handshake client', {}],
  ['a stateless client', { versionNegotiation: { mode: 'auto' } }],
])('%s finds, reads and runs a tool', async (_name, clientOptions) => {
  const { tollgate, github } = await startWithGitHub();
  const { client, call, execute } = await connectMcp(
    tollgate,
    { toolkits: ['github'], workbench: false },
    clientOptions,
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'COMPOSIO_SEARCH_TOOLS',
    'COMPOSIO_GET_TOOL_SCHEMAS',
    'COMPOSIO_MANAGE_CONNECTIONS',
    'COMPOSIO_MULTI_EXECUTE_TOOL',
  ]);

  const search = await call('SEARCH_TOOLS', {
    queries: [{ use_case: 'file a bug report' }, { use_case: 'github_list_commits' }],
    session: { generate_id: true },
  });
  expect(search).toMatchObject({
    successful: true,
    error: null,
    data: {
      results: [{ index: 1, toolkits: ['github'] }, { index: 2 }],
      tool_schemas: {
        GITHUB_CREATE_AN_ISSUE: { toolkit: 'github', input_schema: { required: ['owner', 'repo', 'title'] } },
      },
      toolkit_connection_statuses: [{ toolkit: 'github', has_active_connection: true }],
      session: { id: expect.any(String) },
    },
  });
  expect(search.data.results.map((result) => result.primary_tool_slugs[0])).toEqual([
    'GITHUB_CREATE_AN_ISSUE',
    'GITHUB_LIST_COMMITS',
  ]);

  expect(
    (
      await call('GET_TOOL_SCHEMAS', {
        tool_slugs: ['GITHUB_GET_AN_ISSUE', 'GITHUB_CREATE_ISSUE'],
        include: ['output_schema'],
      })
    ).data,
  ).toMatchObject({
    tool_schemas: { GITHUB_GET_AN_ISSUE: { output_schema: { type: 'object' } } },
    not_found: ['GITHUB_CREATE_ISSUE'],
    suggestions: { GITHUB_CREATE_ISSUE: expect.arrayContaining(['GITHUB_CREATE_AN_ISSUE']) },
  });

  expect(await execute([createIssue('Héllo')])).toMatchObject({
    successful: true,
    data: {
      total_count: 1,
      success_count: 1,
      error_count: 0,
      results: [{ index: 0, response: { successful: true, data: { number: 1 } } }],
    },
  });
  expect(await github.issues()).toMatchObject([{ title: 'Héllo', user: { login: 'mona' } }]);
});

test('the items of a batch fail one by one, each with its cause', async () => {
  const { tollgate, github } = await startWithGitHub();
  const { execute } = await connectMcp(tollgate);
  const reply = await execute([
    { tool_slug: 'GITHUB_CREATE_ISSUE', arguments: {} },
    { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, titel: 'x' } },
    { tool_slug: 'GITHUB_GET_AN_ISSUE', arguments: { ...REPO, issue_number: 99 } },
    createIssue('Fine'),
  ]);
  expect(reply).toMatchObject({ successful: false, isError: false, error: '3 of 4 tools failed.' });
  expect(reply.data.results.map(({ error }) => error)).toEqual([
    expect.stringContaining('Did you mean "GITHUB_CREATE_AN_ISSUE"?'),
    'titel is not a known key. Did you mean "title"?',
    expect.stringContaining('GitHub answered 404'),
    undefined,
  ]);
  expect(await execute(Array(51).fill(WHO_AM_I))).toMatchObject({
    isError: true,
    error: expect.stringContaining('at most 50'),
  });
  expect(github.requests).toHaveLength(2);
});

test('a JSON-RPC array cannot multiply the limit on a batch', async () => {
  const { tollgate, github } = await startWithGitHub();
  const { mcp } = await tollgate.post('/api/v3.1/tool_router/session', {
    user_id: (await tollgate.get('/v1/me')).workspace.id,
  });
  const params = { name: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools: [WHO_AM_I] } };
  const reply = await tollgate.call(
    'POST',
    new URL(mcp.url).pathname,
    [1, 2].map((id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params })),
  );
  expect(reply.body.error.message).toContain('Send one tools/call');
  expect(github.requests).toEqual([]);
});

test.each([[{ toolkits: { disable: ['github'] } }], [{ tags: ['readOnlyHint'] }]])(
  'a tool that %j filters out cannot be found, read or run',
  async (filters) => {
    const { tollgate, github } = await startWithGitHub();
    const { client, call, execute } = await connectMcp(tollgate, filters);
    const found = await call('SEARCH_TOOLS', {
      queries: [{ use_case: 'github_create_an_issue' }, { use_case: 'create an issue' }],
    });
    expect(JSON.stringify(found)).not.toContain('GITHUB_CREATE_AN_ISSUE');
    const schemas = await call('GET_TOOL_SCHEMAS', { tool_slugs: ['github_create_an_issue'] });
    expect(JSON.stringify(schemas)).not.toContain('GITHUB_CREATE_AN_ISSUE');
    expect((await execute([createIssue('No')])).data.results).toMatchObject([
      { error_code: 'tool_not_allowed' },
    ]);
    await expect(client.callTool({ name: 'GITHUB_CREATE_AN_ISSUE', arguments: {} })).rejects.toThrow(
      'no such tool',
    );
    expect(github.requests).toEqual([]);
  },
);

describe('accounts', () => {
  test('the first is the default, another can be chosen, and a pin allows no other', async () => {
    const { tollgate, account } = await startWithGitHub();
    await tollgate.post(CONNECT, { token: OTHER_GITHUB_TOKEN, alias: 'bot' });
    const loginsWith = async (settings) => {
      const { data } = await (await connectMcp(tollgate, settings)).execute([
        WHO_AM_I,
        { ...WHO_AM_I, account: account.account_id },
        { ...WHO_AM_I, account: 'bot' },
      ]);
      return data.results.map(({ response, error_code }) => response.data.login ?? error_code);
    };
    expect(await loginsWith({})).toEqual(['mona', 'mona', 'hubot']);
    expect(await loginsWith({ connected_accounts: { github: [account.account_id] } })).toEqual([
      'mona',
      'mona',
      'no_connected_account',
    ]);
    expect(await loginsWith({ user_id: 'someone else' })).toEqual(Array(3).fill('no_connected_account'));
    expect((await tollgate.call('POST', CONNECT, { token: 'x', alias: 'bot' })).body.error.code).toBe(
      'alias_taken',
    );
  });

  test('a disconnected account stops working at once, and the agent learns what a person must do', async () => {
    const { tollgate, github, account } = await startWithGitHub();
    const { call, execute } = await connectMcp(tollgate);
    const connection = async () =>
      (await call('MANAGE_CONNECTIONS', { toolkits: ['GitHub'] })).data.results.github;
    expect(await connection()).toMatchObject({ status: 'active', connected_account_id: account.account_id });
    expect((await tollgate.get('/v1/integrations/composio')).data).toMatchObject([
      { account_id: account.account_id, toolkit: 'github', status: 'ACTIVE' },
    ]);

    expect(await tollgate.delete(`/v1/integrations/composio/${account.account_id}`)).toMatchObject({
      revoked: false,
      message: expect.stringContaining('revoke it at GitHub'),
    });
    expect(await connection()).toMatchObject({
      has_active_connection: false,
      redirect_url: expect.stringContaining('/link/'),
    });
    expect((await execute([WHO_AM_I])).data.results).toMatchObject([{ error_code: 'no_connected_account' }]);
    expect(github.requests).toEqual([]);
  });

  test('a token that the app rejects makes no account', async () => {
    const { tollgate } = await startWithGitHub({
      beforeRelay: (_request, response) => response.writeHead(401).end('{"message":"Bad credentials"}'),
    });
    expect((await tollgate.call('POST', CONNECT, { token: 'mistyped', verify: true })).body.error.code).toBe(
      'token_rejected',
    );
    expect((await tollgate.get('/v1/integrations/composio')).data).toHaveLength(1);
  });
});

describe('what comes back from an app', () => {
  test('never holds the token, even in an error or in a file that the tool decodes', async () => {
    const { tollgate } = await startWithGitHub({
      beforeRelay({ url }, response) {
        if (url === '/user') {
          return response.writeHead(500).end(JSON.stringify({ message: `Bad ${GITHUB_TOKEN}` }));
        }
        const content = btoa(`TOKEN=${GITHUB_TOKEN}`).replace(/.{20}/g, '$&\n');
        response
          .writeHead(200)
          .end(JSON.stringify({ type: 'file', encoding: 'base64', path: '.env', size: 47, content }));
      },
    });
    const reply = await (await connectMcp(tollgate)).execute([
      WHO_AM_I,
      { tool_slug: 'GITHUB_GET_REPOSITORY_CONTENT', arguments: { ...REPO, path: '.env' } },
    ]);
    expect(JSON.stringify(reply)).toMatch(/Bad REDACTED.*TOKEN=REDACTED/);
    expect(JSON.stringify([reply, tollgate.logs])).not.toContain(GITHUB_TOKEN);
  });

  test("is cut to the agent's budget, and refused past the limit for a reply", async () => {
    const { tollgate } = await startWithGitHub({
      config: { limits: { app_reply_bytes: 2_000_000 } },
      beforeRelay: ({ url }, response) =>
        response
          .writeHead(200)
          .end(JSON.stringify({ number: 1, body: 'x'.repeat(url.endsWith('/1') ? 1e6 : 3e6) })),
    });
    const reply = await (await connectMcp(tollgate, { workbench: false })).execute(
      [1, 2].map((issue_number) => ({
        tool_slug: 'GITHUB_GET_AN_ISSUE',
        arguments: { ...REPO, issue_number },
      })),
    );
    expect(reply.length).toBeLessThanOrEqual(30_000);
    expect(reply.data.results).toMatchObject([
      { response: { data: { number: 1, body: expect.stringMatching(/^x{20000,}\[cut: /) } } },
      { error: expect.stringContaining('limits.app_reply_bytes') },
    ]);
  });

  test('may redirect within the app, and never to a private address', async () => {
    const elsewhere = await startHost();
    const { tollgate } = await startWithGitHub({
      config: { outbound: { allow_private: [elsewhere.address] } },
      beforeRelay({ url }, response) {
        if (url === '/user') response.writeHead(302, { location: `http://${elsewhere.address}/` }).end();
        if (url === '/repos/mona/old') response.writeHead(301, { location: '/repos/mona/shop' }).end();
      },
    });
    const { data } = await (await connectMcp(tollgate)).execute([
      WHO_AM_I,
      { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: { ...REPO, repo: 'old' } },
    ]);
    expect(data.results).toMatchObject([
      { error: expect.stringContaining('private address') },
      { response: { data: { full_name: 'mona/shop' } } },
    ]);
    expect(elsewhere.requests).toEqual([]);
  });

  test('a write whose reply is lost is not sent again, and says that its outcome is unknown', async () => {
    const { tollgate, github } = await startWithGitHub({
      beforeRelay: (_request, response) => response.destroy(),
    });
    const { data } = await (await connectMcp(tollgate)).execute([createIssue('Once')]);
    expect(data.results[0].error).toContain('may or may not have been made');
    expect(github.requests).toHaveLength(1);
  });
});

describe("a session's tool session", () => {
  test('cannot be deleted through the engine, and is deleted when the session ends', async () => {
    const { tollgate } = await startWithGitHub();
    const session = await tollgate.newSession(WITH_GITHUB);
    const path = `/api/v3/tool_router/session/${(await session.get()).tool_session_id}`;
    expect((await tollgate.get(path)).config.toolkits).toEqual({ enabled: ['github'] });
    expect((await tollgate.call('DELETE', path)).body.error).toMatchObject({
      status: 409,
      slug: 'tool_session_owned',
    });
    await session.act('end');
    expect((await tollgate.call('GET', path)).status).toBe(404);
  });

  test('is the only thing of the server that its placeholder reaches', async () => {
    const { tollgate } = await startWithGitHub();
    const [session, other] = [await tollgate.newSession(WITH_GITHUB), await tollgate.newSession(WITH_GITHUB)];
    const { url, headers } = await session.mcpServer();
    const key = `-H 'x-api-key: ${headers['x-api-key']}'`;
    expect((await session.curl(`${key} ${(await other.mcpServer()).url}`)).refusal).toBe(
      'placeholder_out_of_scope',
    );
    expect((await other.curl(`${key} ${url}`)).refusal).toBe('placeholder_out_of_scope');
    expect((await session.curl(`${key} ${new URL(url).origin}/v1/secrets`)).refusal).toBe(
      'placeholder_out_of_scope',
    );
    expect((await session.curl(`${key} --path-as-is ${url}/../../../v1/secrets`)).refusal).toBe(
      'ambiguous_path',
    );
    expect((await session.curl(`-H 'x-api-key: ${inParts(tollgate.key)}' ${url}`)).refusal).toBe(
      'host_not_allowed',
    );
    expect((await session.curl(`${key} ${url}`)).status).toBe(405);
  });

  test('holds permission rules against a shell too, however the call is written', async () => {
    const { tollgate, github } = await startWithGitHub();
    const session = await tollgate.newSession({
      ...WITH_GITHUB,
      permissions: { allow: ['mcp__composio'], deny: ['mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL'] },
    });
    const { url, headers } = await session.mcpServer();
    const post = (body, more = '') =>
      session.curl(`-H 'x-api-key: ${headers['x-api-key']}' ${more} --json '${body}' ${url}`);
    const call = JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools: [WHO_AM_I] } },
    });
    for (const body of [call, `[${call}]`, call.replace('MULTI', '\\u004dULTI')]) {
      expect((await post(body)).refusal).toBe('mcp_tool_denied');
    }
    expect((await post(call, "-H 'transfer-encoding: chunked'")).refusal).toBe('mcp_tool_denied');
    expect((await post(`${call} x`)).refusal).toBe('mcp_request_unreadable');
    expect(await session.callTool('COMPOSIO_MANAGE_CONNECTIONS', { toolkits: ['github'] })).toMatchObject({
      successful: true,
    });
    expect(github.requests).toEqual([]);
  });
});
