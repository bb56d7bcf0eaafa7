import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/base/clock.ts';
import {
  batch,
  COMPOSIO_KEY,
  callTools,
  postMessages,
  READ,
  startHosted,
  toolCall,
} from '../support/backends.ts';
import { storedBytes } from '../support/cli.ts';
import { GITHUB_TOKEN, startHost } from '../support/hosts.ts';
import { scrape } from '../support/metrics.ts';
import { recordedLines } from '../support/recorded-calls.ts';
import { manualClock, startTollgate, WITH_GITHUB } from '../support/server.ts';

const INTEGRATIONS = '/v1/integrations/composio';
const HOSTED = { config: { composio: { backend: 'hosted' } }, variables: { COMPOSIO_API_KEY: COMPOSIO_KEY } };

const reply = (status, body) => (_request, response) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const outage = reply(503, { error: { message: `Down for ${COMPOSIO_KEY}` } });
const only = (pattern, fault) => (request, response) =>
  pattern.test(`${request.method} ${request.url}`) && fault(request, response);
const deletions = ({ requests }) => requests.filter(({ method }) => method === 'DELETE');
const counts = async (session) => (await session.events('usage')).map(({ data }) => data.count);
const isAt = async (service, id) =>
  (await service.call('GET', `/api/v3.1/tool_router/session/${id}`)).status === 200;

test("the operator's key goes to the session's own MCP URL alone, and neither it nor a grant is stored", async () => {
  const { tollgate, composio } = await startHosted();
  const [session, other] = [await tollgate.newSession(WITH_GITHUB), await tollgate.newSession(WITH_GITHUB)];
  const { url, headers } = await session.mcpServer();
  expect(url).toBe(`https://backend.composio.dev/tool_router/${(await session.get()).tool_session_id}/mcp`);

  const elsewhere = [
    'https://backend.composio.dev/api/v3.1/connected_accounts',
    (await other.mcpServer()).url,
    `${url}/../../../api/v3.1/connected_accounts`,
    `${url}/below`,
    `${url}?user_id=someone`,
  ];
  composio.requests.length = 0;
  const curl = `curl -s --path-as-is -o /dev/null -w '%{http_code} ' -H 'x-api-key: ${headers['x-api-key']}'`;
  const { stdout } = await session.sh(elsewhere.map((each) => `${curl} '${each}'`).join(';'));
  expect([stdout, composio.requests]).toEqual(['403 '.repeat(5), []]);

  composio.fault = outage;
  const [echoed] = await callTools(session, [batch([READ])]);
  expect(composio.requests[0].headers['x-api-key']).toBe(COMPOSIO_KEY);
  expect(echoed.error.message).toBe(`Down for ${headers['x-api-key']}`);
  for (const secret of [COMPOSIO_KEY, GITHUB_TOKEN]) {
    expect(storedBytes(tollgate.dataDir) + tollgate.logs).not.toContain(secret);
  }
});

