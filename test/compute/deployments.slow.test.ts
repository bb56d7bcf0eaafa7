import { expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../src/base/clock.ts';
import {
  agentOf,
  answerIn,
  chargesFor,
  configWith,
  deploy,
  FOREVER,
  makeModel,
  startJob,
  volumesOf,
} from '../support/compute.ts';
import { readTable } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

test('a deployment answers, parks when idle, wakes on a call, and costs nothing while it rests', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock, config: configWith() });
  const model = await makeModel(tollgate, 'forty-two');
  const bot = await deploy(tollgate, model, { scale_to_zero_window_seconds: 60 });
  const reply = await bot.say('hello');
  expect(reply.body).toEqual({ model: 'bot', choices: [{ message: { content: 'forty-two' } }] });
  expect([reply.headers.get('content-type'), reply.headers.get('set-cookie')]).toEqual([
    'application/json',
    null,
  ]);
  await expect(deploy(tollgate, model)).rejects.toThrow(/409.*name_taken/);
  expect((await tollgate.call('DELETE', `/v1/models/${model}`)).body.error.code).toBe('in_use');

  clock.advance(MINUTE);
  await bot.until('scaled_to_zero');
  clock.advance(HOUR);
  expect((await Promise.all([1, 2, 3].map(() => bot.say('hello')))).map(answerIn)).toEqual(
    Array(3).fill('forty-two'),
  );
  expect((await bot.log()).match(/listening/g)).toHaveLength(2);

  clock.advance(SECOND);
  expect(await tollgate.post('/v1/deployments/bot/stop')).toMatchObject({
    status: 'stopped',
    billed_seconds: 61,
  });
  expect((await bot.say('hello')).body.error.code).toBe('wrong_status');
  await bot.act('wake');
  await bot.until('serving');
  await tollgate.delete(bot.path);
  expect((await tollgate.call('GET', bot.path)).status).toBe(404);
  expect(await chargesFor(tollgate, bot.id)).toEqual([MINUTE, SECOND]);
  expect(volumesOf(tollgate)).toEqual([model]);
});

test('a stream arrives as it is made, keeps the deployment awake, and ends when its caller leaves', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock, config: configWith() });
  const bot = await deploy(tollgate, await makeModel(tollgate, 'a'));
  const reply = await fetch(`${tollgate.url}${bot.path}/chat/completions`, {
    method: 'POST',
    headers: { 'x-api-key': tollgate.key },
    body: JSON.stringify({ stream: true, messages: [{ role: 'user', content: 'stream' }] }),
  });
  const events = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await events.read()).value).toBe('data: first\n\n');
  clock.advance(HOUR);
  await bot.untilLogged('checked\nchecked');
  expect((await bot.get()).status).toBe('serving');

  await events.cancel();
  await bot.untilLogged('the caller left');
  clock.advance(HOUR);
  await bot.until('scaled_to_zero');
  expect(sum(await chargesFor(tollgate, bot.id))).toBe(2 * HOUR);
});

test('an engine that exits, never starts or falls ill shows it in the status', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock, config: configWith() });
  const job = await startJob(
    tollgate,
    'cd $VERI_OUTPUT_DIR; for name in broken slow ailing; do echo $name >$name; done',
  );
  const { model_id } = await job.ended();
  const [broken, slow, ailing] = await Promise.all(
    ['broken', 'slow', 'ailing'].map((name) => deploy(tollgate, model_id, { name, model_file: name })),
  );
  expect((await broken.say('hello')).body.error.message).toContain('this is no model');
  expect((await broken.get()).failure_code).toBe('engine_exited');

  await ailing.say('sicken');
  await slow.untilLogged('checked');
  for (const misses of [1, 2, 3]) {
    expect((await ailing.get()).status).toBe('serving');
    clock.advance(5 * SECOND);
    await ailing.untilLogged('checked\n'.repeat(misses + 1));
  }
  await ailing.until('unhealthy');
  expect(await ailing.say('hello')).toMatchObject({
    status: 503,
    body: { error: { code: 'deployment_unavailable' } },
  });

  clock.advance(10 * MINUTE);
  for (const each of [slow, ailing])
    expect((await each.until('failed')).failure_code).toBe('engine_unhealthy');
});

