// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/base/clock.ts';
import { addPerson } from '../support/people.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

test('a login gives one key, to the holder of its secret, with no more than the browser had', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock });
  const stranger = tollgate.as();
  const collect = ({ id, secret }) =>
    stranger.call('POST', `/v1/logins/${id}/key`, { secret, name: 'laptop' });

  /** Starts a login, and signs a browser in with `key` on the way to its page. */
  async function openWith(key) {
    const [login, visitor] = [await stranger.post('/v1/logins'), newVisitor()];
    const page = await visitor.submit(await visitor.open(login.url), { key });
    return { ...login, page, answer: (answer) => visitor.post(page, { answer }) };
  }
  async function logInWith(key) {
    const login = await openWith(key);
    await login.answer('approve');
    return tollgate.as((await collect(login)).body.key).get('/v1/me');
  }

  const ada = await addPerson(tollgate, 'ada');
  const login = await openWith(ada.key);
  expect(login.page.text).toContain(login.code);
  expect(login.url).not.toContain(login.secret);
  expect((await collect(login)).body).toEqual({ key: null });
  await login.answer('approve');
  expect((await collect({ ...login, secret: (await stranger.post('/v1/logins')).secret })).status).toBe(403);
  const replies = await Promise.all([collect(login), collect(login)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 403]);
  await login.answer('approve');
  expect((await collect(login)).body.error.message).toContain('has been used');
  const { key } = replies.find(({ status }) => status === 200).body;
  const me = await tollgate.as(key).get('/v1/me');
  expect(me).toMatchObject({ person: { id: ada.id }, key: { name: 'laptop', kind: 'member' } });
  expect(Date.parse(me.key.expires_at)).toBe(clock.now() + 30 * DAY);

  const [refused, late] = [await openWith(ada.key), await openWith(ada.key)];
  await refused.answer('refuse');
  await refused.answer('approve');
  expect((await collect(refused)).body.error.message).toContain('refused in the browser');
  await late.answer('approve');
  clock.advance(HOUR);
  expect((await collect(late)).status).toBe(404);

  expect((await logInWith(key)).key.expires_at).toBe(me.key.expires_at);
  expect(await logInWith(tollgate.key)).toMatchObject({ person: null, key: { kind: 'admin' } });
  const ofNobody = await openWith((await tollgate.post('/v1/api_keys', { name: 'ci', kind: 'member' })).key);
  expect([ofNobody.page.status, ofNobody.page.text]).toEqual([
    403,
    expect.stringContaining('may not make other keys'),
  ]);
});
