// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { configWith, deploy, FOREVER, makeModel, startJob } from '../support/compute.ts';
import { failWrites, readTable } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { startWithScriptedProvider, tokens } from '../support/oauth.ts';
import { addPerson } from '../support/people.ts';
import { follow } from '../support/replicas.ts';
import { sandboxesOf, startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const SHELL = { harness: 'command', command: ['sh'] };
const CONNECT = '/v1/integrations/composio/gmail/connect';
const ASK_FIRST = { toolkits: ['gmail'], require_approval: { tools: ['GMAIL_GET_PROFILE'] } };

async function sessionOf(api, environment_id) {
  return api.session((await api.post('/v1/sessions', { environment_id })).id);
}

async function connectOwnGmail(person) {
  const visitor = newVisitor();
  await visitor.submit(await visitor.open((await person.post('/v1/sign_in_links')).url), {});
  const { redirect_url } = await person.post(CONNECT, { personal: true });
  await visitor.submit(await visitor.open(redirect_url), {});
}

test('removing a person on one replica ends all that they have going on another, and loses no files', async () => {
  const config = { ...configWith(), limits: { approval_wait_seconds: 0 } };
  const { tollgate: a, settings, script, revoked } = await startWithScriptedProvider({ config });
  const b = await startTollgate({ ...settings, dataDir: a.dataDir });
  script.token = () => [200, tokens(1)];
  const [ada, bob] = [await addPerson(a, 'ada', 'admin'), await addPerson(a, 'bob')];
  const visitor = newVisitor();
  await visitor.submit(await visitor.open((await a.post(CONNECT, {})).redirect_url), {});
  script.token = () => [200, tokens(2)];
  await connectOwnGmail(ada);
  await a.post('/v1/environments', {
    name: 'kept',
    ...SHELL,
    keep_alive_minutes: 5,
    tools: { composio: ASK_FIRST },
  });

  const [hers, his] = [await sessionOf(ada, 'kept'), await sessionOf(bob, 'kept')];
  await a.post('/v1/environments', { name: 'plain', ...SHELL });
  const plain = await sessionOf(bob, 'plain');
  const run = await hers.start('echo draft >notes.txt; echo begun; sleep 600');
  await ada.session(his.id).execute([{ tool_slug: 'GMAIL_GET_PROFILE', arguments: {} }]);
  await ada.session(his.id).sh('sleep 600 >/dev/null 2>&1 &');
  await his.sh('true');
  const visit = await ada.session(plain.id).start('sleep 600');
  const stream = await follow(ada, `${his.path}/events/stream`);
  const deployment = await deploy(ada, await makeModel(ada, 'hello'));
  const job = await startJob(ada, FOREVER);
  const trigger = await ada.post('/v1/triggers', {
    name: 'nightly',
    cron: '0 3 * * *',
    environment_id: 'kept',
    prompt: 'true',
  });
  const link = await ada.post(CONNECT, { alias: 'second' });
  const ci = await ada.post('/v1/api_keys', { name: 'ci', kind: 'admin' });
  const further = await a.as(ci.key).post('/v1/api_keys', { name: 'further', kind: 'member' });
  await hers.untilSaid('begun');

  const { remaining_keys } = await b.delete(`/v1/people/${ada.email}`);
  expect(remaining_keys.map(({ id }) => id)).toEqual([further.id, ci.id]);
  expect((await ada.call('GET', '/v1/me')).status).toBe(401);
  expect((await visitor.open(link.redirect_url)).status).toBe(404);
  expect((await readTable(a, 'accounts')).filter(({ user_id }) => user_id === ada.id)).toEqual([]);
  expect((await readTable(a, 'tool_sessions')).map(({ person_id }) => person_id)).toEqual([bob.id]);
  expect((await b.get('/v1/approvals')).data).toMatchObject([{ status: 'expired' }]);
  expect([await b.get(job.path), await b.get(deployment.path)]).toMatchObject([
    { status: 'cancelled' },
    { status: 'stopped' },
  ]);
  expect(await b.session(hers.id).finished(run)).toMatchObject({
    status: 'interrupted',
    error: { code: 'person_removed' },
  });
  await expect.poll(() => [stream.isOver, sandboxesOf(a), revoked().at(0)]).toEqual([true, [], 'refresh-2']);
  await expect.poll(() => readTable(a, 'revocations')).toEqual([]);

  expect(await plain.finished(visit)).toMatchObject({ status: 'interrupted' });
  expect(await his.sh('echo fine')).toMatchObject({ stdout: 'fine\n' });
  expect(await b.get(hers.path)).toMatchObject({ status: 'paused', failure_code: 'person_removed' });
  expect(String(await b.get(`${hers.path}/files`))).toContain('draft');
  expect((await b.call('POST', `${hers.path}/resume`)).body.error.message).toContain(
    'tollgate sessions files',
  );

  const again = await addPerson(a, 'ada');
  expect((await again.get('/v1/sessions')).data).toEqual([]);
  expect(await b.get(`/v1/triggers/${trigger.id}`)).toMatchObject({
    status: 'paused',
    error: { code: 'person_removed' },
  });
  const grace = await addPerson(a, 'grace', 'admin');
  expect(await grace.post('/v1/triggers/nightly/resume')).toMatchObject({
    status: 'active',
    person_id: grace.id,
  });
});

test('a removal that is cut short is finished, and nothing that races it gets through', async () => {
  const a = await startTollgate();
  const ada = await addPerson(a, 'ada');
  await a.post('/v1/environments', {
    name: 'shell',
    ...SHELL,
    tools: { composio: { toolkits: ['github'] } },
  });
  await sessionOf(ada, 'shell');

  const mend = await failWrites(a, 'update on sessions', "new.failure_code = 'person_removed'");
  async function keepMaking(path, body) {
    while ((await ada.call('POST', path, body)).status === 201);
  }
  const racing = [1, 2].flatMap(() => [
    keepMaking('/v1/api_keys', { name: 'late', kind: 'member' }),
    keepMaking('/v1/sessions', { environment_id: 'shell' }),
  ]);
  await expect.poll(async () => (await readTable(a, 'sessions')).length).toBeGreaterThan(2);
  await a.delete(`/v1/people/${ada.id}`);
  await Promise.all(racing);
  expect((await readTable(a, 'api_keys')).map(({ kind }) => kind)).toEqual(['operator']);
  expect([await readTable(a, 'tool_sessions'), await readTable(a, 'stop_orders')]).toMatchObject([[], [{}]]);

  await a.close();
  await mend();
  const b = await startTollgate({ dataDir: a.dataDir });
  await expect.poll(() => readTable(b, 'stop_orders')).toEqual([]);
  expect(new Set((await readTable(b, 'sessions')).map(({ failure_code }) => failure_code))).toEqual(
    new Set(['person_removed']),
  );
});

test('whoever accepts a new invitation gets no personal account, and an app that hangs holds up nothing', async () => {
  const answer = Promise.withResolvers();
  const hanging = await startHost(undefined, (_, response) => answer.promise.then(() => response.end()));
  const { tollgate } = await startWithScriptedProvider({ revoke_url: `http://${hanging.address}/revoke` });
  const ada = await addPerson(tollgate, 'ada');
  await connectOwnGmail(ada);
  await tollgate.post('/v1/environments', {
    name: 'own',
    ...SHELL,
    tools: { composio: { accounts: 'personal' } },
  });
  await tollgate.post('/v1/environments', { name: 'common', ...SHELL, tools: { composio: {} } });
  const [own, common] = [await sessionOf(ada, 'own'), await sessionOf(ada, 'common')];

  const visitor = newVisitor();
  const { invitation } = await tollgate.post(`/v1/people/${ada.id}/invitations`);
  expect((await visitor.post(await visitor.open(invitation.url), {})).status).toBe(303);
  expect(await readTable(tollgate, 'accounts')).toEqual([]);
  const deletions = (await tollgate.get('/v1/history')).data.filter(({ action }) => action === 'deleted');
  expect(deletions).toMatchObject([
    { subject_type: 'account', person_id: ada.id },
    { subject_type: 'key', person_id: ada.id },
  ]);
  await expect.poll(() => readTable(tollgate, 'stop_orders')).toEqual([]);
  expect([await tollgate.get(own.path), await tollgate.get(common.path)]).toMatchObject([
    { status: 'paused', failure_code: 'person_invited_again' },
    { status: 'idle' },
  ]);
  expect((await tollgate.get('/v1/api_keys?of_sessions=true')).data).toHaveLength(1);
  await expect.poll(() => hanging.requests.length).toBe(1);
  expect(await readTable(tollgate, 'revocations')).toMatchObject([{ attempts: 1 }]);
  answer.resolve();
});
