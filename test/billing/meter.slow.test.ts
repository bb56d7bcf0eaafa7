import { describe, expect, test } from 'vitest';
import { callScript } from '../support/api.ts';
import { failWrites } from '../support/database.ts';
import { REPO } from '../support/hosts.ts';
import { executeDirectly } from '../support/mcp.ts';
import { manualClock, startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const READ = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };
const agent = (tools, times) => `node -e '${callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools }, times)}'`;
const counts = async (session) => (await session.events('usage')).map(({ data }) => data.count);
const HOUR = 3_600_000;

describe('tool calls', () => {
  test('counts each tool that is sent, whatever the app answers, and nothing else', async () => {
    const { tollgate, github } = await startWithGitHub();
    const session = await tollgate.newSession({ tools: { composio: { tags: ['readOnlyHint'] } } });
    await session.callTool('COMPOSIO_SEARCH_TOOLS', { queries: [{ use_case: 'repository' }] });
    await session.callTool('COMPOSIO_GET_TOOL_SCHEMAS', { tool_slugs: [READ.tool_slug] });
    await session.callTool('COMPOSIO_MANAGE_CONNECTIONS', { toolkits: ['github'] });
    await session.execute([
      READ,
      { ...READ, arguments: { ...REPO, repo: 'missing' } },
      { ...READ, arguments: { ...REPO, repo: '..' } },
      { ...READ, account: 'nobody' },
      { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'Filtered' } },
      { tool_slug: 'NO_SUCH_TOOL', arguments: {} },
    ]);
    await executeDirectly(tollgate, session, [READ]);
    expect(github.requests).toHaveLength(3);
    expect(await counts(session)).toEqual([2, 1]);
    expect(await session.get()).toMatchObject({
      tool_calls: 3,
      tool_call_usd_per_1k: 0.5,
      usage: { tool_calls: 3, tool_calls_usd: 0.0015 },
    });
  });

  test('of a batch of five with two left, two run and three are refused', async () => {
    const { tollgate, github } = await startWithGitHub();
    const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 2 });
    const results = await executeDirectly(tollgate, session, Array(5).fill(READ));
    expect(results.map(({ error_code }) => error_code)).toEqual([
      undefined,
      undefined,
      ...Array(3).fill('tool_call_cap'),
    ]);
    expect(github.requests).toHaveLength(2);
    expect(await session.get()).toMatchObject({ status: 'paused', failure_code: 'tool_call_cap' });
    expect((await tollgate.call('POST', `${session.path}/exec`, { command: ['true'] })).status).toBe(409);
  });

  test('50 parallel calls stop at a cap of 10, and the run is interrupted only once those 10 have finished', async () => {
    const release = Promise.withResolvers();
    const { tollgate, github } = await startWithGitHub({ beforeRelay: () => release.promise });
    const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 10 });
    const run = await session.start(`${agent([READ], 50)}; sleep 100`);
    const refusalsSeen = async () =>
      JSON.stringify(await session.events('message')).split('error_code').length - 1;
    await expect.poll(async () => [await refusalsSeen(), github.requests.length]).toEqual([40, 10]);
    expect(await session.get()).toMatchObject({ status: 'running', tool_calls: 10 });

    release.resolve();
    expect(await session.finished(run)).toMatchObject({
      status: 'interrupted',
      error: { code: 'tool_call_cap' },
    });
    expect(github.requests).toHaveLength(10);
    expect(await counts(session)).toEqual(Array(10).fill(1));
    expect((await session.events()).filter(({ type }) => type !== 'message').slice(-3)).toMatchObject([
      { type: 'session.tool_call_cap_reached', data: { tool_calls: 10, cap: 10 } },
      { type: 'run.finished' },
      { type: 'session.status', data: { status: 'paused', failure_code: 'tool_call_cap' } },
    ]);
  });

  test('with a cap of 0, and again after a resume, the next tool is refused and the session pauses', async () => {
    const { tollgate, github } = await startWithGitHub();
    const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 0 });
    for (const round of [1, 2]) {
      expect(await session.act('resume')).toMatchObject({ status: 'idle', failure_code: null });
      expect((await session.run(agent([READ]))).status).toBe('interrupted');
      expect(await session.get()).toMatchObject({
        status: 'paused',
        failure_code: 'tool_call_cap',
        tool_calls: 0,
      });
      expect(await session.events('session.tool_call_cap_reached')).toHaveLength(round);
    }
    expect(github.requests).toEqual([]);
  });

  test("only an operator goes past the operator's cap, or raises a session's", async () => {
    const tollgate = await startTollgate({ config: { pricing: { tool_call_cap: 10 } } });
    const admin = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'admin', kind: 'admin' })).key);
    const session = await admin.newSession({}, { tool_call_cap: 5 });
    for (const tool_call_cap of [11, -1, 1.5, '3', null]) {
      expect(
        (await admin.call('POST', '/v1/sessions', { environment_id: 'test', tool_call_cap })).body.error
          .param,
      ).toBe('tool_call_cap');
    }
    expect((await admin.call('PATCH', session.path, { tool_call_cap: 6 })).status).toBe(400);
    expect((await admin.patch(session.path, { tool_call_cap: 4 })).tool_call_cap).toBe(4);
    expect((await tollgate.patch(session.path, { tool_call_cap: 99 })).tool_call_cap).toBe(99);
    expect(
      (await tollgate.post('/v1/sessions', { environment_id: 'test', tool_call_cap: 11 })).tool_call_cap,
    ).toBe(11);
  });

  test('sends nothing if the count cannot be written, or the session is paused', async () => {
    const { tollgate, github } = await startWithGitHub();
    const session = await tollgate.newSession(WITH_GITHUB);
    const mend = await failWrites(tollgate, 'insert on events');
    expect(await executeDirectly(tollgate, session, [READ])).toMatchObject([
      { error_code: 'internal_error' },
    ]);
    await mend();
    await session.act('pause');
    expect(await executeDirectly(tollgate, session, [READ])).toMatchObject([
      { error_code: 'session_paused' },
    ]);
    expect([github.requests.length, (await session.get()).tool_calls]).toEqual([0, 0]);
  });

  test('counts a call whose client has gone, and still pauses at the cap', async () => {
    const release = Promise.withResolvers();
    const { tollgate, github } = await startWithGitHub({ beforeRelay: () => release.promise });
    const session = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 1 });
    await session.start(agent([READ]));
    await expect.poll(() => github.requests).toHaveLength(1);
    await session.act('interrupt');
    release.resolve();
    await expect.poll(session.get).toMatchObject({ status: 'paused', tool_calls: 1 });
  });

  test('keeps the count, the cap and the price of its creation over a restart', async () => {
    const { tollgate, github } = await startWithGitHub({ config: { pricing: { tool_call_usd_per_1k: 2 } } });
    const { id } = await tollgate.newSession(WITH_GITHUB, { tool_call_cap: 3 });
    await tollgate.session(id).execute([READ, READ]);
    await tollgate.close();
    const restarted = await startTollgate({
      dataDir: tollgate.dataDir,
      hosts: [github],
      config: { pricing: { tool_call_usd_per_1k: 9 } },
    });
    await executeDirectly(restarted, restarted.session(id), [READ, READ]);
    expect(await restarted.session(id).get()).toMatchObject({
      status: 'paused',
      tool_call_usd_per_1k: 2,
      usage: { tool_calls: 3, tool_calls_usd: 0.006 },
    });
  });
});

