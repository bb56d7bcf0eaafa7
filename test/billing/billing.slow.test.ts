import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/base/clock.ts';
import { migrate } from '../../src/base/database/migrate.ts';
import { addCredit, balanceOf, settleCharge } from '../../src/platform/ledger/ledger.ts';
import { createWorkspace } from '../../src/tenancy/workspaces.ts';
import { callScript } from '../support/api.ts';
import { newUser } from '../support/cli.ts';
import { databaseOf, failWrites, readTable } from '../support/database.ts';
import { REPO } from '../support/hosts.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const READ = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };
const AGENT = `node -e '${callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [READ] }, 3)}'`;
const WAIT = 'echo waiting; until [ -e go ]; do sleep 0.02; done';

const balance = async (api) => (await api.get('/v1/billing/balance')).balance_usd;
const ledger = async (api) =>
  (await api.get('/v1/billing/transactions')).data
    .map(({ kind, amount_usd }) => [kind, amount_usd])
    .reverse();

async function callOutsideAnyRun(tollgate, session) {
  await tollgate.post(`/api/v3.1/tool_router/session/${(await session.get()).tool_session_id}/execute`, READ);
}

test('the balance is always credits less charges, however often a charge is repeated or cut short', async () => {
  await using db = await databaseOf({ dataDir: scratchFolder() });
  await migrate(db);
  const step = fc.record({
    workspace: fc.nat(1),
    subject: fc.nat(2),
    kind: fc.constantFrom('credit', 'sandbox', 'tool_calls', 'training_job'),
    micros: fc.oneof(fc.nat(3), fc.nat(2 ** 31 - 1)),
    crashes: fc.boolean(),
  });

  const holds = fc.asyncProperty(fc.array(step, { maxLength: 25 }), async (steps) => {
    const ids = [];
    for (const name of ['a', 'b'])
      ids.push((await createWorkspace(db, name, { kind: 'admin' }, 0)).workspace.id);
    const credits = [0, 0];
    const totals = [{}, {}];
    for (const { workspace, subject, kind, micros, crashes } of steps) {
      const entry = { workspaceId: ids[workspace], description: '' };
      const charge = { ...entry, kind, subjectId: ids[workspace] + subject, totalMicros: micros };
      const transaction = db.transaction().execute(async (trx) => {
        await (kind === 'credit' ? addCredit(trx, { ...entry, micros }, 0) : settleCharge(trx, charge, 0));
        if (crashes) throw new Error('crash');
      });
      if (crashes) await expect(transaction).rejects.toThrow('crash');
      else if (await transaction.then(() => kind === 'credit')) credits[workspace] += micros;
      else totals[workspace][kind + subject] = Math.max(totals[workspace][kind + subject] ?? 0, micros);
    }
    for (const [workspace, id] of ids.entries()) {
      const charges = Object.values(totals[workspace]).reduce((sum, total) => sum + total, 0);
      expect(await balanceOf(db, id)).toBe(credits[workspace] - charges);
      let running = 0;
      for (const row of await db
        .selectFrom('ledger')
        .selectAll()
        .where('workspace_id', '=', id)
        .orderBy('id')
        .execute()) {
        running += row.amount_micros;
        expect(row.balance_micros).toBe(running);
      }
      expect(running).toBe(credits[workspace] - charges);
    }
  });
  await fc.assert(holds, { seed: 7, numRuns: 40 });
});

describe("a session's charges", () => {
  test('settle when its work ends, as one entry for the time and one for all the tool calls', async () => {
    const clock = manualClock();
    const { tollgate, github } = await startWithGitHub({ clock });
    await tollgate.post('/v1/billing/credits', { amount_usd: 1 });
    const session = await tollgate.newSession(WITH_GITHUB);
    await session.start(`${AGENT}; ${WAIT}`);
    await session.untilSaid('waiting');
    clock.advance(HOUR);
    expect([github.requests.length, await balance(tollgate)]).toEqual([3, 1]);

    await session.act('pause');
    await session.act('end');
    expect(await ledger(tollgate)).toEqual([
      ['credit', 1],
      ['sandbox', -0.1],
      ['tool_calls', -0.0015],
    ]);
    expect([await balance(tollgate), (await session.get()).usage.total_usd]).toEqual([0.8985, 0.1015]);
    const { data } = await tollgate.get(`/v1/billing/transactions?subject_id=${session.id}&limit=1`);
    expect(data).toMatchObject([{ subject_id: session.id, balance_usd: 0.8985, description: 'Tool calls' }]);
  });

  test('settle while work overlaps without a break, and count the overlap once', async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock });
    const session = await tollgate.newSession();
    const run = await session.start(WAIT);
    clock.advance(HOUR);
    await session.sh('true');
    expect(await balance(tollgate)).toBe(-0.1);
    clock.advance(HOUR / 2);
    await session.sh('touch go');
    await session.finished(run);
    expect(await balance(tollgate)).toBe(-0.15);
  });

  test('settle soon after calls outside any run, and at once at the end, with no drift from rounding', async () => {
    const { tollgate } = await startWithGitHub({ config: { pricing: { tool_call_usd_per_1k: 0.0016 } } });
    const session = await tollgate.newSession(WITH_GITHUB);
    await callOutsideAnyRun(tollgate, session);
    await expect.poll(() => balance(tollgate)).toBe(-0.000002);
    await callOutsideAnyRun(tollgate, session);
    await session.act('end');
    expect(await balance(tollgate)).toBe(-0.000003);
  });

  test('that the ledger could not take are settled later, once, by two servers at a time', async () => {
    const { tollgate } = await startWithGitHub({ clock: manualClock() });
    const session = await tollgate.newSession(WITH_GITHUB);
    const mend = await failWrites(tollgate, 'insert on ledger');
    expect((await session.run(AGENT)).status).toBe('completed');
    await session.act('end');
    expect(await balance(tollgate)).toBe(0);
    await tollgate.close();

    await mend();
    const servers = await Promise.all([1, 2].map(() => startTollgate({ dataDir: tollgate.dataDir })));
    for (const server of servers) expect(await ledger(server)).toEqual([['tool_calls', -0.0015]]);
  });

  test('of a server that was killed in a run are settled by the next', async () => {
    const user = newUser({ files: { 'tollgate.toml': 'pricing.sandbox_usd_per_hour = 3600' } });
    const killed = await user.serve();
    const session = await killed.api.newSession();
    await session.start(WAIT);
    await session.sh('true');
    const before = await balance(killed.api);
    const heartbeat = async () => (await readTable(user, 'instances'))[0].seen_at;
    await expect.poll(heartbeat).toBeGreaterThan(Date.now());
    killed.child.kill('SIGKILL');
    await killed.done;

    const next = (await startTollgate({ dataDir: user.dataDir })).as(killed.api.key);
    const { usage } = await next.session(session.id).get();
    expect(await balance(next)).toBe(-usage.total_usd);
    expect(-usage.total_usd).toBeLessThan(before);
  });
});

