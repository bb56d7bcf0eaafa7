// Runs on PostgreSQL too.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { Tollgate } from '../../src/client/index.ts';
import { processesWith } from '../support/cli.ts';
import { answerIn, configWith, deploy, FOREVER, makeModel, startJob } from '../support/compute.ts';
import { databaseOf } from '../support/database.ts';
import { description } from '../support/descriptions.ts';
import { GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { connect, runTool, toolsOf } from '../support/imports.ts';
import { connectMcp } from '../support/mcp.ts';
import { follow, startReplicas } from '../support/replicas.ts';
import { startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

// One cap, one token refresh and one poll for two servers are in billing/meter.slow.test.ts,
// accounts/oauth.slow.test.ts and triggers/triggers.slow.test.ts.
// Cells need Python, and are in workbench/workbench.full.test.ts.

const WHO_AM_I = { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} };
const clientOf = ({ url, key }) => new Tollgate({ url, apiKey: key });
const idOf = async (replica) => (await replica.get('/healthz')).instance_id;

describe('behind round-robin', () => {
  test('a Connect Link that one began is finished by the other, and both serve old and new MCP clients', async () => {
    const { front, servedBy } = await startReplicas({ hosts: [await startGitHub()] });
    const visitor = newVisitor();
    const page = await visitor.open((await connect(front, 'github')).redirect_url);
    await visitor.post(page, { scheme: 'BEARER_TOKEN', 'field.token': GITHUB_TOKEN });
    expect(servedBy(new RegExp(new URL(page.url).pathname))).toBe(2);

    for (const options of [{}, { versionNegotiation: { mode: 'auto' } }]) {
      const { execute, mcpPath } = await connectMcp(front, { workbench: false }, options);
      for (const _turn of [1, 2]) {
        expect((await execute([WHO_AM_I])).data.results[0].response.data.login).toBe('mona');
      }
      expect(servedBy(new RegExp(`^POST ${mcpPath}`))).toBe(2);
    }
  });

  test('a call that waits on one is approved on the other', async () => {
    const github = await startGitHub();
    const { a, b, front } = await startReplicas({ hosts: [github] });
    await connect(front, 'github', GITHUB_TOKEN);
    const composio = { toolkits: ['github'], require_approval: { tags: ['createHint'] } };
    const session = await a.newSession({ tools: { composio } });
    const reply = session.execute([
      { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'Hi' } },
    ]);
    const pending = async () => (await b.get('/v1/approvals?status=pending')).data;
    await expect.poll(pending).toHaveLength(1);
    await b.post(`/v1/approvals/${(await pending())[0].id}/approve`);
    expect([(await reply).error, (await github.issues()).length]).toEqual([null, 1]);
  });

  test('a run on one is followed, interrupted and continued on the other', async () => {
    const { a, b, front } = await startReplicas();
    const session = await front.newSession();
    const transcript = await follow(b, `${session.path}/events/stream`);
    const run = await a.session(session.id).start('echo kept >file; echo $((6 * 7))nd; sleep 100');
    await expect.poll(() => transcript.text).toContain('42nd');
    await b.session(session.id).act('interrupt');
    expect((await session.finished(run)).error.code).toBe('interrupted');
    expect((await b.session(session.id).run('cat file')).output).toContain('kept');
    await a.session(session.id).act('end');
    await expect.poll(() => transcript.isOver).toBe(true);
  });

  test('input reaches a process in order, and only from the key that started it', async () => {
    const { a, b, front, servedBy } = await startReplicas();
    const session = await front.newSession();
    const cat = await clientOf(front).sessions.spawn(session.id, { command: ['cat'] });
    for (const word of ['one ', 'två ']) await new Promise((sent) => cat.stdin.write(word, sent));

    await using db = await databaseOf(a);
    const { id } = await db.selectFrom('leases').select('id').executeTakeFirst();
    const { key } = await front.post('/v1/api_keys', { name: 'other', kind: 'admin' });
    for (const replica of [a, b]) {
      const refusal = await replica
        .as(key)
        .call('POST', `${session.path}/processes/${id}/input`, { end: true });
      expect([refusal.status, refusal.body.error.message]).toEqual([
        404,
        expect.stringContaining('no such process'),
      ]);
    }
    cat.stdin.end('three');
    expect([await text(cat.stdout), servedBy(/input$/)]).toEqual(['one två three', 2]);
  });

  test("either passes a call to a deployment's engine, and a hang-up too", async () => {
    const { a, b, front } = await startReplicas({ config: configWith() });
    const bot = await deploy(front, await makeModel(front, 'weights'));
    for (const replica of [a, b]) {
      expect(answerIn(await bot.say('hello', replica))).toBe('weights');
      const { body, headers } = await fetch(`${replica.url}${bot.path}/chat/completions`, {
        method: 'POST',
        headers: { authorization: `Bearer ${replica.key}` },
        body: JSON.stringify({ messages: [{ role: 'user', content: 'stream' }] }),
      });
      const reader = body.getReader();
      expect([headers.get('content-type'), `${Buffer.from((await reader.read()).value)}`]).toEqual([
        'text/event-stream',
        'data: first\n\n',
      ]);
      await reader.cancel();
    }
    await expect.poll(async () => (await bot.log()).match(/the caller left/g)).toHaveLength(2);
  });

  test('a toolkit that is imported or replaced on one is served by the other', async () => {
    const shop = await startHost('api.shop.test');
    const { a, b } = await startReplicas({ hosts: [shop] });
    const upload = (operationId) =>
      a.post('/v1/toolkits/upload?auth=bearer', description({ '/things': { get: { operationId } } }));
    await b.get('/api/v3.1/toolkits?limit=1');
    await upload('listOrders');
    await expect.poll(() => toolsOf(b, 'shop').catch(() => ({}))).toHaveProperty('SHOP_LIST_ORDERS');
    await connect(b, 'shop', 'the-token-of-the-shop');
    await upload('listCarts');
    await expect.poll(async () => Object.keys(await toolsOf(b, 'shop'))).toEqual(['SHOP_LIST_CARTS']);
    expect((await runTool(b, 'SHOP_LIST_CARTS')).successful).toBe(true);
  });
});

