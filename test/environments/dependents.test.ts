// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { GITHUB_TOKEN, OTHER_GITHUB_TOKEN, startGitHub } from '../support/hosts.ts';
import { atTerminal } from '../support/pty.ts';
import { manualClock, startTollgate, WITH_GITHUB } from '../support/server.ts';
import { ISSUE_ADDED, newTrigger, openIssue } from '../support/triggers.ts';

const SECRET = { name: 'KEY', value: 'the-real-value' };
const IMPORT = {
  openapi: '3.0.0',
  info: { title: 'Sheds', version: '1' },
  servers: [{ url: 'https://sheds.example' }],
  paths: { '/sheds': { get: { operationId: 'list', responses: { 200: { description: 'ok' } } } } },
};
const namesIn = ({ dependents }) => dependents.map(({ object, name }) => `${object} ${name}`);

test('deleting names what depends on it, and a trigger is failing for just as long as that is missing', async () => {
  const tollgate = await startTollgate();
  const restore = {
    '/v1/secrets/KEY': () => tollgate.post('/v1/secrets', SECRET),
    '/v1/toolkits/sheds': () => tollgate.post('/v1/toolkits/upload?slug=sheds', IMPORT),
  };
  for (const store of Object.values(restore)) await store();
  const grants = { secrets: ['KEY'], tools: { composio: { toolkits: ['sheds'] } } };
  const trigger = await newTrigger(tollgate, { name: 'nightly', cron: '@yearly' }, grants);
  await tollgate.post('/v1/sessions', { environment_id: 'echo' });
  await tollgate.newSession(WITH_GITHUB);

  for (const [path, store] of Object.entries(restore)) {
    const users = ['trigger nightly', 'environment echo', 'session echo'];
    expect(namesIn(await tollgate.get(`${path}/dependents`))).toEqual(users);
    expect(namesIn(await tollgate.delete(path))).toEqual(users);
    expect((await tollgate.get('/v1/triggers')).data).toMatchObject([{ status: 'failing' }]);
    await store();
    expect(await trigger.get()).toMatchObject({ status: 'active', error: null });
  }

  const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const terminal = await atTerminal(user, 'env delete echo');
  await terminal.until(/Triggers: nightly.*Delete it anyway/s);
  terminal.type('y');
  expect(await terminal.done).toBe(0);
  await tollgate.post(`${trigger.path}/firings`, {});
  expect(await trigger.get()).toMatchObject({
    status: 'failing',
    error: { message: expect.stringContaining('tollgate triggers update nightly --environment') },
  });
  expect(await tollgate.patch(trigger.path, { environment_id: 'test' })).toMatchObject({ status: 'active' });
  await expect.poll(async () => (await trigger.firings())[0].status).toBe('started');
});

test("a trigger goes on when its account's user connects again, and never as someone else", async () => {
  const [github, clock] = [await startGitHub(), manualClock()];
  const tollgate = await startTollgate({ hosts: [github], clock });
  const connect = (token) =>
    tollgate.post('/v1/integrations/composio/github/connect', { token, verify: true });
  const first = await connect(GITHUB_TOKEN);
  const trigger = await newTrigger(tollgate, { name: 'triage', ...ISSUE_ADDED });
  const { auth_config } = await tollgate.get(`/api/v3.1/connected_accounts/${first.account_id}`);
  expect(namesIn(await tollgate.get(`/api/v3.1/auth_configs/${auth_config.id}/dependents`))).toEqual([
    'trigger triage',
  ]);
  const gone = await tollgate.delete(`/v1/integrations/composio/${first.account_id}`);
  expect(namesIn(gone)).toEqual(['trigger triage']);
  await openIssue(github, { title: 'Opened meanwhile' });

  await connect(OTHER_GITHUB_TOKEN);
  expect(await trigger.get()).toMatchObject({ status: 'failing', error: { code: 'no_connected_account' } });
  const { account_id } = await connect(GITHUB_TOKEN);
  const [firing] = await trigger.until('completed');
  expect((await trigger.runOf(firing)).output).toContain('Opened meanwhile');
  expect(await trigger.get()).toMatchObject({ status: 'active', account_id });
});
