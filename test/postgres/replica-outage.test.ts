import { expect, test } from 'vitest';
import { newUser, processesWith } from '../support/cli.ts';
import { answerIn, configWith, deploy, makeModel, startJob } from '../support/compute.ts';
import { lineFor, startOnLine } from '../support/database-line.ts';

const linesOf = async (session) =>
  (await session.events('message')).flatMap(({ data }) => data.text.trim().split('\n'));

test('a run, a job and a deployment outlast an outage, and the transcript and the log are whole', async () => {
  const { tollgate, line } = await startOnLine({ config: configWith() });
  const bot = await deploy(tollgate, await makeModel(tollgate, 'weights'));
  await bot.until('serving');
  const session = await tollgate.newSession();
  const job = await startJob(tollgate, 'echo started; sleep 2; echo meanwhile; sleep 1');
  await job.untilLogged('started');
  const run = await session.start('for n in 1 2 3 4 5 6; do echo line$n; sleep 0.5; done');
  await session.untilSaid('line1');

  line.cut();
  expect((await tollgate.call('GET', session.path)).body.error.code).toBe('database_unavailable');
  await new Promise((resolve) => setTimeout(resolve, 3000));
  line.isCut = false;

  expect([(await session.finished(run)).status, (await job.ended()).status]).toEqual([
    'completed',
    'completed',
  ]);
  expect(await job.log()).toContain('started\nmeanwhile\n');
  expect(await linesOf(session)).toEqual([1, 2, 3, 4, 5, 6].map((n) => `line${n}`));
  expect([answerIn(await bot.say('hello')), (await bot.log()).match(/listening/g).length]).toEqual([
    'weights',
    1,
  ]);
});

test('a server that is stopped during an outage exits, and its sandboxes end', async () => {
  const user = newUser({ files: { 'tollgate.toml': '[shutdown]\ndrain_seconds = 0.1' } });
  const { line, variables } = await lineFor(user.dataDir);
  Object.assign(user.env, variables);
  const { api, child, done } = await user.serve();
  const marker = `${1000 + Math.random()}`;
  const session = await api.newSession();
  await session.start(`echo started; sleep ${marker}`);
  await session.untilSaid('started');

  line.cut();
  child.kill('SIGTERM');
  expect(await done).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('could not stop in good order'),
  });
  await expect.poll(() => processesWith(marker)).toEqual([]);
});

test('what a run printed is recorded once, though the answer to its commit was lost', async () => {
  const { tollgate, line } = await startOnLine();
  const session = await tollgate.newSession();
  line.loseCommitOf = 'line42';
  expect((await session.run('echo line$((6 * 7))')).status).toBe('completed');
  expect([line.loseCommitOf, await linesOf(session)]).toEqual([undefined, ['line42']]);
});

test('a run or a session whose start was committed, though the answer was lost, is not left hanging', async () => {
  const { line, tollgate } = await startOnLine();
  const session = await tollgate.newSession();
  line.loseCommitOf = 'never begun';
  expect((await tollgate.call('POST', `${session.path}/runs`, { prompt: 'echo never begun' })).status).toBe(
    503,
  );
  const [run] = (await tollgate.get(`${session.path}/runs`)).data;
  expect(await session.finished(run)).toMatchObject({
    status: 'failed',
    error: { code: 'database_unavailable' },
  });
  expect((await session.run('true')).status).toBe('completed');

  line.loseCommitOf = 'insert into "sessions"';
  expect((await tollgate.call('POST', '/v1/sessions', { environment_id: 'test' })).status).toBe(503);
  await expect.poll(async () => (await tollgate.get('/v1/sessions')).data[0].status).toBe('failed');
});
