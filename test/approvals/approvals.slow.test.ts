import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/base/clock.ts';
import { callScript } from '../support/api.ts';
import { OTHER_GITHUB_TOKEN, REPO } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { manualClock, startTollgate, startWithGitHub } from '../support/server.ts';

const ASK_FIRST = { toolkits: ['github'], require_approval: { tags: ['createHint'] } };
const IMPATIENT = { config: { limits: { approval_wait_seconds: 0 } } };
const WHO_AM_I = { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} };
const createIssue = (title, more) => ({
  tool_slug: 'GITHUB_CREATE_AN_ISSUE',
  arguments: { ...REPO, title },
  ...more,
});

const pending = async (tollgate) => (await tollgate.get('/v1/approvals?status=pending')).data;
const codesOf = async ({ execute }, ...calls) =>
  (await execute(calls)).data.results.map(({ error_code }) => error_code ?? 'ran');

async function nextPending(tollgate) {
  await expect.poll(() => pending(tollgate)).not.toEqual([]);
  return (await pending(tollgate))[0];
}

test('a write waits while the rest of its batch goes ahead, and runs when a member approves it', async () => {
  const { tollgate, github, account } = await startWithGitHub();
  const session = await tollgate.newSession({ tools: { composio: ASK_FIRST } });
  const reply = session.execute([createIssue('Héllo'), WHO_AM_I]);
  const approval = await nextPending(tollgate);
  expect(approval).toMatchObject({
    session_id: session.id,
    tool_slug: 'GITHUB_CREATE_AN_ISSUE',
    account_id: account.account_id,
    arguments: { ...REPO, title: 'Héllo' },
  });
  await expect.poll(() => github.requests.map(({ url }) => url)).toEqual(['/user']);
  expect((await session.get()).tool_calls).toBe(1);

  const member = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'Ada', kind: 'member' })).key);
  await member.post(`/v1/approvals/${approval.id}/approve`);
  expect((await reply).error).toBeNull();
  expect([(await github.issues()).length, (await session.get()).tool_calls]).toEqual([1, 2]);
  expect(
    (await session.events())
      .filter(({ type }) => type.startsWith('approval'))
      .map(({ type, data }) => [type, data.status, data.decided_by]),
  ).toEqual([
    ['approval.requested', 'pending', null],
    ['approval.decided', 'approved', 'Ada'],
    ['approval.outcome', 'approved', 'Ada'],
  ]);
  expect((await member.call('POST', `/v1/approvals/${approval.id}/deny`)).body.error.code).toBe(
    'wrong_status',
  );
});

