import { describe, expect, test } from 'vitest';
import { batch, CREATE, callTools, READ, startHosted } from '../support/backends.ts';
import { GITHUB_TOKEN } from '../support/hosts.ts';
import { startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const INTEGRATIONS = '/v1/integrations/composio';
const counts = async (session) => (await session.events('usage')).map(({ data }) => data.count);

/** `service` is the server that holds the tool sessions and the accounts. */
const BACKENDS = {
  'built-in': () => startWithGitHub().then((started) => ({ ...started, service: started.tollgate })),
  hosted: startHosted,
};

describe.each(Object.entries(BACKENDS))('the %s backend', (_name, start) => {
  test('runs filtered tools as the workspace, counts only app tools, and deletes its tool session at the end', async () => {
    const { tollgate, service, github } = await start();
    const composio = {
      toolkits: ['GitHub'],
      tools: { github: { disable: ['GITHUB_CREATE_A_PULL_REQUEST'] } },
    };
    const session = await tollgate.newSession({ tools: { composio } });
    const [schemas, connections, ran] = await callTools(session, [
      ['COMPOSIO_GET_TOOL_SCHEMAS', { tool_slugs: [READ.tool_slug, 'GITHUB_CREATE_A_PULL_REQUEST'] }],
      ['COMPOSIO_MANAGE_CONNECTIONS', { toolkits: ['github'] }],
      batch([CREATE, READ, { ...READ, arguments: { owner: 'mona', repo: 'missing' } }]),
    ]);
    expect(Object.keys(schemas.data.tool_schemas)).toEqual([READ.tool_slug]);
    expect(connections.data.results.github.status).toBe('active');
    expect(ran.data).toMatchObject({ success_count: 2, error_count: 1 });
    expect(await github.issues()).toMatchObject([{ user: { login: 'mona' } }]);
    // A write that waits for its turn is counted apart from the reads.
    expect((await counts(session)).reduce((sum, count) => sum + count)).toBe(3);
    await expect
      .poll(async () => (await tollgate.get('/v1/billing/transactions')).data)
      .toContainEqual(expect.objectContaining({ kind: 'tool_calls', amount_usd: -0.0015 }));

    const toolSession = `/api/v3.1/tool_router/session/${(await session.get()).tool_session_id}`;
    expect((await service.get(toolSession)).config).toMatchObject({ workbench: { enable: false } });
    await session.act('end');
    expect((await service.call('GET', toolSession)).status).toBe(404);
  });

  test('trims a batch to the cap, pauses, and refuses the next tool after a resume', async () => {
    const { tollgate, github } = await start();
    const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 2 });
    const [trimmed] = await callTools(session, [batch(Array(5).fill(READ))]);
    expect(trimmed).toMatchObject({
      successful: false,
      data: { total_count: 5, success_count: 2, error_count: 3 },
    });
    expect(trimmed.data.results.map(({ index, error_code }) => [index, error_code])).toEqual(
      [0, 1, 2, 3, 4].map((index) => [index, index < 2 ? undefined : 'tool_call_cap']),
    );
    await expect.poll(session.get).toMatchObject({ status: 'paused', failure_code: 'tool_call_cap' });

    await session.act('resume');
    const [refused] = await callTools(session, [batch([READ])]);
    expect(refused.data.results).toMatchObject([{ error_code: 'tool_call_cap' }]);
    expect(await session.get()).toMatchObject({ status: 'paused', tool_calls: 2 });
    expect(github.requests).toHaveLength(2);
  });

  test('counts direct tools, holds the cap against calls that race, and holds rules that name one', async () => {
    const { tollgate, github } = await start();
    const tools = { github: { enable: [READ.tool_slug, CREATE.tool_slug] } };
    const session = await tollgate.newSession(
      {
        tools: { composio: { toolkits: ['github'], tools, preset: 'direct_tools' } },
        permissions: { deny: [`mcp__composio__${CREATE.tool_slug}`] },
      },
      { tool_call_cap: 4 },
    );
    const reads = Array(12).fill([READ.tool_slug, READ.arguments]);
    const [denied, ...results] = await callTools(session, [[CREATE.tool_slug, CREATE.arguments], ...reads]);
    expect(denied.error.code).toBe('mcp_tool_denied');
    expect(results.filter(({ successful }) => successful)).toHaveLength(4);
    expect(results.filter(({ error }) => /cap of 4/.test(error))).toHaveLength(8);
    expect([github.requests.length, await counts(session)]).toEqual([4, [1, 1, 1, 1]]);
  });

  test('lets an agent list and add accounts, and never rename or remove one', async () => {
    const { tollgate, account } = await start();
    const session = await tollgate.newSession(WITH_GITHUB);
    const { account_id } = account;
    const manage = (action) => [
      'COMPOSIO_MANAGE_CONNECTIONS',
      { toolkits: [{ name: 'github', action, account_id, alias: 'new' }] },
    ];
    const [listed, added, ...changes] = await callTools(
      session,
      ['list', 'add', 'rename', 'remove'].map(manage),
    );
    expect(listed.data.results.github.accounts).toContainEqual(expect.objectContaining({ id: account_id }));
    expect(added.data.results.github.redirect_url).toContain('/link/');
    for (const change of changes) expect(JSON.stringify(change)).toContain('This session may not');
    expect((await tollgate.get(INTEGRATIONS)).data).toMatchObject([
      { alias: 'new', status: 'INITIATED' },
      { account_id, alias: null, status: 'ACTIVE' },
    ]);
  });

  test("connects, lists, pins and disconnects accounts, and none of another workspace's", async () => {
    const { tollgate, account } = await start();
    const other = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
    const connect = `${INTEGRATIONS}/github/connect`;
    const work = await other.post(connect, { token: ` ${GITHUB_TOKEN}\n`, alias: 'work' });
    const linked = await other.post(connect, { callback_url: 'https://app.example/done' });
    expect([work, linked]).toMatchObject([
      { toolkit: 'github', alias: 'work', status: 'ACTIVE', redirect_url: null },
      { status: 'INITIATED', redirect_url: expect.stringContaining('/link/') },
    ]);
    expect((await other.get(`${INTEGRATIONS}/github`)).token_directions).toEqual(expect.any(String));
    expect((await other.call('POST', `${INTEGRATIONS}/nosuchapp/connect`)).body.error.code).toBe(
      'unknown_toolkit',
    );
    const page = (query) => other.get(`${INTEGRATIONS}?limit=1${query}`);
    expect([await page(''), await page(`&after=${linked.account_id}`)]).toMatchObject([
      { data: [{ account_id: linked.account_id }], has_more: true },
      { data: [{ account_id: work.account_id }], has_more: false },
    ]);

    const pinned = (github) => other.newSession({ tools: { composio: { connected_accounts: { github } } } });
    await expect(pinned(account.account_id)).rejects.toThrow('no_connected_account');
    expect((await callTools(await pinned('work'), [batch([READ])]))[0].successful).toBe(true);
    expect((await other.call('DELETE', `${INTEGRATIONS}/${account.account_id}`)).status).toBe(404);
    expect(await other.delete(`${INTEGRATIONS}/${work.account_id}`)).toMatchObject({
      revoked: false,
      message: expect.stringContaining('revoke it at'),
    });
    expect((await other.get(INTEGRATIONS)).data).toHaveLength(1);
    expect((await tollgate.get(INTEGRATIONS)).data).toMatchObject([{ account_id: account.account_id }]);
  });
});
