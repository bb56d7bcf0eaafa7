import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Tollgate } from '../../src/client/index.ts';
import { callScript } from '../support/api.ts';
import { newUser } from '../support/cli.ts';
import { startJob } from '../support/compute.ts';
import { readTable } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const NO_HURRY = new AbortController().signal;
const PATIENT = { shutdown: { drain_seconds: 600 } };
const WHO_AM_I = { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} };

const stop = (tollgate) => tollgate.drain(NO_HURRY).then(tollgate.close);

test('a run finishes, with its tools and its followers, while new work is left to another server', async () => {
  const { tollgate } = await startWithGitHub({ config: PATIENT });
  const session = await tollgate.newSession(WITH_GITHUB);
  const idle = await tollgate.newSession({ name: 'idle' });
  const script = callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [WHO_AM_I] });
  const run = await session.start(`until [ -e go ]; do sleep 0.02; done; node <<'END'\n${script}\nEND`);
  const headers = { 'x-api-key': tollgate.key };
  const stream = await fetch(`${tollgate.url}${session.path}/events/stream`, { headers });

  const stopped = stop(tollgate);
  const unready = await tollgate.call('GET', '/readyz');
  const refused = await tollgate.call('POST', `${idle.path}/runs`, { prompt: 'true' });
  for (const reply of [unready, refused]) {
    expect(reply).toMatchObject({ status: 503, body: { error: { code: 'server_draining' } } });
    expect(reply.headers.get('connection')).toBe('close');
  }
  const job = await startJob(tollgate, 'true');
  await session.sh('touch go');

  let followed = '';
  const following = async () => {
    for await (const text of stream.body.pipeThrough(new TextDecoderStream())) followed += text;
  };
  // Cut, and not ended as if the session were over.
  await expect(following()).rejects.toThrow('terminated');
  expect(followed).toContain('run.finished');
  await stopped;

  const other = await startTollgate({
    dataDir: tollgate.dataDir,
    config: { compute: { running_jobs: 0 } },
  });
  expect(await other.get(`${session.path}/runs/${run.id}`)).toMatchObject({
    status: 'completed',
    output: expect.stringContaining('mona'),
  });
  expect((await other.get(job.path)).status).toBe('queued');
});

test.each([
  ['that waits', false],
  ['that has left', true],
])('a tool call in flight finishes, for a client %s', async (_name, leaves) => {
  const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
  let holds = false;
  async function beforeRelay() {
    if (!holds) return;
    arrived.resolve();
    await released.promise;
  }
  const { tollgate } = await startWithGitHub({ config: PATIENT, beforeRelay });
  const { client, execute } = await connectMcp(tollgate);
  holds = true;
  const result = execute([WHO_AM_I]).catch(() => ({ successful: false }));
  await arrived.promise;
  if (leaves) await client.close();

  const drained = tollgate.drain(NO_HURRY).then(() => 'drained');
  await expect.poll(() => fetch(`${tollgate.url}/healthz`).then(Boolean, () => false)).toBe(false);
  expect(await Promise.race([drained, sleep(200, 'waiting')])).toBe('waiting');
  released.resolve();
  await drained;
  expect((await result).successful).toBe(!leaves);
  const calls = tollgate.logs.map((line) => JSON.parse(line)).filter(({ msg }) => msg === 'tool call');
  expect(calls.map(({ error }) => error)).toEqual([undefined]);
});

test('a delivery in flight finishes, and so is not made again', async () => {
  const arrived = Promise.withResolvers();
  const receiver = await startHost('receiver.example', (_request, response) => arrived.resolve(response));
  const tollgate = await startTollgate({ config: PATIENT, hosts: [receiver] });
  await tollgate.post('/v1/webhooks', { url: 'https://receiver.example', events: ['run.started'] });
  await (await tollgate.newSession()).run('true');
  const response = await arrived.promise;

  const drained = tollgate.drain(NO_HURRY).then(() => 'drained');
  expect(await Promise.race([drained, sleep(200, 'waiting')])).toBe('waiting');
  response.end();
  await drained;
  expect(await readTable(tollgate, 'deliveries')).toMatchObject([{ status: 'delivered' }]);
});

test("the client's transcript goes on from another replica, with nothing lost or repeated", async () => {
  const first = await startTollgate({ config: PATIENT });
  const second = await startTollgate({ dataDir: first.dataDir });
  let ready = first;
  const balancer = createServer((socket) => {
    pipeline(socket, connect(new URL(ready.url).port, '127.0.0.1'), socket, () => {});
  });
  await once(balancer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => balancer.close());
  const client = new Tollgate({ url: `http://127.0.0.1:${balancer.address().port}`, apiKey: first.key });

  const session = await second.newSession();
  const stream = client.sessions.events(session.id, { follow: true });
  const { value: opening } = await stream.next();
  const rest = Array.fromAsync(stream);
  ready = second;
  await stop(first);
  await session.run('echo afterwards');
  await session.act('end');
  expect([opening, ...(await rest)]).toEqual(await session.events());
});

test('a run that outlasts drain_seconds is interrupted', async () => {
  const tollgate = await startTollgate({ config: { shutdown: { drain_seconds: 0.1 } } });
  const session = await tollgate.newSession();
  const run = await session.start('sleep 1000');
  await stop(tollgate);
  const restarted = await startTollgate({ dataDir: tollgate.dataDir });
  expect(await restarted.get(`${session.path}/runs/${run.id}`)).toMatchObject({
    status: 'interrupted',
    error: { code: 'server_stopped' },
  });
});

test('SIGTERM has an idle server wait for its load balancer, and a second one stops it in good order', async () => {
  const settings = '[shutdown]\nunready_seconds = 600';
  const { api, child, done } = await newUser({ files: { 'tollgate.toml': settings } }).serve();
  child.kill('SIGTERM');
  await expect.poll(async () => (await api.call('GET', '/readyz')).status).toBe(503);
  // Sooner than this, a signal is taken for npm's echo of the first.
  await sleep(600);
  await api.get('/v1/me');
  child.kill('SIGTERM');
  const { code, stderr } = await done;
  expect(code).toBe(0);
  const entries = stderr.match(/^\{.*/gm).map((line) => JSON.parse(line));
  expect(entries).toContainEqual(expect.objectContaining({ msg: 'draining', unready_seconds: 600 }));
  expect(entries).toContainEqual(expect.objectContaining({ route: '/v1/me', status: 200 }));
});
