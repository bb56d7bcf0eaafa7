// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/clock.ts';
import { databaseOf } from '../support/database.ts';
import { GITHUB_TOKEN, REPO, startHost } from '../support/hosts.ts';
import { connectEnvironment, SESSIONS } from '../support/mcp.ts';
import { addPerson } from '../support/people.ts';
import { manualClock, startTollgate, startWithGitHub } from '../support/server.ts';

const NAME = 'daily work/é';
const PATH = `/environments/${encodeURIComponent(NAME)}/mcp`;
const WHO_AM_I = { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} };
const createIssue = (title) => ({ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title } });

const save = (tollgate, composio, more) =>
  tollgate.post('/v1/environments', {
    name: NAME,
    harness: 'command',
    command: ['sh'],
    tools: { composio },
    ...more,
  });
const codesOf = async ({ execute }, ...calls) =>
  (await execute(calls)).data.results.map(({ error_code }) => error_code ?? 'ran');

async function recordOf(tollgate) {
  await using db = await databaseOf(tollgate);
  const rows = await db
    .selectFrom('tool_calls')
    .select(['tool', 'person_id', 'outcome', 'code'])
    .orderBy('id')
    .execute();
  return rows.map(Object.values);
}

test("an environment's URL serves its tools by its current rules, and each caller has a tool session of their own", async () => {
  const { tollgate, github } = await startWithGitHub();
  const ada = await addPerson(tollgate, 'ada');
  const nobody = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'ci', kind: 'member' })).key);
  const problem = async (api) => (await api.call('POST', PATH, {})).body.error.message;
  await save(tollgate, undefined);
  expect(await problem(ada)).toContain('has no tools for an MCP client');

  await save(
    tollgate,
    { workbench: true },
    { permissions: { deny: ['mcp__composio__COMPOSIO_GET_TOOL_SCHEMAS'] } },
  );
  const [mine, again, theirs] = await Promise.all(
    [ada, ada, nobody].map((api) => connectEnvironment(api, NAME)),
  );
  expect(mine.client.getInstructions()).toContain(`the Tollgate environment "${NAME}"`);
  const hints = async () =>
    (await mine.client.listTools()).tools.map(({ title, annotations }) => [title, annotations.readOnlyHint]);
  expect(await hints()).toEqual([
    ['Search tools', true],
    ['Manage connections', false],
    ['Run app tools', false],
  ]);
  expect((await mine.call('GET_TOOL_SCHEMAS', { tool_slugs: [] })).error_code).toBe('mcp_tool_denied');
  expect((await mine.call('REMOTE_BASH_TOOL', { command: 'true' })).error).toContain(
    "runs in a session's sandbox",
  );
  const readPage = { tool_slug: 'COMPOSIO_SEARCH_FETCH_URL_CONTENT', arguments: { urls: [github.url] } };
  expect(await codesOf(mine, WHO_AM_I, readPage, createIssue(GITHUB_TOKEN))).toEqual([
    'ran',
    'tool_not_allowed',
    'invalid_request',
  ]);

  // As from a sandbox, only an admin can use the link, and nobody can remove an account.
  const connections = (request) =>
    mine.call('MANAGE_CONNECTIONS', { toolkits: [{ name: 'github', ...request }] });
  const { redirect_url } = (await connections({ action: 'add' })).data.results.github;
  expect(await (await fetch(redirect_url)).text()).toContain('Only an admin');
  expect((await connections({ action: 'remove' })).data.results.github.error_message).toContain(
    'may not remove',
  );

  await save(tollgate, { toolkits: ['github'], tags: ['readOnlyHint'] });
  expect(await codesOf(mine, WHO_AM_I, createIssue('No'))).toEqual(['ran', 'tool_not_allowed']);
  expect((await hints()).at(-1)).toEqual(['Run app tools', true]);

  // A rule that is tightened while a call waits holds for that call.
  const askFirst = { toolkits: ['github'], require_approval: { tags: ['createHint'] } };
  const toolSessions = [];
  for (const [client, tighter, more, code] of [
    [mine, { toolkits: ['github'], tags: ['readOnlyHint'] }, {}, 'tool_not_allowed'],
    [again, askFirst, { permissions: { deny: ['mcp__composio'] } }, 'mcp_tool_denied'],
    [theirs, { toolkits: ['github'], preset: 'direct_tools' }, {}, 'tool_not_allowed'],
  ]) {
    await save(tollgate, askFirst);
    // The call that asks waits only briefly. Its twin waits in full, however slow the machine.
    const codes = Promise.all(
      [1, 2].map(() => codesOf(client, createIssue(`Number ${toolSessions.length}`))),
    );
    const pending = async () => (await tollgate.get('/v1/approvals?status=pending')).data;
    await expect.poll(pending).toHaveLength(1);
    const [{ id, tool_session_id }] = await pending();
    toolSessions.push(tool_session_id);
    await save(tollgate, tighter, more);
    await tollgate.post(`/v1/approvals/${id}/approve`);
    expect(await codes).toContainEqual([code]);
  }
  await save(tollgate, askFirst, { permissions: { allow: ['mcp__composio__COMPOSIO_SEARCH_TOOLS'] } });
  expect((await mine.execute([createIssue('Denied')])).error_code).toBe('mcp_tool_denied');
  expect((await recordOf(tollgate)).at(-1)).toEqual([
    'GITHUB_CREATE_AN_ISSUE',
    ada.id,
    'refused',
    'mcp_tool_denied',
  ]);
  expect(await github.issues()).toEqual([]);
  expect(toolSessions.map((id) => id === toolSessions[0])).toEqual([true, true, false]);
  for (const path of [`${SESSIONS}/${toolSessions[0]}`, `/tool_router/${toolSessions[0]}/mcp`])
    expect((await tollgate.call('GET', path)).status).toBe(404);

  // Ada has no account of her own, and is not given the workspace's.
  const { id } = await save(tollgate, { toolkits: ['github'], accounts: 'personal' });
  expect(await codesOf(mine, WHO_AM_I)).toEqual(['no_connected_account']);
  expect(await problem(nobody)).toContain('this key belongs to nobody');

  await tollgate.delete(`/v1/environments/${id}`);
  expect((await ada.call('POST', PATH, {})).status).toBe(404);
  await expect
    .poll(async () => (await tollgate.get('/v1/approvals')).data.map(({ error }) => error?.code))
    .toEqual(Array(3).fill('session_ended'));
});

