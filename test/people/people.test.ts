// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/clock.ts';
import { readTable } from '../support/database.ts';
import { addPerson } from '../support/people.ts';
import { follow } from '../support/replicas.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const KEYS = '/v1/api_keys';

const codeOf = async (reply) => (await reply).body.error?.code;

/** A browser, and the API as its dashboard calls it. */
function browserAt({ url }) {
  const visitor = newVisitor();
  async function call(method, path, body) {
    const headers = { 'x-tollgate-dashboard': '1' };
    const { status, text } = await visitor.request(url + path, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    return { status, body: JSON.parse(text) };
  }
  const accept = async ({ invitation }) => visitor.post(await visitor.open(invitation.url), {});
  return { ...visitor, call, accept, me: async () => (await call('GET', '/v1/me')).body.person?.email };
}

test('an invitation takes a click, works for one browser, and signs in for as long as that is used', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock });
  const ada = await tollgate.post('/v1/people', { email: ' Ada@Example.com', role: 'member' });
  const { url } = ada.invitation;
  expect(ada).toMatchObject({ email: 'ada@example.com', signed_in_at: null });
  expect(JSON.stringify([await readTable(tollgate, 'invitations'), tollgate.logs])).not.toContain(
    url.slice(-48),
  );

  const [laptop, other] = [browserAt(tollgate), browserAt(tollgate)];
  const [page, otherPage] = [await laptop.open(url), await other.open(url)];
  expect([await other.me(), (await other.request(url, { method: 'POST', body: '' })).status]).toEqual([
    undefined,
    403,
  ]);
  const doubleClick = await Promise.all([laptop.post(page, {}), laptop.post(page, {})]);
  expect(doubleClick.map(({ status }) => status)).toEqual([303, 303]);
  expect((await other.post(otherPage, {})).status).toBe(404);
  for (const days of [0, 80, 80, 80]) {
    clock.jump(days * DAY);
    expect([await laptop.me(), await other.me()]).toEqual([ada.email, undefined]);
  }

  const invite = () => tollgate.post('/v1/people/ADA@example.com/invitations');
  const [replaced, expired] = [await invite(), await invite()];
  expect((await other.open(replaced.invitation.url)).status).toBe(404);
  expect((await other.open(expired.invitation.url)).text).toContain('ends your earlier sign-ins');
  clock.jump(7 * DAY);
  expect((await other.open(expired.invitation.url)).status).toBe(404);

  const { key } = (await laptop.call('POST', KEYS, { name: 'script', kind: 'member' })).body;
  await other.accept(await invite());
  expect([await laptop.me(), await other.me()]).toEqual([undefined, ada.email]);
  expect((await tollgate.as(key).call('GET', '/v1/me')).status).toBe(401);
  clock.jump(91 * DAY);
  expect(await other.me()).toBeUndefined();
});

test('a member manages only their own keys, and no key exceeds its person, even in an open stream', async () => {
  const tollgate = await startTollgate();
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob', 'admin')];
  const make = (api, more) => api.call('POST', KEYS, { name: 'more', kind: 'member', ...more });
  const own = (await make(ada)).body;
  const [bobs] = (await tollgate.get(`${KEYS}?person_id=${bob.email}`)).data;
  expect((await ada.get(KEYS)).data.map((key) => key.person_email)).toEqual([ada.email, ada.email]);
  expect((await ada.get(`${KEYS}?person_id=${bob.id}`)).data).toEqual([]);
  expect([
    await codeOf(make(ada, { kind: 'admin' })),
    await codeOf(make(ada, { person_id: bob.id })),
    await codeOf(make(tollgate, { kind: 'admin', person_id: ada.id })),
    await codeOf(make(tollgate, { kind: 'operator', person_id: bob.id })),
    await codeOf(ada.call('DELETE', `${KEYS}/${bobs.id}`)),
    await codeOf(ada.call('DELETE', `${KEYS}/${own.id}`)),
  ]).toEqual([
    'permission_denied',
    'permission_denied',
    'invalid_request',
    'invalid_request',
    'not_found',
    undefined,
  ]);

  const browser = browserAt(tollgate);
  await browser.accept(await tollgate.post(`/v1/people/${ada.id}/invitations`));
  const signInKey = (await browser.call('GET', '/v1/me')).body.key.id;
  expect(JSON.stringify(await tollgate.get(KEYS))).not.toContain(signInKey);
  expect(await codeOf(tollgate.call('DELETE', `${KEYS}/${signInKey}`))).toBe('not_found');
  await tollgate.patch(`/v1/people/${ada.id}`, { role: 'admin', name: 'Ada' });
  expect((await browser.call('GET', '/v1/me')).body).toMatchObject({
    key: { kind: 'admin' },
    person: { name: 'Ada' },
  });
  expect((await ada.get('/v1/me')).key.kind).toBe('member');

  const { invitation } = await bob.post('/v1/people', { email: 'accomplice@example.com', role: 'admin' });
  const { id } = await bob.post('/v1/environments', { name: 'a', harness: 'command', command: ['sh'] });
  const session = await bob.post('/v1/sessions', { environment_id: id });
  const tools = await bob.post('/api/v3.1/tool_router/session', { user_id: 'anyone' });
  await bob.post(`/api/v3.1/tool_router/session/${tools.session_id}/keys`);
  const stream = await follow(bob, `/v1/sessions/${session.id}/events/stream`);
  expect(await bob.patch(`/v1/people/${bob.id}`, { role: 'member' })).toMatchObject({ role: 'member' });
  await expect.poll(() => stream.text).toContain('no longer an admin');
  expect((await bob.get(KEYS)).data.map(({ kind }) => kind)).toEqual(['member']);
  expect((await browser.open(invitation.url)).status).toBe(404);

  // In another workspace, whose only way in becomes one person's browser.
  const { id: workspace_id, api_key } = await tollgate.post('/v1/workspaces', { name: 'other' });
  const eve = await tollgate.post('/v1/people', { email: 'eve@example.com', role: 'admin', workspace_id });
  const revokeFirst = () =>
    codeOf(tollgate.call('DELETE', `${KEYS}/${api_key.id}?workspace_id=${workspace_id}`));
  expect(await revokeFirst()).toBe('last_admin_key');
  await browser.accept(eve);
  expect([
    await revokeFirst(),
    await codeOf(browser.call('PATCH', `/v1/people/${eve.id}`, { role: 'member' })),
    await codeOf(browser.call('DELETE', `/v1/people/${eve.id}`)),
    await codeOf(browser.call('DELETE', `/v1/people/${ada.id}`)),
    await browser.me(),
  ]).toEqual([undefined, 'last_admin_key', 'last_admin_key', 'not_found', eve.email]);
});