describe('sandbox time', () => {
  const WAIT = 'touch $NAME.started; until [ -e $NAME.go ]; do sleep 0.02; done';

  test('runs only while work does, and counts work that overlaps once', async () => {
    const clock = manualClock();
    const session = await (await startTollgate({ clock })).newSession();
    clock.advance(HOUR);
    const run = await session.start(`NAME=run; ${WAIT}`);
    const exec = session.sh(`NAME=exec; ${WAIT}`);
    await session.sh('until [ -e exec.started ]; do sleep 0.02; done');
    clock.advance(HOUR);
    await session.sh('touch run.go');
    await session.finished(run);
    clock.advance(HOUR / 2);
    expect((await session.get()).usage.sandbox_seconds).toBe(5400);
    await Promise.all([session.sh('touch exec.go'), exec]);
    clock.advance(HOUR);
    expect((await session.get()).usage).toMatchObject({
      sandbox_seconds: 5400,
      sandbox_usd: 0.15,
      total_usd: 0.15,
    });
  });

  test('at the budget, what runs may finish, and nothing new starts until it is raised', async () => {
    const clock = manualClock();
    const release = Promise.withResolvers();
    const { tollgate } = await startWithGitHub({ clock, beforeRelay: () => release.promise });
    const session = await tollgate.newSession(WITH_GITHUB, { budget_usd: 0.1 });
    const run = await session.start(`${agent([READ])}; ${agent([READ])}`);
    clock.advance(HOUR);
    await expect
      .poll(() => session.events('session.budget_reached'))
      .toMatchObject([{ data: { budget_usd: 0.1 } }]);
    expect((await tollgate.call('POST', `${session.path}/exec`, { command: ['true'] })).status).toBe(402);
    release.resolve();
    expect(await session.finished(run)).toMatchObject({ status: 'completed' });
    expect(await tollgate.get(`${session.path}/usage`)).toMatchObject({
      tool_calls: 2,
      sandbox_usd: 0.1,
      total_usd: 0.101,
    });

    expect((await tollgate.call('POST', `${session.path}/runs`, { prompt: 'true' })).body.error.code).toBe(
      'session_budget_exhausted',
    );
    expect((await tollgate.call('GET', `${session.path}/files`)).status).toBe(200);
    await tollgate.patch(session.path, { budget_usd: 0.1005 });
    expect((await session.run('true')).status).toBe('completed');
    expect(await session.events('session.budget_reached')).toHaveLength(1);
  });

  test('a budget of 0 allows nothing', async () => {
    const tollgate = await startTollgate();
    const session = await tollgate.newSession({}, { budget_usd: 0 });
    expect((await tollgate.call('POST', `${session.path}/exec`, { command: ['true'] })).status).toBe(402);
  });
});