test("the daily cap is exact across a person's keys and the replicas, and the calls are charged", async () => {
  const clock = manualClock();
  const config = { pricing: { require_credit: true, tool_call_usd_per_1k: 1 } };
  const { tollgate: a, github } = await startWithGitHub({ clock, config });
  const b = await startTollgate({ clock, config, hosts: [github], dataDir: a.dataDir });
  const [ada, bob] = [await addPerson(a, 'ada'), await addPerson(a, 'bob')];
  const second = b.as((await ada.post('/v1/api_keys', { name: 'second', kind: 'member' })).key);
  await save(a, { toolkits: ['github'] }, { mcp_clients: { daily_tool_call_cap: 7 } });
  const [one, two, bobs] = await Promise.all([ada, second, bob].map((api) => connectEnvironment(api, NAME)));
  expect(await codesOf(one, WHO_AM_I)).toEqual(['insufficient_credits']);
  await a.post('/v1/billing/credits', { amount_usd: 1 });

  // This replica's GitHub speaks no TLS, so its call is counted, never sent, and taken back.
  const noTls = { connectTo: { 'api.github.com:443': (await startHost()).address } };
  const cutOff = await startTollgate({ clock, config, hosts: [noTls], dataDir: a.dataDir });
  const lost = await connectEnvironment(cutOff.as(ada.key), NAME);
  const unsent = await codesOf(lost, createIssue('Lost'));
  expect(unsent).toEqual(['upstream_unreachable']);
  const before = github.requests.length;
  const codes = await Promise.all(
    [one, two, one, two].map((client) => codesOf(client, WHO_AM_I, WHO_AM_I, WHO_AM_I)),
  );
  expect(codes.flat().sort()).toEqual([...Array(5).fill('daily_tool_call_cap'), ...Array(7).fill('ran')]);
  expect(github.requests.length - before).toBe(7);
  expect(JSON.stringify(await two.execute([WHO_AM_I]))).toContain('starts again at 2030-01-02T00:00:00.000Z');
  expect((await recordOf(a)).at(-1)).toEqual([WHO_AM_I.tool_slug, ada.id, 'refused', 'daily_tool_call_cap']);
  expect(await codesOf(bobs, WHO_AM_I)).toEqual(['ran']);
  clock.jump(DAY);
  expect(await codesOf(one, WHO_AM_I)).toEqual(['ran']);

  const usage = (await a.get('/v1/usage/daily')).data.filter(({ environment }) => environment === NAME);
  expect(usage).toMatchObject([
    { toolkit: 'github', tool_calls: 8, tool_calls_usd: 0.008 },
    { toolkit: 'github', tool_calls: 1, tool_calls_usd: 0.001 },
  ]);
  await b.close();
  const { data } = await a.get('/v1/billing/transactions');
  expect(data.map(({ amount_usd }) => amount_usd).sort()).toEqual([-0.001, -0.001, -0.007, 1]);
  expect(data.find(({ amount_usd }) => amount_usd === -0.007).description).toBe(
    `Tool calls from MCP clients of ada@example.com, in ${NAME} on 2030-01-01`,
  );

  // Past a day's allowance, unsent calls stay counted, so that the cap ends a loop of them.
  await using db = await databaseOf(a);
  await db.updateTable('endpoint_days').set({ calls: 5, taken_back: 9999 }).execute();
  const loop = [];
  for (let turn = 0; turn < 4; turn++) loop.push(...(await codesOf(lost, createIssue('Lost'))));
  expect(loop).toEqual([...Array(3).fill('upstream_unreachable'), 'daily_tool_call_cap']);
});

test('the hosted backend says that it serves no MCP client', async () => {
  const variables = { COMPOSIO_API_KEY: 'a-key-that-is-never-sent' };
  const composio = { backend: 'hosted', base_url: `http://${(await startHost()).address}` };
  const tollgate = await startTollgate({ config: { composio }, variables });
  await save(tollgate, { toolkits: ['github'] });
  expect((await tollgate.call('POST', PATH, {})).body.error.message).toContain('only a sandbox can use');
});
