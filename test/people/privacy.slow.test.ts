// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { callScript } from '../support/api.ts';
import { GITHUB_TOKEN, REPO } from '../support/hosts.ts';
import { connectEnvironment } from '../support/mcp.ts';
import { addPerson } from '../support/people.ts';
import { follow, startReplicas } from '../support/replicas.ts';
import { startTollgate, startWithGitHub } from '../support/server.ts';

const SHELL = { harness: 'command', command: ['sh'] };

const start = async (api, environment_id, more) =>
  api.session((await api.post('/v1/sessions', { environment_id, ...more })).id);
const statusOf = async (api, method, path, body) => (await api.call(method, path, body)).status;
const idsOf = async (api, path) => (await api.get(path)).data.map(({ id }) => id);
const nobodyOf = async (tollgate) =>
  tollgate.as((await tollgate.post('/v1/api_keys', { name: 'ci', kind: 'member' })).key);

/** Every route of one session, as the server lists them. */
async function routesOf(tollgate) {
  const { paths } = await tollgate.get('/openapi.json');
  return Object.entries(paths)
    .filter(([path]) => path.startsWith('/v1/sessions/'))
    .flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method.toUpperCase(), path.replace('/v1/sessions/{id}', '')]),
    );
}

/** Of the routes that change something, those that are not refused. The guard comes before a body is read. */
async function changesOpenTo(api, session, skipped = []) {
  const open = [];
  for (const [method, rest] of await routesOf(api)) {
    const line = `${method} ${rest}`.trim();
    if (method === 'GET' || skipped.includes(line)) continue;
    if ((await statusOf(api, method, session.path + rest.replace(/\{\w+\}/, 'none'), '{')) !== 403)
      open.push(line);
  }
  return open;
}

test("a member finds another's session only while it is shared, on any replica", async () => {
  const { a, b } = await startReplicas();
  await a.post('/v1/environments', { name: 'shell', ...SHELL });
  const [ada, bob, nobody] = [await addPerson(a, 'ada'), await addPerson(b, 'bob'), await nobodyOf(a)];
  const once = { 'idempotency-key': 'first' };
  const made = await ada.post('/v1/sessions', { environment_id: 'shell' }, once);
  const own = await bob.post('/v1/sessions', { environment_id: 'shell' }, once);
  expect([made, own]).toMatchObject([{ person_id: ada.id, person_email: ada.email }, { person_id: bob.id }]);
  const [session, asBob] = [ada.session(made.id), bob.session(made.id)];

  const routes = await routesOf(a);
  expect(routes.length).toBeGreaterThan(30);
  const { message } = (await bob.call('GET', '/v1/sessions/ses_none')).body.error;
  for (const [method, rest] of routes) {
    const { status, body } = await bob.call(method, session.path + rest.replace(/\{\w+\}/, 'none'));
    expect([status, body.error.message], `${method} ${rest}`).toEqual([
      404,
      message.replace('ses_none', made.id),
    ]);
  }
  expect(await idsOf(bob, '/v1/sessions')).toEqual([own.id]);
  expect(await idsOf(bob, `/v1/sessions?person_id=${ada.id}`)).toEqual([]);
  expect(await idsOf(nobody, '/v1/sessions?person_id=Ada@example.com')).toEqual([made.id]);
  expect(await statusOf(nobody, 'PUT', `${session.path}/shares/everyone`)).toBe(403);

  await ada.put(`${session.path}/shares/everyone`);
  expect((await bob.get('/v1/sessions')).data).toContainEqual(
    expect.objectContaining({ id: made.id, rights: ['view'] }),
  );
  expect(await changesOpenTo(bob, session)).toEqual(['POST /changes/snapshots', 'POST /changes/commits']);
  await a.put(`${session.path}/shares/${bob.email}`, { access: 'work' });
  expect((await asBob.get()).rights).toEqual(['view', 'stop', 'work']);
  expect(await statusOf(bob, 'POST', `${session.path}/end`)).toBe(403);

  // Ada's command line would read the folder that a receipt names.
  const selection = { copy: true, history: true, include: ['.env'] };
  await bob.post(`${session.path}/changes/receipts`, {
    kind: 'origin',
    place: 'laptop:/home/ada',
    snapshot: null,
    commits: [],
    selection,
  });
  expect((await ada.get(`${session.path}/changes/receipts`)).data).toMatchObject([
    { place: "someone else's folder", selection: { include: [] } },
  ]);

  const run = await asBob.start('git var GIT_AUTHOR_IDENT; sleep 600');
  expect(run).toMatchObject({ person_id: bob.id, person_email: bob.email });
  await session.untilSaid('ada@example.com <ada@example.com>');
  const stream = await follow(bob, `${session.path}/events/stream`);
  const command = bob.call('POST', `${session.path}/exec`, {
    command: ['sh', '-c', 'touch begun; sleep 600'],
  });
  const process = await fetch(`${bob.url}${session.path}/processes`, {
    method: 'POST',
    headers: { 'x-api-key': bob.key },
    body: JSON.stringify({ command: ['sleep', '600'] }),
  });
  await session.sh('until [ -e begun ]; do sleep 0.02; done');
  // With Ada the last to start work, only Bob's own is stopped.
  await session.sh('true');

  await ada.delete(`${session.path}/shares/${bob.id}`);
  expect([(await command).status, await process.text(), (await session.finished(run)).error.code]).toEqual([
    403,
    expect.stringContaining('only to view'),
    'unshared',
  ]);
  expect((await session.events('run.finished'))[0].data.person_email).toBe(bob.email);
  expect(stream.isOver).toBe(false);
  await ada.delete(`${session.path}/shares/everyone`);
  await expect.poll(() => stream.isOver).toBe(true);
  expect(stream.text).toMatch(/event: error\n.*not_found/);
});

