// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { GITHUB_TOKEN, REPO } from '../support/hosts.ts';
import { connectEnvironment, SESSIONS } from '../support/mcp.ts';
import { addPerson } from '../support/people.ts';
import { startWithGitHub } from '../support/server.ts';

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
    const codes = codesOf(client, createIssue(`Number ${toolSessions.length}`));
    const pending = async () => (await tollgate.get('/v1/approvals?status=pending')).data;
    await expect.poll(pending).toHaveLength(1);
    const [{ id, tool_session_id }] = await pending();
    toolSessions.push(tool_session_id);
    await save(tollgate, tighter, more);
    await tollgate.post(`/v1/approvals/${id}/approve`);
    expect(await codes).toEqual([code]);
  }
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