describe('credit', () => {
  test('an operator credits any workspace, and an admin reads only its own', async () => {
    const tollgate = await startTollgate();
    const own = (await tollgate.get('/v1/me')).workspace.id;
    const { id, api_key } = await tollgate.post('/v1/workspaces', { name: 'other' });
    const admin = tollgate.as(api_key.key);
    expect(await tollgate.post('/v1/billing/credits', { amount_usd: 2.5, workspace_id: id })).toMatchObject({
      kind: 'credit',
      balance_usd: 2.5,
    });
    expect([await balance(admin), await balance(tollgate), await ledger(tollgate)]).toEqual([2.5, 0, []]);
    expect((await tollgate.get(`/v1/billing/balance?workspace_id=${id}`)).balance_usd).toBe(2.5);
    expect((await admin.call('GET', `/v1/billing/transactions?workspace_id=${own}`)).status).toBe(404);
    expect((await admin.call('POST', '/v1/billing/credits', { amount_usd: 1 })).status).toBe(403);

    const credit = (body) => tollgate.call('POST', '/v1/billing/credits', { workspace_id: id, ...body });
    expect((await credit({ amount_usd: 1, workspace_id: 'ws_none' })).status).toBe(404);
    for (const amount_usd of [0, -1, 1e-9, '5', 1e9, undefined]) {
      expect((await credit({ amount_usd })).body.error.param).toBe('amount_usd');
    }
  });

  test('with require_credit, nothing new starts without a balance, and what runs may finish', async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock, config: { pricing: { require_credit: true } } });
    await expect(tollgate.newSession()).rejects.toThrow(/402.*insufficient_credits/);
    await tollgate.post('/v1/billing/credits', { amount_usd: 0.1 });
    const session = await tollgate.newSession();
    const run = await session.start(WAIT);
    clock.advance(HOUR);
    await session.sh('touch go');
    expect(await session.finished(run)).toMatchObject({ status: 'completed' });

    for (const start of [
      () => tollgate.newSession(),
      () => session.start('true'),
      () => session.sh('true'),
    ]) {
      await expect(start()).rejects.toThrow(/402.*insufficient_credits/);
    }
    expect((await tollgate.call('GET', `${session.path}/files`)).status).toBe(200);
    await tollgate.post('/v1/billing/credits', { amount_usd: 0.01 });
    expect((await session.run('true')).status).toBe('completed');
  });
});

test('an operator makes a workspace and its keys, credits it and reads its ledger from the command line', async () => {
  const server = await startTollgate();
  const user = newUser({ env: { TOLLGATE_URL: server.url, TOLLGATE_API_KEY: server.key } });
  const as = (key) => async (line) => {
    const { stdout, stderr, code } = await user.tollgate(line.split(' '), { env: { TOLLGATE_API_KEY: key } });
    return code === 0 ? stdout : stderr;
  };
  const operator = as(server.key);
  const { id, api_key } = JSON.parse(await operator('workspaces create research --json'));
  const admin = as(api_key.key);
  expect(await operator(`billing credit 12.5 --workspace ${id} --description March`)).toBe(
    'Added $12.50. The balance is $12.50.\n',
  );
  const member = server.as((await admin('keys create ci')).trim());
  expect((await member.get('/v1/me')).key.kind).toBe('member');

  const [keys, ...printed] = await Promise.all([
    admin('keys list --json'),
    admin('billing balance'),
    admin('billing transactions'),
    operator('workspaces list'),
  ]);
  expect(printed).toEqual([
    '$12.50\n',
    expect.stringMatching(/\$12\.50 +\$12\.50 +March/),
    expect.stringContaining(`${id}  research`),
  ]);
  await admin(`keys revoke ${JSON.parse(keys)[0].id}`);
  expect((await member.call('GET', '/v1/me')).status).toBe(401);
});