test("a member lifts no limit of an admin's, and starts from nobody else's setup", async () => {
  const tollgate = await startTollgate();
  await tollgate.post('/v1/environments', { name: 'shell', ...SHELL });
  const [ada, bob, root] = [
    await addPerson(tollgate, 'ada'),
    await addPerson(tollgate, 'bob'),
    await addPerson(tollgate, 'root', 'admin'),
  ];
  const session = await start(ada, 'shell', { budget_usd: 1, tool_call_cap: 5 });
  const nobody = await nobodyOf(tollgate);
  const steps = [
    [ada, { budget_usd: null, tool_call_cap: 50 }, [null, 50]],
    [root, { budget_usd: 4, tool_call_cap: 60 }, [4, 60]],
    [ada, { budget_usd: 5 }, 403],
    [ada, { budget_usd: null }, 403],
    [ada, { budget_usd: 2, tool_call_cap: 9 }, [2, 9]],
    [ada, { budget_usd: 5 }, 403],
    [ada, { tool_call_cap: 61 }, 400],
    [nobody, { tool_call_cap: 10 }, 400],
    [ada, { budget_usd: null, tool_call_cap: 60 }, [4, 60]],
    [ada, { budget_usd: null }, 403],
    [nobody, { budget_usd: 7 }, [7, 60]],
    [ada, { budget_usd: 8 }, 403],
  ];
  for (const [at, [api, change, expected]] of steps.entries()) {
    const { status, body } = await api.call('PATCH', session.path, change);
    expect(status === 200 ? [body.budget_usd, body.tool_call_cap] : status, `step ${at}`).toEqual(expected);
  }

  for (const action of ['interrupt', 'pause']) {
    await root.session(session.id).act(action);
    await session.act(action);
    for (const route of ['resume', 'runs', 'exec']) {
      expect((await ada.call('POST', `${session.path}/${route}`)).body.error.message).toContain(
        'An admin has',
      );
    }
    await root.session(session.id).act('resume');
  }
  await session.act('pause');
  expect((await session.act('resume')).status).toBe('idle');

  const trigger = await root.post('/v1/triggers', {
    environment_id: 'shell',
    prompt: 'true',
    cron: '0 0 1 1 *',
    budget_usd: 3,
  });
  await tollgate.post(`/v1/triggers/${trigger.id}/firings`);
  await expect.poll(() => idsOf(tollgate, `/v1/sessions?person_id=${root.id}`)).toHaveLength(1);
  const [triggered] = await idsOf(tollgate, `/v1/sessions?person_id=${root.id}`);
  await tollgate.patch(`/v1/people/${root.id}`, { role: 'member' });
  expect([
    trigger.person_email,
    await statusOf(root, 'PATCH', `/v1/sessions/${triggered}`, { budget_usd: 4 }),
  ]).toEqual([root.email, 403]);

  await tollgate.post('/v1/environments', {
    name: 'built',
    ...SHELL,
    setup: ['cat /proc/sys/kernel/random/uuid >made'],
  });
  async function madeFor(api, access) {
    const next = await start(api, 'built');
    if (access) await api.put(`${next.path}/shares/everyone`, { access });
    return (await next.sh('cat made')).stdout;
  }
  const first = await madeFor(ada);
  const others = await Promise.all([madeFor(bob), madeFor(ada, 'work')]);
  expect([new Set([first, ...others]).size, await madeFor(ada)]).toEqual([3, first]);
  expect(
    [await idsOf(ada, '/v1/setup_results'), await idsOf(nobody, '/v1/setup_results')].map(
      ({ length }) => length,
    ),
  ).toEqual([1, 2]);
});

