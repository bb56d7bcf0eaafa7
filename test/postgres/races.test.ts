import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FOREVER, startJob } from '../support/compute.ts';
import { databaseVariables, readTable } from '../support/database.ts';
import { description } from '../support/descriptions.ts';
import { GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { connectMcp, SESSIONS } from '../support/mcp.ts';
import { query } from '../support/postgres.ts';
import { python } from '../support/programs/debian.ts';
import { startTollgate } from '../support/server.ts';

const CONNECT = '/v1/integrations/composio/github/connect';

async function startTwo(options = {}) {
  const github = await startGitHub();
  const settings = { ...options, hosts: [github, ...(options.hosts ?? [])] };
  const a = await startTollgate(settings);
  const b = await startTollgate({ ...settings, dataDir: a.dataDir });
  const url = databaseVariables(a.dataDir).TOLLGATE_DATABASE_URL;
  await query(
    url,
    'create function slow() returns trigger language plpgsql as $$ begin perform pg_sleep(tg_argv[0]::float); return null; end $$',
  );
  return {
    a,
    b,
    github,
    /** Delays the commits of these writes, so that transactions which can overlap do. */
    slowDown: (writes, seconds = 0.1) =>
      query(
        url,
        `create constraint trigger slow after ${writes} initially deferred for each row execute function slow(${seconds})`,
      ),

    /** Makes requests at once, by turns on each server. */
    race: (count, request) =>
      Promise.all(Array.from({ length: count }, (_, at) => request(at % 2 ? a : b, at))),
  };
}

const outcomes = (replies) => replies.map(({ body }) => body.error?.code ?? 'ok').sort();

test('one account gets an alias, and all share one new auth config', async () => {
  const { a, slowDown, race } = await startTwo();
  await slowDown('insert on auth_configs');
  await slowDown('insert on accounts');
  const replies = await race(4, (server) =>
    server.call('POST', CONNECT, { token: GITHUB_TOKEN, alias: 'work' }),
  );
  expect(outcomes(replies)).toEqual(['alias_taken', 'alias_taken', 'alias_taken', 'ok']);
  expect(await readTable(a, 'auth_configs')).toHaveLength(1);
});

test("an account's new link replaces every earlier one", async () => {
  const { a, slowDown, race } = await startTwo();
  const { account_id } = await a.post(CONNECT, { token: GITHUB_TOKEN });
  await slowDown('insert on links');
  await race(4, (server) => server.post(`/api/v3/connected_accounts/${account_id}/refresh`));
  expect(await readTable(a, 'links')).toHaveLength(1);
});

test('two operators cannot revoke each other', async () => {
  const { a, slowDown, race } = await startTwo();
  const [first] = (await a.get('/v1/api_keys')).data;
  const second = await a.post('/v1/api_keys', { name: 'second', kind: 'operator' });
  await slowDown('delete on api_keys');
  await race(2, (server, at) =>
    server.as(at ? a.key : second.key).call('DELETE', `/v1/api_keys/${at ? second.id : first.id}`),
  );
  expect(await readTable(a, 'api_keys')).toHaveLength(1);
});

test('each value that a secret had is retired, so that it is still scrubbed', async () => {
  const { a, slowDown, race } = await startTwo();
  await slowDown('insert or update on secrets');
  await race(4, (server, at) => server.post('/v1/secrets', { name: 'TOKEN', value: `the-value-${at}` }));
  expect(new Set((await readTable(a, 'retired_secrets')).map((row) => row.sealed_value)).size).toBe(3);
});

test('the queue of jobs keeps its limit, and a job starts once', async () => {
  const { a, slowDown, race } = await startTwo({ config: { compute: { queued: 2, running_jobs: 1 } } });
  for (const _server of [1, 2]) await (await startJob(a, FOREVER)).untilLogged('started');
  expect((await readTable(a, 'workload_logs')).filter(({ text }) => text.includes('started'))).toHaveLength(
    2,
  );
  await slowDown('insert on workloads');
  const replies = await race(4, (server) =>
    server.call('POST', '/v1/training_jobs', { script: { entrypoint: 'true' } }),
  );
  expect(outcomes(replies)).toEqual(['ok', 'ok', 'rate_limited', 'rate_limited']);
});

test('an import does not take the slug of another that is being saved', async () => {
  const { slowDown, race } = await startTwo();
  await slowDown('insert on imports', 1);
  const paths = { '/orders': { get: { operationId: 'listOrders' } } };
  const replies = await race(2, (server, at) =>
    server.call('POST', `/v1/toolkits/upload?base_url=https://shop${at}.test`, description(paths)),
  );
  expect(outcomes(replies)).toEqual(['ok', 'toolkit_slug_taken']);
});

test('identical calls share one approval, which lets one of them run', async () => {
  const { a, github, slowDown, race } = await startTwo({ config: { limits: { approval_wait_seconds: 0 } } });
  await a.post(CONNECT, { token: GITHUB_TOKEN });
  const { path } = await connectMcp(a, { require_approval: { tags: ['createHint'] } });
  const call = { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'Once' } };
  await slowDown('insert or update on approvals');
  await race(4, (server) => server.call('POST', `${path}/execute`, call));
  const { data } = await a.get('/v1/approvals');
  expect(data).toHaveLength(1);
  await a.post(`/v1/approvals/${data[0].id}/approve`);
  await race(4, (server) => server.call('POST', `${path}/execute`, call));
  expect(await github.issues()).toHaveLength(1);
});

