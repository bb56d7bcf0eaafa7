// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { GITHUB_TOKEN, startGitHub } from '../support/hosts.ts';
import { visitorOf } from '../support/mcp-client.ts';
import { addPerson } from '../support/people.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const ENVIRONMENT = { name: 'coder', harness: 'command', command: ['sh'] };
const CONNECT = '/v1/integrations/composio/github/connect';

test('the history says who changed what, holds no credential, and is pruned if the operator asks', async () => {
  const clock = manualClock();
  const config = { retention: { history_days: 1 } };
  const tollgate = await startTollgate({ hosts: [await startGitHub()], clock, config });
  const [ada, bob] = [await addPerson(tollgate, 'ada', 'admin'), await addPerson(tollgate, 'bob')];
  async function history(query) {
    const { data } = await tollgate.get(`/v1/history?${new URLSearchParams(query)}`);
    return data.reverse().map((entry) => {
      const { person_email, key_name, action, subject_type, subject_name, details } = entry;
      return [`${person_email ?? key_name} ${action} ${subject_type} ${subject_name}`, ...details];
    });
  }

  await ada.post('/v1/environments', ENVIRONMENT);
  await ada.post('/v1/environments', ENVIRONMENT);
  await tollgate.post('/v1/environments', { ...ENVIRONMENT, command: ['bash'] });
  expect((await ada.call('POST', '/v1/environments?base_version=1', ENVIRONMENT)).status).toBe(409);
  await ada.delete('/v1/environments/coder');
  expect(await history({ subject: 'coder' })).toEqual([
    expect.arrayContaining(['ada@example.com created environment coder', '+ command: "sh"']),
    ['operator changed environment coder', '- command: "sh"', '+ command: "bash"'],
    ['ada@example.com deleted environment coder'],
  ]);

  await ada.post('/v1/secrets', { name: 'DEPLOY', value: 'the-first-value' });
  await ada.post('/v1/secrets', {
    name: 'DEPLOY',
    value: 'the-next-value',
    bindings: [{ host: 'a.example' }],
  });
  await tollgate.delete('/v1/secrets/DEPLOY');
  expect(await history({ subject_type: 'secret' })).toEqual([
    expect.arrayContaining(['ada@example.com created secret DEPLOY']),
    ['ada@example.com changed secret DEPLOY', '+ its value', expect.stringContaining('a.example')],
    ['operator deleted secret DEPLOY'],
  ]);

  const { account_id, redirect_url } = await bob.post(CONNECT, { personal: true });
  const browser = await visitorOf(bob);
  await browser.post(await browser.open(redirect_url), { 'field.token': GITHUB_TOKEN });
  const { id } = await ada.post('/v1/api_keys', { name: 'ci', kind: 'member' });
  await ada.delete(`/v1/api_keys/${id}`);
  await ada.delete(`/v1/people/${bob.id}`);
  expect(await history({ subject: account_id })).toEqual([
    ['bob@example.com created account github', 'connected as mona', 'personal: bob@example.com'],
    ['ada@example.com deleted account github', 'personal: bob@example.com'],
  ]);
  expect((await history({ person: 'Ada@example.com' })).slice(-5).map(([headline]) => headline)).toEqual([
    'ada@example.com created key ci',
    'ada@example.com deleted key ci',
    'ada@example.com deleted person bob@example.com',
    'ada@example.com deleted key bob',
    'ada@example.com deleted account github',
  ]);
  expect(JSON.stringify(await history())).not.toMatch(
    new RegExp(['the-first-value', 'the-next-value', GITHUB_TOKEN, bob.key].join('|')),
  );

  clock.advance(25 * 60 * 60 * 1000);
  await expect.poll(() => history()).toEqual([]);
});
