import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Agent } from 'undici';
import { figure, median, target } from './support/report.ts';
import { freePort, serve, untilServing } from './support/server.ts';
import { newToolSession } from './support/session.ts';
import { startExecutor } from './tools/executor.ts';
import { measureRecord } from './tools/record.ts';

const TOKEN = 'the-real-token-of-this-benchmark';
const ROUNDS = 5;
const CALLS_PER_ROUND = 200;
const CONNECTIONS = 32;
const SECONDS_PER_ROUND = 2;

const client = new Agent({ keepAliveTimeout: 60_000 });

/** Every reply is checked, so that no failure can pass for speed. */
async function millisecondsOf(call, expected = 1) {
  const start = performance.now();
  const text = await (await client.request(call)).body.text();
  const elapsed = performance.now() - start;
  assert(text.split('mona').length > expected, text);
  return elapsed;
}

async function latencyOf(call, count, expected) {
  const times = [];
  while (times.length < count) times.push(await millisecondsOf(call, expected));
  return median(times);
}

async function rateOf(call) {
  let done = 0;
  const start = performance.now();
  const loop = async () => {
    for (; performance.now() - start < SECONDS_PER_ROUND * 1000; done++) await millisecondsOf(call);
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, loop));
  return (done * 1000) / (performance.now() - start);
}

const port = await freePort();
const appUrl = `http://127.0.0.1:${port}`;
const app = spawn(process.execPath, [join(import.meta.dirname, 'tools/app.ts'), String(port), TOKEN], {
  stdio: 'inherit',
});
await untilServing(appUrl, app);
const executor = await startExecutor(appUrl, TOKEN);
const config = {
  toolkits: { github: { base_url: appUrl, pace: 1e6 } },
  limits: { requests_per_minute: 1e9 },
};
const server = await serve({ config });

try {
  await server.call('POST', '/v1/integrations/composio/github/connect', { token: TOKEN });
  const session = await newToolSession(server, ['github']);
  const calls = {
    direct: { origin: appUrl, path: '/user', method: 'GET', headers: { authorization: `Bearer ${TOKEN}` } },
    Tollgate: session.requestFor([{ tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} }]),
    executor: executor.call,
  };

  const rounds = [];
  // The first round warms up, and is not counted.
  for (let round = 0; round <= ROUNDS; round++) {
    const measured = {};
    for (const [name, call] of Object.entries(calls)) {
      measured[name] = {
        rate: name === 'direct' ? 0 : await rateOf(call),
        ms: await latencyOf(call, CALLS_PER_ROUND),
      };
    }
    if (round > 0) rounds.push(measured);
  }
  const added = (name) => median(rounds.map((round) => round[name].ms - round.direct.ms));
  const rate = (name) => median(rounds.map((round) => round[name].rate));
  for (const name of ['Tollgate', 'executor']) {
    figure(`${name} adds to one call`, added(name), 'ms');
    figure(`${name} at ${CONNECTIONS} connections`, rate(name), 'calls a second');
  }
  target("Time added, over executor's", added('Tollgate') / added('executor'), { atMost: 0.25 });
  target("Calls a second, over executor's", rate('Tollgate') / rate('executor'), { atLeast: 5 });

  const slow = {
    tool_slug: 'GITHUB_GET_A_REPOSITORY',
    arguments: { owner: 'o', repo: 'r' },
    fields: ['login'],
  };
  const [one, fifty] = [
    await latencyOf(session.requestFor([slow]), 9),
    await latencyOf(session.requestFor(Array(50).fill(slow)), 9, 50),
  ];
  figure('One tool that takes 100 ms', one, 'ms');
  figure('A batch of 50', fifty, 'ms');
  target('A batch of 50, over one', fifty / one, { atMost: 2 });
  assert(
    (await server.call('GET', `/v1/sessions/${session.id}`)).tool_calls > ROUNDS * CALLS_PER_ROUND,
    'Calls were not metered',
  );
  await measureRecord({ config, token: TOKEN, millisecondsOf });
} finally {
  app.kill();
  await Promise.all([server.stop(), executor.stop(), client.close()]);
}