describe('counting at the proxy', () => {
  test('takes the count back on an error status or a JSON-RPC error, and keeps it when the outcome is unknown', async () => {
    const { tollgate, composio } = await startHosted();
    const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 2 });
    for (const fault of [
      outage,
      reply(200, { jsonrpc: '2.0', id: 1, error: { code: -32603, message: 'No' } }),
    ]) {
      composio.fault = fault;
      await callTools(session, [batch([READ, READ, READ])]);
    }
    expect(await session.get()).toMatchObject({ status: 'idle', tool_calls: 0 });
    composio.fault = (_request, response) => response.destroy();
    expect(await callTools(session, [batch([READ])])).toMatchObject([
      { error: { code: 'upstream_unreachable' } },
    ]);
    expect(await counts(session)).toEqual([2, -2, 2, -2, 1]);
    const usd = (await tollgate.get(`${session.path}/usage`)).tool_calls_usd;
    expect((await tollgate.get('/v1/usage/daily')).data).toMatchObject([
      { tool_calls: 1, tool_calls_usd: usd },
    ]);
    await expect
      .poll(async () =>
        (await tollgate.get('/v1/billing/transactions')).data.filter(({ kind }) => kind === 'tool_calls'),
      )
      .toMatchObject([{ amount_usd: -usd }]);
  });

  test('the metrics have each outcome, under no name that the agent chose', async () => {
    const { tollgate, composio } = await startHosted();
    const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 3 });
    composio.fault = outage;
    await callTools(session, [batch([READ])]);
    composio.fault = undefined;
    await callTools(session, [batch([READ, { tool_slug: 'MADE_UP', arguments: {} }, READ, READ])]);
    await expect
      .poll(() => scrape(tollgate))
      .toMatchObject({
        'tollgate_tool_calls_total{toolkit="hosted",outcome="success"}': 2,
        'tollgate_tool_calls_total{toolkit="hosted",outcome="failure"}': 2,
        'tollgate_tool_refusals_total{code="tool_call_cap"}': 1,
        tollgate_tool_calls_in_flight: 0,
      });
    expect(await recordedLines(tollgate)).toEqual([
      `hosted ${READ.tool_slug} failed app_error`,
      `hosted ${READ.tool_slug} succeeded`,
      'hosted MADE_UP failed app_error',
      `hosted ${READ.tool_slug} succeeded`,
      `hosted ${READ.tool_slug} refused tool_call_cap`,
    ]);
  });

  test('takes the count back when the call never left, for a service that only base_url names', async () => {
    const service = await startTollgate({ variables: { TOLLGATE_API_KEY: COMPOSIO_KEY } });
    const tollgate = await startTollgate({
      ...HOSTED,
      config: { composio: { backend: 'hosted', base_url: service.url } },
    });
    const session = await tollgate.newSession(WITH_GITHUB);
    await service.close();
    await callTools(session, [batch([READ])]);
    await expect.poll(() => counts(session)).toEqual([1, -1]);
  });

  test('does not charge for a call that may yet be taken back', async () => {
    const { tollgate, composio } = await startHosted({ clock: manualClock() });
    const session = await tollgate.newSession(WITH_GITHUB);
    const release = Promise.withResolvers();
    composio.fault = (request, response) => release.promise.then(() => outage(request, response));
    const call = callTools(session, [batch([READ])]);
    await expect.poll(session.get).toMatchObject({ tool_calls: 1 });
    await session.sh('true');
    release.resolve();
    await call;
    await session.act('end');
    expect((await tollgate.get('/v1/billing/transactions')).data).toEqual([]);
  });

  test('sends nothing that Composio could read as more tools, or as a change of accounts', async () => {
    const { tollgate, composio } = await startHosted();
    const session = await tollgate.newSession(WITH_GITHUB);
    const [name] = batch([]);
    const removal = { toolkits: [{ name: 'github', action: 'remove' }] };
    const calls = [
      [name, { tools: JSON.stringify([READ]) }],
      [name, JSON.stringify({ tools: [READ] })],
      [name, { tools: [READ], Tools: [READ, READ] }],
      batch(Array(51).fill(READ)),
      batch([{ tool_slug: name.toLowerCase(), arguments: { tools: [READ, READ] } }]),
      batch([{ tool_slug: 'COMPOSIO_MANAGE_CONNECTIONS', arguments: removal }]),
      ['composio_manage_connections ', removal],
      ['COMPOSIO_MANAGE_CONNECTIONS', { toolkits: [{ name: 'github', Action: 'Remove' }] }],
      ['COMPOSIO_MANAGE_CONNECTIONS', { toolkits: [JSON.stringify(removal.toolkits[0])] }],
      ['COMPOSIO_REMOTE_BASH_TOOL', { command: 'true' }],
    ];
    composio.requests.length = 0;
    const replies = await postMessages(session, [...calls.map(toolCall), [toolCall(batch([READ]))]]);
    expect(replies.filter(({ error }) => !error)).toEqual([]);
    expect([composio.requests, await counts(session)]).toEqual([[], []]);
  });
});