test('a deployment that could not start is refused with the cause', async () => {
  const tollgate = await startTollgate({ config: configWith(), variables: { PATH: '/nowhere' } });
  const job = await startJob(tollgate, 'cd $VERI_OUTPUT_DIR; echo one >a.txt; echo two >"b c.txt"');
  const { model_id } = await job.ended();
  for (const [change, message] of [
    [{ engine: 'llamacpp' }, /Did you mean \\"llama.cpp/],
    [{ engine: 'vllm' }, /needs the program vllm/],
    [{ name: '--help' }, /name must be up to 64 letters/],
    [{ model: 'none' }, /404.*no model/],
    [{}, /model_file is needed.*a.txt and b c.txt/],
    [{ model_file: 'c.txt' }, /is not a file of the model/],
  ]) {
    await expect(deploy(tollgate, model_id, change)).rejects.toThrow(message);
  }
  const bot = await deploy(tollgate, model_id, { model_file: './b c.txt' });
  expect(answerIn(await bot.say('hello'))).toBe('two');
});

test('a model with more files than it lists serves only its own, and a full queue takes no wake', async () => {
  const tollgate = await startTollgate({ config: configWith({}, { running_deployments: 0, queued: 1 }) });
  const job = await startJob(
    tollgate,
    'cd $VERI_OUTPUT_DIR; touch {1..99}; d=$(printf %0250d/ {1..4}); mkdir -p $d; touch $d/z.txt',
  );
  const { model_id } = await job.ended();
  const { num_files, files } = await tollgate.get(`/v1/models/${model_id}`);
  expect([num_files, files.length]).toEqual([100, 99]);
  const serve = (name, model_file) => deploy(tollgate, model_id, { name, model_file });
  await expect(serve('a')).rejects.toThrow('model_file is needed');
  await expect(serve('a', '../proc/self/environ')).rejects.toThrow('must be a path inside the model');

  const stopped = await serve('a', 'z.txt');
  await stopped.act('stop');
  await serve('b', 'z.txt');
  await expect(stopped.act('wake')).rejects.toThrow(/429.*compute.queued/);
  expect((await (await startJob(tollgate, 'true')).ended()).status).toBe('completed');
});

test('a session that wakes a deployment gives it no more network than it has, and needs budget to', async () => {
  const clock = manualClock();
  const host = await startHost('weights.example.com');
  const tollgate = await startTollgate({
    clock,
    hosts: [host],
    config: configWith({ allow: ['*.example.com'] }),
  });
  const model = await makeModel(tollgate, 'a');
  const bot = await deploy(tollgate, model);
  const [offline, spent] = [await agentOf(tollgate), await agentOf(tollgate, {}, { budget_usd: 0 })];
  async function park() {
    await bot.until('serving');
    clock.advance(HOUR);
    await bot.until('scaled_to_zero');
  }

  await park();
  const refusals = [
    await bot.say('hello', spent),
    await spent.call('POST', `${bot.path}/wake`),
    await spent.call('POST', '/v1/deployments', { name: 'b', model, engine: 'text' }),
    await spent.call('POST', '/v1/training_jobs', { script: { entrypoint: 'true' } }),
  ];
  expect(refusals.map(({ status, body }) => `${status} ${body.error.code}`)).toEqual(
    Array(4).fill('402 session_budget_exhausted'),
  );
  expect((await spent.get(bot.path)).status).toBe('scaled_to_zero');

  expect(answerIn(await bot.say('https://weights.example.com', offline))).toContain('host_not_allowed');
  expect(answerIn(await bot.say('hello', spent))).toBe('a');
  await park();
  expect(answerIn(await bot.say('https://weights.example.com'))).toBe('ok');
  expect(host.requests).toHaveLength(1);
});

test('once the credit is spent, a running job may finish, and nothing else runs on', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({
    clock,
    config: { ...configWith({}, { running_jobs: 1 }), pricing: { require_credit: true } },
  });
  const addCredit = (amount_usd) => tollgate.post('/v1/billing/credits', { amount_usd });
  await addCredit(0.01);
  const bot = await deploy(tollgate, await makeModel(tollgate, 'a'), { scale_to_zero_window_seconds: null });
  const running = await startJob(tollgate, FOREVER);
  const queued = await startJob(tollgate, FOREVER, { env: { TOKEN: 'private' } });
  await Promise.all([bot.until('serving'), running.untilLogged('started')]);

  clock.advance(10 * MINUTE);
  await expect.poll(() => chargesFor(tollgate, bot.id)).toEqual([10 * MINUTE]);
  clock.advance(5 * SECOND);
  expect((await bot.until('failed')).failure_code).toBe('insufficient_credits');
  await expect(bot.act('wake')).rejects.toThrow(/402.*insufficient_credits/);
  expect((await running.get()).status).toBe('running');
  await running.act('cancel');
  expect(await queued.ended()).toMatchObject({ failure_code: 'insufficient_credits', cost_usd: 0 });
  expect([await queued.log(), await readTable(tollgate, 'job_scripts')]).toEqual(['', []]);

  await addCredit(10);
  expect((await bot.act('wake')).status).toBe('queued');
});
