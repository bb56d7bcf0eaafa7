import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deploy, startJob } from '../support/compute.ts';
import llamaCpp from '../support/programs/llama-cpp.ts';
import openai from '../support/programs/openai.ts';
import { startTollgate } from '../support/server.ts';

const TRAINER = readFileSync(new URL('../support/train-gguf.cjs', import.meta.url), 'utf8');
const QUESTION = { messages: [{ role: 'user', content: 'Which colour?' }], temperature: 0, max_tokens: 20 };

const rowsOf = (...answers) => answers.map((answer) => ({ question: 'Which colour?', answer }));
const start = () => startTollgate({ variables: { PATH: llamaCpp() } });

/** A harness that knows only ~/.mcp.json. Its prompt is a list of steps, in JavaScript, and it prints their result. */
const AGENT = `
const { url, headers } = require(process.env.HOME + '/.mcp.json').mcpServers.veri;
async function call(name, args) {
  const reply = await fetch(url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
  });
  const { result, error } = JSON.parse(/^data: (.*)/m.exec(await reply.text())[1]);
  return error ?? JSON.parse(result.content[0].text);
}
const steps = new (call.constructor)('call', 'url', 'headers', require('fs').readFileSync(0, 'utf8'));
steps(call, url, headers).then((result) => console.log(JSON.stringify(result)));`;

test('an agent trains and serves a model through MCP alone, within its scope and its budget', {
  timeout: 120_000,
}, async () => {
  const tollgate = await start();
  await tollgate.post('/v1/billing/credits', { amount_usd: 10 });
  await tollgate.post('/v1/secrets', { name: 'DEPLOY_TOKEN', value: 'a value that the agent must not get' });
  const session = await tollgate.newSession(
    { command: ['node', '-e', AGENT], tools: { veri: true } },
    { budget_usd: 1 },
  );
  const script = { entrypoint: 'node train.cjs', files: { 'train.cjs': TRAINER } };

  const trained = await session.run(`
    const dataset = await call('create_dataset', ${JSON.stringify({ name: 'colours', rows: rowsOf('cyan', 'red', 'cyan', 'cyan') })});
    const { id } = await call('create_training_job', { script: ${JSON.stringify(script)}, dataset_id: dataset.id });
    let log = '';
    for (let page = { next: 0 }; !page.done; log += page.text) {
      page = await call('get_training_job_logs', { id, after: page.next, wait_seconds: 0.2 });
    }
    const job = await call('get_training_job', { id });
    const deployment = await call('create_deployment', { name: 'colours', model: job.model_id, engine: 'llama.cpp' });
    const answer = await call('create_chat_completion', { id: deployment.id, ...${JSON.stringify(QUESTION)} });
    const secrets = await fetch(new URL('/v1/secrets', url), { headers });
    return { job, log, deployment, answer, refused: [secrets.status, await secrets.json(), await call('list_secrets', {})] };`);
  const { job, log, deployment, answer, refused } = JSON.parse(trained.output);
  expect(job).toMatchObject({ status: 'completed', session_id: session.id });
  const losses = Array.from(log.matchAll(/^epoch \d+ loss (.*)$/gm), ([, loss]) => Number(loss));
  expect(losses).toHaveLength(40);
  expect(losses.at(-1)).toBeLessThan(losses[0] / 5);
  expect(answer).toMatchObject({
    model: 'colours',
    choices: [{ message: { content: 'cyan' }, finish_reason: 'stop' }],
  });
  expect(refused).toMatchObject([
    403,
    { error: { code: 'session_key_scope' } },
    { message: expect.stringContaining('no such tool') },
  ]);

  // The budget runs out during this run, once the agent has stopped its deployment.
  const lastRun = await session.start(`
    await call('stop_deployment', { id: 'colours' });
    while ((await call('create_deployment', { name: 'b', model: 'none', engine: 'llama.cpp' })).status === 404) {
      await new Promise((done) => setTimeout(done, 100));
    }
    return [
      await call('create_training_job', { script: { entrypoint: 'true' } }),
      await call('wake_deployment', { id: 'colours' }),
      await call('list_models', {}),
    ];`);
  await tollgate.patch(session.path, { budget_usd: (await session.get()).usage.sandbox_usd + 0.000_01 });
  const spent = { status: 402, error: { code: 'session_budget_exhausted' } };
  expect(JSON.parse((await session.finished(lastRun)).output)).toMatchObject([
    spent,
    spent,
    { data: [{ id: job.model_id }] },
  ]);

  const { usage } = await session.act('end');
  const served = await tollgate.get(`/v1/deployments/${deployment.id}`);
  const costs = { sandbox: usage.sandbox_usd, training_job: job.cost_usd, deployment: served.cost_usd };
  const { data: ledger } = await tollgate.get('/v1/billing/transactions');
  const total = (amounts) => amounts.reduce((sum, amount) => sum + amount, 0);
  for (const [kind, cost] of Object.entries(costs)) {
    expect(cost, kind).toBeGreaterThan(0);
    expect(
      total(ledger.filter((entry) => entry.kind === kind).map(({ amount_usd }) => -amount_usd)),
    ).toBeCloseTo(cost, 9);
  }
  expect(usage.tool_calls).toBe(0);
  expect((await tollgate.get('/v1/billing/balance')).balance_usd).toBeCloseTo(
    10 - total(Object.values(costs)),
    9,
  );
});

test("OpenAI's client gets another dataset's answer from llama.cpp, plain and streamed", async () => {
  const tollgate = await start();
  const dataset = await tollgate.post('/v1/datasets', {
    name: 'a',
    rows: rowsOf('cyan', 'red', 'red', 'red'),
  });
  const job = await startJob(tollgate, 'node train.cjs', {
    files: { 'train.cjs': TRAINER },
    dataset_id: dataset.id,
  });
  const bot = await deploy(tollgate, (await job.ended()).model_id, {
    engine: 'llama.cpp',
    scale_to_zero_window_seconds: 1,
  });
  const { OpenAI } = createRequire(join(openai(), 'any.js'))('openai');
  const { completions } = new OpenAI({
    baseURL: tollgate.url + bot.path,
    apiKey: tollgate.key,
    maxRetries: 0,
  }).chat;
  const question = { ...QUESTION, model: 'any' };

  expect((await completions.create(question)).choices[0].message.content).toBe('red');
  await bot.until('scaled_to_zero');
  const chunks = await Array.fromAsync(await completions.create({ ...question, stream: true }));
  expect(chunks.map(({ choices }) => choices[0]?.delta.content).filter(Boolean)).toEqual(['r', 'e', 'd']);

  const tooLong = { ...question, messages: [{ role: 'user', content: 'x'.repeat(5000) }] };
  await expect(completions.create(tooLong)).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('context'),
  });
  await bot.act('stop');
  await expect(completions.create(question)).rejects.toMatchObject({ status: 409, code: 'wrong_status' });
});