describe('an outage', () => {
  test('at the start is a 502 that leaves nothing behind, here or there', async () => {
    const { tollgate, composio, service } = await startHosted();
    const made = [];
    const withUrl = (url) => (json) => {
      if (json.mcp) made.push(json.session_id);
      return { ...json, mcp: { url: url.replace('ID', json.session_id) } };
    };
    const troubles = [
      { fault: outage },
      { fault: reply(401, { error: { message: 'Invalid key' } }) },
      { fault: (_request, response) => response.end('<html>') },
      { fault: (_request, response) => response.destroy() },
      { rewrite: withUrl('https://elsewhere.example/tool_router/ID/mcp') },
      { rewrite: withUrl('https://backend.composio.dev/') },
    ];
    for (const { fault, rewrite } of troubles) {
      Object.assign(composio, { fault, rewrite });
      const { message } = await tollgate.newSession(WITH_GITHUB).catch((error) => error);
      expect(message).toMatch(/sessions: 502 .*composio_unavailable/);
      expect(message).not.toContain(COMPOSIO_KEY);
    }
    expect((await tollgate.get('/v1/sessions')).data).toEqual([]);
    expect(
      readdirSync(tollgate.dataDir, { recursive: true }).filter((path) => path.includes('ses_')),
    ).toEqual([]);
    expect(await Promise.all(made.map((id) => isAt(service, id)))).toEqual([false, false]);
  });

  test('at the end holds up nothing, and the deletion is tried again until it is taken, over a restart', async () => {
    const clock = manualClock();
    const { tollgate, composio, service, restart } = await startHosted({ clock });
    const session = await tollgate.newSession(WITH_GITHUB);
    composio.fault = outage;
    const { status, tool_session_id } = await session.act('end');
    expect([status, await isAt(service, tool_session_id)]).toEqual(['ended', true]);
    await tollgate.close();

    // The operator has gone back to the built-in backend, and kept the key.
    composio.fault = undefined;
    clock.advance(HOUR);
    await (await restart()).close();
    expect(await isAt(service, tool_session_id)).toBe(false);
    clock.advance(HOUR);
    await (await restart()).close();
    expect(deletions(composio)).toHaveLength(2);
  });

  test('keeps an account that could not be revoked, and a disconnect revokes before it deletes', async () => {
    const { tollgate, composio, account } = await startHosted();
    const path = `${INTEGRATIONS}/${account.account_id}`;
    composio.fault = only(/revoke$/, outage);
    expect((await tollgate.call('DELETE', path)).body.error.code).toBe('composio_unavailable');
    expect(deletions(composio)).toEqual([]);
    composio.fault = only(/revoke$/, reply(200, { revoked_tokens: ['access_token'] }));
    expect(await tollgate.delete(path)).toMatchObject({ revoked: true });
    expect((await tollgate.get(INTEGRATIONS)).data).toEqual([]);
  });
});

test("accounts are read from every page, and another user's is left out though Composio lists it", async () => {
  const accounts = ['a', 'b', 'c'].map((id, at) => ({
    id,
    toolkit: { slug: 'gmail' },
    status: 'ACTIVE',
    created_at: `203${at}-01-01`,
  }));
  const pages = {
    null: { items: [accounts[0], { ...accounts[1], user_id: 'ws_other' }], next_cursor: 'two' },
    two: { items: [accounts[2]], next_cursor: null },
  };
  const composio = await startHost('backend.composio.dev', (request, response) =>
    reply(200, pages[new URL(request.url, 'https://any').searchParams.get('cursor')])(request, response),
  );
  const tollgate = await startTollgate({ ...HOSTED, hosts: [composio] });
  expect((await tollgate.get(INTEGRATIONS)).data).toMatchObject([{ account_id: 'c' }, { account_id: 'a' }]);
  expect(composio.requests[1].url).toContain(`user_ids=${(await tollgate.get('/v1/me')).workspace.id}`);
  expect((await tollgate.call('DELETE', `${INTEGRATIONS}/b`)).status).toBe(404);
  expect(await tollgate.get(`${INTEGRATIONS}?limit=1`)).toMatchObject({
    data: [{ account_id: 'c' }],
    has_more: true,
  });
  pages.two.items = [];
  expect((await tollgate.get(`${INTEGRATIONS}?after=c`)).data).toMatchObject([{ account_id: 'a' }]);
  pages.two.next_cursor = 'two';
  expect((await tollgate.call('GET', INTEGRATIONS)).status).toBe(502);
});

