// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/clock.ts';
import { rotateMasterKey } from '../../src/server/rotation.ts';
import { storedBytes } from '../support/cli.ts';
import { databaseVariables, dumpOf, failWrites, readTable } from '../support/database.ts';
import { GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { executeDirectly } from '../support/mcp.ts';
import { addPerson } from '../support/people.ts';
import { recordedCalls, recordedLines } from '../support/recorded-calls.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const ENGINE = '/api/v3.1';
const CREATE = 'GITHUB_CREATE_AN_ISSUE';
const SECRET = 'the-value-of-a-stored-secret';
const issue = (title, more) => ({ tool_slug: CREATE, arguments: { ...REPO, title, ...more } });

test('a call is on record before it is sent, with who made it, how it ended and where it went', async () => {
  const whileSent = [];
  const github = await startGitHub(async ({ method, body }, response) => {
    if (method !== 'POST') return;
    if (body.includes('Lost')) response.destroy();
    else if (body.includes('First')) whileSent.push(...(await recordedLines(tollgate)));
  });
  const gmail = await startHost('gmail.googleapis.com', (_request, response) =>
    response.end('{"id":"1","threadId":"1","emailAddress":"me@example.com"}'),
  );
  const clock = manualClock();
  const config = { limits: { approval_wait_seconds: 0, recorded_argument_chars: 1000 } };
  const tollgate = await startTollgate({ hosts: [github, gmail], clock, config });
  const account = await tollgate.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
  await tollgate.post('/v1/integrations/composio/gmail/connect', { token: 'the-token-of-the-mailbox' });
  await tollgate.post('/v1/secrets', { name: 'STORED', value: SECRET });
  const ada = await addPerson(tollgate, 'ada', 'admin');
  const user_id = (await ada.get('/v1/me')).workspace.id;
  const direct = async ({ tool_slug, arguments: args }) =>
    (await ada.call('POST', `${ENGINE}/tools/execute/${tool_slug}`, { user_id, arguments: args })).body;
  const recordOf = async (call) => tollgate.get(`/v1/tool_calls/${(await direct(call)).log_id}`);

  github.requests.length = 0;
  const first = await recordOf(issue('First', { body: `${GITHUB_TOKEN} ${SECRET} ${'x'.repeat(2000)}` }));
  expect(whileSent).toEqual([`api ${CREATE} unknown`]);
  expect(github.requests).toHaveLength(1);
  expect(first).toMatchObject({
    ...{
      toolkit: 'github',
      is_write: true,
      outcome: 'succeeded',
      code: null,
      duration_ms: expect.any(Number),
    },
    ...{ account_id: account.account_id, person_id: ada.id, user_id, session_id: null },
    targets: [{ kind: 'repositories', name: 'mona/shop' }],
    arguments: {
      title: 'First',
      body: expect.stringMatching(/^REDACTED REDACTED x+\[cut: \d+ more/),
    },
    arguments_cut: true,
    has_unknown_target: false,
  });
  const mail = {
    recipient_email: 'Grace <Grace@Private.example>',
    bcc: ['b@private.example'],
    subject: 'Hi',
    body: 'Hi',
  };
  expect((await recordOf({ tool_slug: 'GMAIL_SEND_EMAIL', arguments: mail })).targets).toEqual([
    { kind: 'emails', name: 'grace@private.example' },
    { kind: 'emails', name: 'b@private.example' },
  ]);
  expect(await recordOf(issue('Lost'))).toMatchObject({ outcome: 'unknown', code: 'upstream_unreachable' });
  expect(await recordOf(issue('No', { repo: 'gone' }))).toMatchObject({
    outcome: 'failed',
    code: 'app_error',
  });
  await direct({ tool_slug: `NO_${SECRET}`, arguments: { note: SECRET } });
  const exact = `{"user_id":"${user_id}","arguments":{"made_up":12345678901234567890}}`;
  const { log_id } = await ada.post(`${ENGINE}/tools/execute/${CREATE}`, exact);
  const stored = await fetch(`${tollgate.url}/v1/tool_calls/${log_id}`, {
    headers: { 'x-api-key': tollgate.key },
  });
  expect(await stored.text()).toContain('"made_up":12345678901234567890');
  const proxied = { connected_account_id: account.account_id, method: 'POST', body: { title: 'Raw' } };
  for (const endpoint of ['/repos/mona/shop/issues', '/graphql'])
    await ada.post(`${ENGINE}/tools/execute/proxy`, { ...proxied, endpoint });
  expect((await recordedCalls(tollgate)).slice(-4)).toMatchObject([
    { tool: expect.not.stringContaining(SECRET), toolkit: null, code: 'unknown_tool', duration_ms: null },
    { outcome: 'refused', code: 'invalid_arguments', account_id: account.account_id },
    { tool: 'GITHUB_PROXY_EXECUTE', targets: [{ name: 'mona/shop' }], has_unknown_target: true },
    { tool: 'GITHUB_PROXY_EXECUTE', targets: [], has_unknown_target: true, outcome: 'failed' },
  ]);

  // A credential that Tollgate does not hold is known by its name.
  const parameters = ['Authorization', 'Accept'].map((name) => ({ name, value: 'mine', type: 'header' }));
  const body = { config: { secret: 'mine' }, page_token: 'next' };
  await ada.call('POST', `${ENGINE}/tools/execute/proxy`, {
    ...proxied,
    endpoint: '/hooks',
    parameters,
    body,
  });
  await direct({ tool_slug: 'VERCEL_ADD_ENVIRONMENT_VARIABLE', arguments: { key: 'DB', value: 'mine' } });
  expect((await recordedCalls(tollgate)).slice(-2).map((call) => call.arguments)).toMatchObject([
    {
      parameters: [{ value: 'REDACTED' }, { value: 'mine' }],
      body: { config: { secret: 'REDACTED' }, page_token: 'next' },
    },
    { key: 'DB', value: 'REDACTED' },
  ]);

  // Whoever tries an account that is not theirs is on record too.
  const bob = await addPerson(tollgate, 'bob');
  for (const whose of [{ user_id }, { connected_account_id: account.account_id }])
    await bob.call('POST', `${ENGINE}/tools/execute/${CREATE}`, { ...whose, arguments: REPO });
  expect(await recordedLines(tollgate, { person_id: bob.id, target: 'mona/shop' })).toEqual([
    `api ${CREATE} refused permission_denied`,
    `api ${CREATE} refused not_found`,
  ]);

  // In a session, the person is whoever started the work.
  const composio = { toolkits: ['github'], require_approval: { tools: [CREATE] } };
  const session = ada.session((await tollgate.newSession({ tools: { composio } }, { tool_call_cap: 2 })).id);
  const inSession = { session_id: session.id };
  const read = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };
  await session.execute([issue('Held'), { tool_slug: 'GMAIL_SEND_EMAIL', arguments: {} }]);
  const [approval] = (await ada.get('/v1/approvals')).data;
  await ada.post(`/v1/approvals/${approval.id}/approve`);
  await session.execute([issue('Held')]);

  // What cannot be stored is neither sent nor counted.
  github.requests.length = 0;
  const mend = await failWrites(tollgate, 'insert on tool_calls');
  expect((await session.execute([read])).data.results[0].error_code).toBe('internal_error');
  expect((await direct(read)).error_code).toBe('internal_error');
  await mend();
  expect([github.requests, (await session.get()).tool_calls]).toEqual([[], 1]);

  await session.execute([read, read]).catch(() => 'The session may pause before it answers.');
  await expect
    .poll(() => recordedLines(tollgate, inSession))
    .toEqual([
      'sandbox GMAIL_SEND_EMAIL refused tool_not_allowed',
      `sandbox ${CREATE} refused approval_pending`,
      `sandbox ${CREATE} succeeded`,
      'sandbox GITHUB_GET_A_REPOSITORY succeeded',
      'sandbox GITHUB_GET_A_REPOSITORY refused tool_call_cap',
    ]);
  expect(
    (await recordedCalls(tollgate, inSession)).map((call) => [call.person_id, call.approval_id]),
  ).toEqual([null, approval.id, approval.id, null, null].map((id) => [ada.id, id]));

  // What an admin's key sends through someone's tool session is not put down to them.
  const adas = await ada.post('/v1/sessions', { environment_id: (await session.get()).environment_id });
  await executeDirectly(tollgate, tollgate.session(adas.id), [read]);
  const own = await ada.post(`${ENGINE}/tool_router/session`, { user_id });
  await tollgate.post(`${ENGINE}/tool_router/session/${own.session_id}/execute`, read);
  expect((await recordedCalls(tollgate)).slice(-2)).toMatchObject([
    { via: 'mcp', session_id: adas.id, person_id: null, outcome: 'succeeded' },
    { via: 'api', person_id: null, outcome: 'succeeded' },
  ]);

  // A flood of refusals is counted, and hides neither another kind of refusal nor a call that was sent.
  const { session_id } = await tollgate.post(`${ENGINE}/tool_router/session`, { user_id });
  const batch = (tools) =>
    tollgate.post(`${ENGINE}/tool_router/session/${session_id}/execute`, {
      tool_slug: 'COMPOSIO_MULTI_EXECUTE_TOOL',
      arguments: { tools },
    });
  await Promise.all(Array.from({ length: 5 }, () => batch(Array(50).fill({ tool_slug: 'FLOOD' }))));
  await batch([{ tool_slug: CREATE }, read]);
  const flood = await recordedCalls(tollgate, { tool: 'FLOOD' });
  expect([flood.length, flood.reduce((sum, call) => sum + call.later_refusals, 0)]).toEqual([200, 50]);
  expect((await recordedLines(tollgate)).slice(-2)).toEqual([
    `api ${CREATE} refused invalid_arguments`,
    'api GITHUB_GET_A_REPOSITORY succeeded',
  ]);

  // Nothing private is readable, a new master key finds the same calls, and the arguments go before the rows.
  await tollgate.close();
  const { dataDir } = tollgate;
  const readable = /private\.example|mona\/shop|x{50}|value-of-a-stored/gi;
  expect((storedBytes(dataDir) + dumpOf(dataDir)).match(readable)).toBeNull();
  await rotateMasterKey(dataDir, databaseVariables(dataDir));
  const later = await startTollgate({ dataDir, clock });
  const toGrace = () => recordedCalls(later, { target: 'GRACE@private.example' });
  expect(await toGrace()).toMatchObject([{ arguments: mail }]);
  clock.jump(31 * DAY);
  await expect.poll(toGrace).toMatchObject([{ arguments: null, targets: [{}, {}] }]);
  clock.jump(370 * DAY);
  await expect.poll(() => readTable(later, 'tool_calls')).toEqual([]);
  expect(await readTable(later, 'tool_call_targets')).toEqual([]);
});

test("the calls to an environment's own MCP server are on record, until the session has no room left", async () => {
  const host = await startHost('mcp.example', ({ body }, response) => {
    if (body.includes('hang_up')) return response.destroy();
    const answers = JSON.parse(body).map(({ id, params }) => ({
      jsonrpc: '2.0',
      id,
      result: { isError: params?.name !== 'edit' },
    }));
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answers.reverse()));
  });
  const tollgate = await startTollgate({ hosts: [host], config: { limits: { audit_bytes: 100_000 } } });
  const session = await tollgate.newSession({
    mcp_servers: [{ name: 'docs', url: 'https://mcp.example/mcp' }],
    permissions: { deny: ['mcp__docs__delete'] },
  });
  const params = (name) => ({ name, arguments: { repository: 'acme/shop' } });
  const post = (names) =>
    `curl -s --json '${JSON.stringify(names.map((name, id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: params(name) })))}' https://mcp.example/mcp`;
  const fifty = Array(50).fill('fill');
  const requests = [['edit', 'fail'], ['delete'], ['hang_up'], fifty, fifty, ['late']];
  // The error for another message with the same id must not pass for the call's.
  const withTwin = post(['edit']).replace('}]', '},{"jsonrpc":"2.0","id":0,"method":"none"}]');
  await session.sh([withTwin, ...requests.map(post)].join(';'));

  expect(host.requests).toHaveLength(5);
  expect(
    (await recordedLines(tollgate, { target: 'acme/shop' })).filter((line) => !line.includes('fill')),
  ).toEqual([
    'mcp_server mcp__docs__edit unknown upstream_unreachable',
    'mcp_server mcp__docs__edit succeeded',
    'mcp_server mcp__docs__fail failed app_error',
    'mcp_server mcp__docs__delete refused mcp_tool_denied',
    'mcp_server mcp__docs__hang_up unknown upstream_unreachable',
    'mcp_server mcp__docs__late refused rate_limited',
  ]);
});