test('credits and charges add up, and a transcript has no gap', async () => {
  const { a, race } = await startTwo();
  await a.post(CONNECT, { token: GITHUB_TOKEN });
  const session = await a.newSession({ tools: { composio: { toolkits: ['github'] } } });
  const path = `/api/v3.1/tool_router/session/${(await session.get()).tool_session_id}/execute`;
  await race(20, async (server) => {
    await server.post(path, { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO });
    await server.post('/v1/billing/credits', { amount_usd: 1 });
  });
  await session.act('end');
  expect((await a.get('/v1/billing/balance')).balance_usd).toBe(19.99);
  const events = await session.events();
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_event, at) => at + 1));
  expect(await session.events('usage')).toHaveLength(20);
});

test('a webhook that is being deleted fails no session', async () => {
  const receiver = await startHost('hooks.test');
  const { a, b, slowDown } = await startTwo({ hosts: [receiver] });
  const session = await a.newSession();
  const { id } = await a.post('/v1/webhooks', { url: 'https://hooks.test/' });
  await slowDown('delete on webhooks');
  const deleting = a.delete(`/v1/webhooks/${id}`);
  // Halfway through the delay of its commit.
  await sleep(50);
  expect((await b.post(`${session.path}/pause`)).status).toBe('paused');
  await deleting;
});

test("a workbench's threads get no more model calls than the day allows", async () => {
  const reply = JSON.stringify({ choices: [{ message: { content: 'Hello' } }] });
  const model = await startHost(undefined, (_request, response) => response.end(reply));
  const llm = { base_url: `http://${model.address}/v1`, model: 'small', calls_per_day: 3 };
  const { a, slowDown } = await startTwo({ config: { workbench: { python: python(), llm } } });
  await slowDown('update of llm_calls on workbenches');
  const { session_id } = await a.post(SESSIONS, { user_id: 'ada' });
  const code_to_execute = `from concurrent.futures import ThreadPoolExecutor
print(sum(text == "Hello" for text, _ in ThreadPoolExecutor(10).map(invoke_llm, ["hi"] * 10)))`;
  const { data } = await a.post(`${SESSIONS}/${session_id}/execute`, {
    tool_slug: 'COMPOSIO_REMOTE_WORKBENCH',
    arguments: { code_to_execute },
  });
  expect([data.stdout, model.requests.length]).toEqual(['3\n', 3]);
});