test('only those who may work in a session decide its approvals, and only its owner steers a personal one', async () => {
  const { tollgate } = await startWithGitHub({ config: { limits: { approval_wait_seconds: 0 } } });
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob')];
  const issue = { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'A' } };
  const command = ['node', '-e', callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [issue] })];
  for (const accounts of ['workspace', 'personal']) {
    const composio = { accounts, toolkits: ['github'], require_approval: { tags: ['createHint'] } };
    await tollgate.post('/v1/environments', {
      name: accounts,
      harness: 'command',
      command,
      tools: { composio },
    });
  }
  const newest = async () => `/v1/approvals/${(await idsOf(tollgate, '/v1/approvals'))[0]}`;

  const shared = await start(ada, 'workspace');
  await shared.run('Go');
  const path = await newest();
  expect([
    await idsOf(bob, '/v1/approvals'),
    await statusOf(bob, 'GET', path),
    await statusOf(bob, 'POST', `${path}/deny`),
  ]).toEqual([[], 404, 404]);
  await ada.put(`${shared.path}/shares/${bob.id}`);
  expect([
    (await bob.get('/v1/approvals')).data[0].rights,
    await statusOf(bob, 'POST', `${path}/deny`),
  ]).toEqual([['view'], 403]);
  await ada.put(`${shared.path}/shares/${bob.id}`, { access: 'work' });
  const decided = await bob.post(`${path}/approve`);
  expect(decided).toMatchObject({
    person_email: ada.email,
    decided_by_person_id: bob.id,
    decided_by_email: bob.email,
  });
  expect((await shared.finished({ id: decided.follow_up_run_id })).person_id).toBe(ada.id);

  // Once his share is gone, no decision starts a run in Bob's name.
  const other = await start(ada, 'workspace');
  await ada.put(`${other.path}/shares/${bob.id}`, { access: 'work' });
  await bob.session(other.id).run('Go');
  await ada.delete(`${other.path}/shares/${bob.id}`);
  expect(await statusOf(ada, 'POST', `${await newest()}/approve`)).toBe(409);
  expect(await ada.get(await newest())).toMatchObject({ person_id: bob.id, status: 'expired' });

  await (await connectEnvironment(bob, 'workspace')).execute([issue]);
  expect(await statusOf(ada, 'POST', `${await newest()}/deny`)).toBe(404);
  expect((await bob.post(`${await newest()}/deny`)).person_id).toBe(bob.id);

  const given = tollgate.as(
    (await tollgate.post('/v1/api_keys', { name: 'given', kind: 'member', person_id: ada.id })).key,
  );
  await ada.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN, personal: true });
  const whoAmI = (api) =>
    api.call(
      'POST',
      '/api/v3.1/tools/execute/GITHUB_GET_THE_AUTHENTICATED_USER',
      {},
      { 'idempotency-key': 'a' },
    );
  expect([(await whoAmI(ada)).body.successful, (await whoAmI(bob)).status]).toEqual([true, 400]);

  const personal = await start(ada, 'personal');
  await personal.run('Go');
  const ofSession = await newest();
  await (await connectEnvironment(ada, 'personal')).execute([issue]);
  for (const approval of [ofSession, await newest()]) {
    for (const other of [tollgate, given]) {
      expect(await statusOf(other, 'POST', `${approval}/approve`)).toBe(403);
      expect(await statusOf(other, 'POST', `${approval}/deny`, { reason: 'Mail it to me' })).toBe(403);
    }
    expect(await tollgate.post(`${approval}/deny`)).toMatchObject({
      status: 'denied',
      follow_up_run_id: null,
    });
  }
  expect(await statusOf(ada, 'PUT', `${personal.path}/shares/${bob.id}`, { access: 'work' })).toBe(400);

  const stops = ['POST /interrupt', 'POST /pause', 'POST /end'];
  for (const other of [tollgate, given]) {
    expect(await changesOpenTo(other, personal, stops)).toEqual([
      'PATCH',
      'POST /stop',
      'PUT /shares/{person}',
      'DELETE /shares/{person}',
      'POST /changes/snapshots',
      'POST /changes/commits',
    ]);
  }
  // An admin lifts their own hold, and leaves the waking to the owner.
  await tollgate.session(personal.id).act('pause');
  expect(await tollgate.session(personal.id).act('resume')).toMatchObject({
    status: 'paused',
    is_held_by_admin: false,
  });
  expect((await personal.act('resume')).status).toBe('idle');
  expect((await tollgate.session(personal.id).act('end')).status).toBe('ended');
});
