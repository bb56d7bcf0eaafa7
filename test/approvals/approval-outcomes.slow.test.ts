// Runs on PostgreSQL too.
import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/base/clock.ts';
import { callScript } from '../support/api.ts';
import { newUser } from '../support/cli.ts';
import { databaseOf, sqliteTest } from '../support/database.ts';
import { REPO } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { manualClock, startWithGitHub } from '../support/server.ts';

const ASK_FIRST = { toolkits: ['github'], require_approval: { tags: ['createHint'] } };
const config = { limits: { approval_wait_seconds: 0 } };
const createIssue = (more) => ({
  tool_slug: 'GITHUB_CREATE_AN_ISSUE',
  arguments: { ...REPO, title: 'Night work', ...more },
});

function approvalOf(tollgate, { id }) {
  const path = `/v1/approvals/${id}`;
  const state = ({ outcome, error }) => (error ? `${outcome}: ${error.code}` : outcome);
  return {
    id,
    approve: async () => state(await tollgate.post(`${path}/approve`)),
    becomes: (wanted) => expect.poll(async () => state(await tollgate.get(path))).toBe(wanted),
  };
}

/** A session whose agent makes one call in each run, between `before` and `after`, and has asked once already. */
async function nightWork(tollgate, { before = '', after = '', allowance } = {}) {
  const script = callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [createIssue()] });
  const command = ['sh', '-c', `${before}\nnode -e "$0"; touch asked; ${after}`, script];
  const session = await tollgate.newSession({ command, tools: { composio: ASK_FIRST } }, allowance);
  const run = await session.start('Go');
  await expect.poll(() => session.events('approval.requested')).toHaveLength(1);
  if (!after) await session.finished(run);
  const [{ data }] = await session.events('approval.requested');
  return { session, ...approvalOf(tollgate, data) };
}

describe("a person's pause", () => {
  test.each(['pause', 'interrupt'])('by %s holds back an approved call until they resume', async (action) => {
    const { tollgate, github } = await startWithGitHub({ config });
    const { session, approve, becomes } = await nightWork(tollgate, {
      after: 'grep -q Go && echo asleep && sleep 600',
    });
    await session.untilSaid('asleep');
    await approve();
    expect((await session.act(action)).held_at).not.toBeNull();
    await becomes('waiting: session_paused');
    expect([await approve(), github.requests]).toEqual(['waiting: session_paused', []]);
    expect(await session.events('run.started')).toHaveLength(1);
    expect((await session.act('resume')).held_at).toBeNull();
    await becomes('succeeded');
  });

  test('of the run that tells the agent puts that off, where a day of rest holds nothing back', async () => {
    const clock = manualClock();
    const { tollgate } = await startWithGitHub({ config, clock });
    const before = 'if [ -e asked ] && mkdir once; then echo asleep; sleep 600; fi';
    const { session, approve, becomes } = await nightWork(tollgate, { before });
    clock.advance(DAY);
    await expect.poll(async () => (await session.get()).status).toBe('paused');
    await approve();
    await session.untilSaid('asleep');
    await session.act('pause');
    expect(await approve()).toBe('waiting: session_paused');
    await session.act('resume');
    await approve();
    await becomes('succeeded');
  });
});

describe('an approval says', () => {
  test('that its session is out of budget, at its cap or ended, in the API, the events and the CLI', async () => {
    const { tollgate, github } = await startWithGitHub({ config });
    const { session, id, approve, becomes } = await nightWork(tollgate, { allowance: { tool_call_cap: 0 } });
    const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
    await tollgate.patch(session.path, { budget_usd: 0 });
    expect((await user.tollgate(['approvals', 'approve', id])).stdout).toMatch(
      /has not run yet.*spent its budget/,
    );
    await tollgate.patch(session.path, { budget_usd: null });
    await approve();
    await becomes('waiting: tool_call_cap');
    await session.act('end');
    expect([await approve(), github.requests]).toEqual(['not_run: session_ended', []]);
    const told = (await session.events('approval.outcome')).map(({ data }) => data.error.code);
    expect([...new Set(told)]).toEqual(['session_budget_exhausted', 'tool_call_cap', 'session_ended']);
  });

  sqliteTest('that the agent never repeated the call, and then that it expired', async () => {
    const clock = manualClock();
    const { tollgate } = await startWithGitHub({ config, clock });
    const { approve, becomes } = await nightWork(tollgate, { before: '[ -e asked ] && exit' });
    await approve();
    await becomes('waiting: not_repeated');
    clock.advance(72 * HOUR);
    await becomes('not_run: approval_expired');
  });

  test('that the app refused the call, or that its server died before the answer', async () => {
    const clock = manualClock();
    const { tollgate } = await startWithGitHub({ config, clock });
    const { execute } = await connectMcp(tollgate, ASK_FIRST);
    await execute([createIssue({ repo: 'missing' })]);
    const { approve, becomes } = approvalOf(tollgate, (await tollgate.get('/v1/approvals')).data[0]);
    expect(await approve()).toBe('waiting');
    await execute([createIssue({ repo: 'missing' })]);
    await becomes('failed: app_error');

    await using db = await databaseOf(tollgate);
    await db.updateTable('approvals').set({ outcome: 'running', problem: null }).execute();
    clock.advance(HOUR);
    await becomes('unknown: server_stopped');
  });
});