describe('an approval', () => {
  test('covers one tool session, tool, account and set of arguments, once', async () => {
    const { tollgate, github, account } = await startWithGitHub(IMPATIENT);
    await tollgate.post('/v1/integrations/composio/github/connect', {
      token: OTHER_GITHUB_TOKEN,
      alias: 'bot',
    });
    const [session, other] = [await connectMcp(tollgate, ASK_FIRST), await connectMcp(tollgate, ASK_FIRST)];
    const call = createIssue('A', { account: account.account_id });
    expect(await codesOf(session, call, call)).toEqual(['approval_pending', 'approval_pending']);
    const [approval, ...others] = await pending(tollgate);
    expect(others).toEqual([]);
    await tollgate.post(`/v1/approvals/${approval.id}/approve`);

    expect(await codesOf(other, call)).toEqual(['approval_pending']);
    expect(
      await codesOf(
        session,
        { ...call, account: 'bot' },
        { ...call, arguments: { ...call.arguments, body: '' } },
      ),
    ).toEqual(['approval_pending', 'approval_pending']);
    expect(github.requests).toEqual([]);
    const reordered = { ...call, arguments: { title: 'A', ...REPO } };
    expect((await codesOf(session, reordered, call, call)).filter((code) => code === 'ran')).toHaveLength(1);
    expect(await codesOf(session, call)).toEqual(['approval_pending']);
    expect(await github.issues()).toMatchObject([{ title: 'A', user: { login: 'mona' } }]);
  });

  test('does not outrank a filter that was set while it waited', async () => {
    const { tollgate, github } = await startWithGitHub();
    const session = await connectMcp(tollgate, ASK_FIRST);
    const codes = codesOf(session, createIssue('A'));
    const { id } = await nextPending(tollgate);
    await tollgate.patch(session.path, { tags: ['readOnlyHint'] });
    await tollgate.post(`/v1/approvals/${id}/approve`);
    expect([await codes, github.requests]).toEqual([['tool_not_allowed'], []]);
  });

  test('is kept when the cap refuses its call', async () => {
    const { tollgate } = await startWithGitHub(IMPATIENT);
    const session = await tollgate.newSession({ tools: { composio: ASK_FIRST } }, { tool_call_cap: 0 });
    const path = `/api/v3/tool_router/session/${(await session.get()).tool_session_id}/execute`;
    await tollgate.post(path, createIssue('A'));
    await tollgate.post(`/v1/approvals/${(await nextPending(tollgate)).id}/approve`);
    expect((await tollgate.post(path, createIssue('A'))).error).toContain('cap of 0');
    await tollgate.patch(session.path, { tool_call_cap: 5 });
    await session.act('resume');
    expect((await tollgate.post(path, createIssue('A'))).error).toBeNull();
  });

  test('is needed on every route, and proxy execute is no way around it', async () => {
    const { tollgate, github } = await startWithGitHub(IMPATIENT);
    const { tool_slug, arguments: args } = createIssue('A');
    for (const require_approval of [
      { toolkits: ['GitHub'] },
      { tools: [tool_slug.toLowerCase()] },
      { tags: ['createHint'] },
    ]) {
      const { path, callByName } = await connectMcp(tollgate, {
        require_approval,
        preload: { tools: [tool_slug] },
      });
      for (const reply of [
        await callByName(tool_slug, args),
        await tollgate.post(`${path}/execute`, createIssue('A')),
      ]) {
        expect(reply.error).toContain("waits for a person's approval");
      }
      const proxied = await tollgate.call('POST', `${path}/proxy_execute`, {
        toolkit_slug: 'github',
        method: 'GET',
        endpoint: '/user',
      });
      expect(proxied.body.error.slug).toBe('tool_not_allowed');
    }
    expect(github.requests).toEqual([]);
  });

  test('can be waited for under one Idempotency-Key, which only the call that runs uses up', async () => {
    const { tollgate, github } = await startWithGitHub(IMPATIENT);
    const { path } = await connectMcp(tollgate, ASK_FIRST);
    const send = () => tollgate.post(`${path}/execute`, createIssue('A'), { 'idempotency-key': 'one' });
    expect((await send()).error_code).toBe('approval_pending');
    await tollgate.post(`/v1/approvals/${(await nextPending(tollgate)).id}/approve`);
    expect([(await send()).error, (await send()).error, github.requests.length]).toEqual([null, null, 1]);
  });

  test('survives a restart, and expires', async () => {
    const clock = manualClock();
    const { tollgate: first } = await startWithGitHub({ ...IMPATIENT, clock });
    await codesOf(await connectMcp(first, ASK_FIRST), createIssue('A'));
    await first.close();
    const tollgate = await startTollgate({ dataDir: first.dataDir, clock });
    const [{ id }] = await pending(tollgate);
    clock.advance(72 * HOUR);
    expect((await tollgate.call('POST', `/v1/approvals/${id}/approve`)).body.error.message).toContain(
      'expired',
    );
    await expect.poll(async () => (await tollgate.get(`/v1/approvals/${id}`)).status).toBe('expired');
  });

  test('cannot be given from a sandbox, by a tool session or from another workspace', async () => {
    const { tollgate } = await startWithGitHub(IMPATIENT);
    const session = await tollgate.newSession({ tools: { composio: ASK_FIRST } });
    await session.execute([createIssue('A')]);
    const path = `/v1/approvals/${(await nextPending(tollgate)).id}/approve`;
    const { url, headers } = await session.mcpServer();
    expect(
      (await session.curl(`-X POST -H 'x-api-key: ${headers['x-api-key']}' ${new URL(url).origin}${path}`))
        .status,
    ).toBe(403);
    const { key } = await tollgate.post(`${(await connectMcp(tollgate)).path}/keys`);
    expect((await tollgate.as(key).call('POST', path)).status).toBe(403);
    const stranger = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
    expect([(await stranger.call('POST', path)).status, await pending(stranger)]).toEqual([404, []]);
    await session.act('end');
    await expect.poll(() => pending(tollgate)).toEqual([]);
  });
});