describe('on the other replica', () => {
  test('a revoked key is refused at once, and its silent streams and its process end', async () => {
    const { a, b } = await startReplicas();
    const { id, key } = await a.post('/v1/api_keys', { name: 'leaked', kind: 'admin' });
    const [session, job] = [await a.newSession(), await startJob(a, FOREVER)];
    const paths = [`${session.path}/events/stream`, `${job.path}/logs`, '/v1/trigger_events/stream'];
    const open = (api) => Promise.all(paths.map((path) => follow(api, path)));
    const [streams, others] = [await open(b.as(key)), await open(b)];
    const shell = await clientOf(b.as(key)).sessions.spawn(session.id, { command: ['sh', '-c', FOREVER] });
    await once(shell.stdout, 'data');

    await a.delete(`/v1/api_keys/${id}`);
    expect((await b.as(key).call('GET', '/v1/me')).status).toBe(401);
    expect((await shell.exited).error.code).toBe('invalid_api_key');
    await expect.poll(() => streams.map(({ isOver }) => isOver)).toEqual([true, true, true]);
    expect(others.map(({ isOver }) => isOver)).toEqual([false, false, false]);
  });

  test('a process that is running uses a rotated secret a second later', async () => {
    const rotate = (value) =>
      a.post('/v1/secrets', { name: 'KEY', value, bindings: [{ host: 'api.example' }] });
    const api = await startHost('api.example', async (_request, response) => {
      if (api.requests.length === 1) await rotate('the-second-value');
      response.end();
    });
    const { a, b } = await startReplicas({ hosts: [api] });
    await rotate('the-first-value');
    const call = 'curl -s -H "authorization: $KEY" https://api.example';
    await (await b.newSession({ secrets: ['KEY'] })).sh(`${call}; sleep 1; ${call}`);
    expect(api.requests.map(({ headers }) => headers.authorization)).toEqual([
      'the-first-value',
      'the-second-value',
    ]);
  });
});

describe('passing work on', () => {
  test('says so when the holder cannot be reached, and when another server has its address', async () => {
    const { a, b } = await startReplicas();
    const session = await a.newSession();
    const cat = await clientOf(a).sessions.spawn(session.id, { command: ['cat'] });
    await using db = await databaseOf(a);
    const { id, instance_id } = await db.selectFrom('leases').selectAll().executeTakeFirst();
    async function inputVia(url) {
      await db.updateTable('instances').set({ url }).where('id', '=', instance_id).execute();
      const { status, body } = await b.call('POST', `${session.path}/processes/${id}/input`, {
        data: btoa('hidden'),
      });
      return `${status} ${body.error?.code} ${body.error?.message}`;
    }

    const broken = await startHost(undefined, (_request, response) => response.destroy());
    expect(await inputVia(`http://${broken.address}`)).toMatch(
      /^503 replica_unreachable .*no answer.*TOLLGATE_PEER_URL/,
    );
    expect(await inputVia(b.url)).toMatch(/^503 replica_unreachable Another server answers/);

    const [{ url, headers, body }] = broken.requests;
    expect(JSON.stringify(broken.requests)).not.toMatch(new RegExp(`${btoa('hidden')}|${a.key}`));
    const pass = { 'x-tollgate-pass': headers['x-tollgate-pass'] };
    const refusals = [await a.call('POST', url, body), await a.call('POST', '/peer/cell', body, pass)];
    expect(refusals.map(({ status }) => status)).toEqual([401, 401]);
    cat.stdin.end();
    expect(await text(cat.stdout)).toBe('');
  });

  test('needs an address that is one', async () => {
    await expect(startTollgate({ variables: { TOLLGATE_PEER_URL: '10.0.0.7:4700' } })).rejects.toThrow(
      'TOLLGATE_PEER_URL must be',
    );
  });
});

test('a replica that was wrongly taken for dead stops its sandboxes, and carries on', async () => {
  const a = await startTollgate();
  const marker = `${1000 + Math.random()}`;
  const session = await a.newSession();
  const run = await session.start(`echo started; sleep ${marker}`);
  const job = await startJob(a, `echo started; sleep ${marker}`);
  await Promise.all([session.untilSaid('started'), job.untilLogged('started')]);

  // A pid that is gone makes the other as sure as half a minute of silence would.
  await using db = await databaseOf(a);
  await db
    .updateTable('instances')
    .set({ pid: spawnSync('true').pid })
    .execute();
  await startTollgate({ dataDir: a.dataDir, config: { compute: { running_jobs: 0 } } });
  expect((await session.finished(run)).error.code).toBe('server_stopped');
  await job.until('failed');
  await expect.poll(() => processesWith(marker)).toEqual([]);

  const listed = db
    .selectFrom('instances')
    .select('pid')
    .where('id', '=', await idOf(a));
  await expect.poll(() => listed.execute()).toEqual([{ pid: process.pid }]);
  expect((await session.run('echo again')).status).toBe('completed');
  expect((await (await startJob(a, 'true')).ended()).status).toBe('completed');
  expect(await session.events('run.finished')).toHaveLength(2);
});