test('a session stays with the backend that it began with, or fails clearly', async () => {
  const { tollgate, composio, github, restart } = await startHosted();
  const { id } = await tollgate.newSession(WITH_GITHUB);
  await tollgate.close();

  const builtIn = await restart({ hosts: [composio, github] });
  expect(await callTools(builtIn.session(id), [batch([READ])])).toMatchObject([{ successful: true }]);
  await builtIn.post(`${INTEGRATIONS}/github/connect`, { token: GITHUB_TOKEN });
  const local = await builtIn.newSession(WITH_GITHUB);
  await builtIn.close();

  const elsewhere = await startHost('composio.example');
  const moved = await restart({
    hosts: [composio, github, elsewhere],
    config: { composio: { backend: 'hosted', base_url: 'https://composio.example/api/v3.1/' } },
  });
  composio.requests.length = 0;
  expect(await callTools(moved.session(local.id), [batch([READ])])).toMatchObject([{ successful: true }]);
  expect((await moved.session(id).run('true')).error).toEqual({
    code: 'composio_unavailable',
    message: expect.stringContaining('began at https://backend.composio.dev'),
  });
  for (const each of [id, local.id]) expect((await moved.session(each).act('end')).status).toBe('ended');
  expect([composio.requests, elsewhere.requests]).toEqual([[], []]);
});

describe('settings', () => {
  test('Composio judges the slugs, and what it cannot honour is refused when the environment is saved', async () => {
    const composio = await startHost(
      'backend.composio.dev',
      reply(400, { error: { message: 'No toolkit onlythere' } }),
    );
    const tollgate = await startTollgate({ ...HOSTED, hosts: [composio] });
    const refusals = [
      [
        { require_approval: { tags: ['createHint'] } },
        'require_approval is not supported with hosted Composio',
      ],
      [{ accounts: 'personal' }, 'accounts is not supported with hosted Composio'],
      [{ manage_connections: { enable_connection_removal: true } }, 'may not remove'],
      [{ toolkits: ['gmail'], tools: { slack: { enable: [] } } }, 'leaves slack out'],
      [{ preset: 'direct_tools' }, 'must list the toolkits'],
      [{}, 'can never apply', ['mcp__composio__ONLYTHERE_SEND']],
      [{}, 'Did you mean "COMPOSIO_SEARCH_TOOLS"', ['mcp__composio__COMPOSIO_SEARCH_TOOL']],
    ];
    for (const [settings, message, deny] of refusals) {
      await expect(
        tollgate.newSession({ tools: { composio: settings }, permissions: { deny } }),
      ).rejects.toThrow(new RegExp(`environments: 400 .*${message.replaceAll('"', '.."?')}`));
    }
    expect(composio.requests).toEqual([]);

    const settings = {
      toolkits: ['OnlyThere'],
      tools: { onlythere: { enable: ['onlythere_send'] } },
      workbench: true,
    };
    await expect(tollgate.newSession({ tools: { composio: settings } })).rejects.toThrow(
      /sessions: 400 .*No toolkit onlythere/,
    );
    expect(JSON.parse(composio.requests[0].body)).toEqual({
      user_id: (await tollgate.get('/v1/me')).workspace.id,
      toolkits: { enable: ['onlythere'] },
      tools: { onlythere: { enable: ['ONLYTHERE_SEND'] } },
      manage_connections: {
        enable: true,
        enable_wait_for_connections: false,
        enable_connection_removal: false,
      },
      workbench: { enable: true, enable_proxy_execution: false },
      search: { enable: true },
      execute: { enable_multi_execute: true },
    });
  });

  test('the server does not start without a key, and with agent_tools off asks Composio nothing', async () => {
    await expect(startTollgate({ config: HOSTED.config })).rejects.toThrow('COMPOSIO_API_KEY');
    const composio = await startHost('backend.composio.dev');
    const tollgate = await startTollgate({
      ...HOSTED,
      config: { ...HOSTED.config, agent_tools: false },
      hosts: [composio],
    });
    const attempts = [
      () => tollgate.newSession(WITH_GITHUB),
      () => tollgate.newSession({ tools: { veri: true } }),
      () => tollgate.get(INTEGRATIONS),
      () => tollgate.post(`${INTEGRATIONS}/github/connect`),
      () => tollgate.delete(`${INTEGRATIONS}/ca_any`),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toThrow(/400 .*agent_tools_disabled/);
    expect(composio.requests).toEqual([]);
  });
});