describe('a decision that comes after its run', () => {
  /** Its agent makes the same call on every run, unless it hears of a denial. */
  async function startNightWork(options, then = '') {
    const { tollgate, github } = await startWithGitHub(options);
    const script = `grep -q denied || node -e "$0"; ${then}`;
    const command = [
      'sh',
      '-c',
      script,
      callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [createIssue('Night work')] }),
    ];
    const session = await tollgate.newSession({ command, tools: { composio: ASK_FIRST } });
    return {
      tollgate,
      github,
      session,
      run: await session.start('Go'),
      approval: await nextPending(tollgate),
    };
  }
  const promptsOf = async (session) => (await session.events('run.started')).map(({ data }) => data.prompt);

  test.each([
    ['approve', /approved your call to GITHUB_CREATE_AN_ISSUE.*"Why not".*Night work/s, 1],
    ['deny', /denied your call to GITHUB_CREATE_AN_ISSUE.*"Why not"/, 0],
  ])('to %s starts one run that tells the agent', async (action, news, issues) => {
    const { tollgate, github, session, run, approval } = await startNightWork(IMPATIENT);
    expect((await session.finished(run)).output).toContain('approval_pending');
    const decide = () => tollgate.post(`/v1/approvals/${approval.id}/${action}`, { reason: 'Why not' });
    await Promise.all([decide(), decide()]);
    await session.finished({ id: (await decide()).follow_up_run_id });
    await decide();
    expect(await promptsOf(session)).toEqual(['Go', expect.stringMatching(news)]);
    expect(await github.issues()).toHaveLength(issues);
  });

  test('is left to another server by one that is draining, which would interrupt the run', async () => {
    const config = { ...IMPATIENT.config, shutdown: { unready_seconds: 600 } };
    const { tollgate, github, session, run, approval } = await startNightWork({ config });
    await session.finished(run);
    const hurry = new AbortController();
    const drained = tollgate.drain(hurry.signal);
    const { follow_up_run_id } = await tollgate.post(`/v1/approvals/${approval.id}/approve`);
    hurry.abort();
    await drained.then(tollgate.close);
    expect(follow_up_run_id).toBeNull();
    await startTollgate({ dataDir: tollgate.dataDir, hosts: [github] });
    await expect.poll(() => github.issues()).toHaveLength(1);
  });

  test('is told once a run that never asked again has finished', async () => {
    const { tollgate, github, session, approval } = await startNightWork(
      IMPATIENT,
      'echo asked; until [ -e go ]; do sleep 0.05; done',
    );
    await session.untilSaid('asked');
    expect((await tollgate.post(`/v1/approvals/${approval.id}/approve`)).follow_up_run_id).toBeNull();
    await session.sh('touch go');
    await expect.poll(() => github.issues()).toHaveLength(1);
  });

  test('is not spent on a call whose agent was interrupted while it waited', async () => {
    const { tollgate, github, session, run, approval } = await startNightWork();
    await session.act('interrupt');
    await session.finished(run);
    await session.act('resume');
    const { follow_up_run_id: id } = await tollgate.post(`/v1/approvals/${approval.id}/approve`);
    expect((await session.finished({ id })).output).toContain('"success_count":1');
    expect([(await github.issues()).length, await pending(tollgate)]).toEqual([1, []]);
  });
});

test.each([
  [{ require_approval: { tools: ['GITHUB_CREATE_AN_ISUE'] } }, 'Did you mean "GITHUB_CREATE_AN_ISSUE"'],
  [{ require_approval: { tags: ['write'] } }, 'must be one of'],
  [{ toolkits: ['github'], require_approval: { toolkits: ['slack'] } }, 'which the filters leave out'],
])('the rule in %j is refused when the environment is saved', async (composio, message) => {
  await expect((await startTollgate()).newSession({ tools: { composio } })).rejects.toThrow(
    message.replaceAll('"', '\\"'),
  );
});
