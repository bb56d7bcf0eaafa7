// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/base/clock.ts';
import { parseConfig } from '../../src/server/config.ts';
import { checkSignIn } from '../../src/server/sign-in-finding.ts';
import {
  meOf,
  SIGN_IN_SECRET,
  signInAsVisitor,
  startIdentityProvider,
  startWithIdentityProvider,
} from '../support/identity-provider.ts';
import { allowIn, authorizeMcp } from '../support/mcp-client.ts';
import { addPerson } from '../support/people.ts';
import { startReplicas } from '../support/replicas.ts';
import { manualClock } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const alertOn = ({ text }) => /role="alert">(.*)<\/p>/.exec(text)?.[1];

/** The role with which `name` gets in, or else why not. */
async function outcomeFor({ url }, name) {
  const { page } = await signInAsVisitor(`${url}/sign-in?next=/healthz`, name);
  return alertOn(page) ?? page.url.replace(url, '');
}

test('domains and groups decide who gets in and as what, at each sign-in', async () => {
  const staff = { groups: ['staff'] };
  const people = {
    ada: { groups: ['admins'], name: 'Ada' },
    eve: { ...staff, email: 'eve@notexample.com' },
    twin: { ...staff, email: 'ADA@example.com' },
    bob: staff,
  };
  const settings = { domains: ['Example.com'], member_groups: ['staff'], admin_groups: ['admins'] };
  const { tollgate } = await startWithIdentityProvider({ people, settings });
  const { visitor } = await signInAsVisitor(tollgate.url, 'ada');
  const { person } = await meOf(visitor, tollgate);
  expect(person).toMatchObject({ email: 'ada@example.com', name: 'Ada', role: 'admin' });
  expect(await outcomeFor(tollgate, 'eve')).toContain('not at a domain that may sign in');
  expect(await outcomeFor(tollgate, 'twin')).toContain('first signed in with another account');

  people.ada = { ...staff, email: 'lovelace@example.com' };
  await signInAsVisitor(`${tollgate.url}/sign-in?next=/healthz`, 'ada', visitor);
  expect(await meOf(visitor, tollgate)).toMatchObject({
    key: { kind: 'member' },
    person: { id: person.id, email: 'lovelace@example.com', role: 'member' },
  });
  people.ada.groups = [];
  expect(await outcomeFor(tollgate, 'ada')).toContain('names no group of lovelace@example.com');
  expect((await meOf(visitor, tollgate)).error.code).toBe('invalid_api_key');

  expect(await outcomeFor(tollgate, 'bob')).toBe('/healthz');
  await tollgate.delete('/v1/people/bob@example.com');
  people.bob = { ...staff, email: 'robert@example.com' };
  expect(await outcomeFor(tollgate, 'bob')).toContain('was removed');
  await tollgate.post('/v1/people', { email: 'robert@example.com', role: 'member' });
  expect(await outcomeFor(tollgate, 'bob')).toBe('/healthz');
  await tollgate.post('/v1/people', { email: 'eve@notexample.com', role: 'member' });
  expect(await outcomeFor(tollgate, 'eve')).toBe('/healthz');

  people.grace = { groups: ['admins'] };
  await outcomeFor(tollgate, 'grace');
  const { key } = await tollgate.post('/v1/api_keys', {
    name: 'a',
    kind: 'admin',
    person_id: 'grace@example.com',
  });
  people.grace.groups = [];
  expect(await outcomeFor(tollgate, 'grace')).toContain('names no group');
  expect((await tollgate.as(key).call('GET', '/v1/me')).status).toBe(401);
  people.grace.groups = ['staff'];
  await outcomeFor(tollgate, 'grace');
  expect((await tollgate.as(key).get('/v1/me')).key.kind).toBe('member');
  const { data } = await tollgate.get('/v1/history?subject=grace@example.com');
  expect(data.reverse().map(({ person_email, details }) => [person_email, ...details])).toEqual([
    ['grace@example.com', 'role: admin'],
    ['grace@example.com', expect.stringContaining('first signed in at')],
    [null, 'role: admin → member', "as the provider's groups say"],
    [null, expect.stringMatching(/^turned away: .*names no group/)],
    ['grace@example.com', 'let in again'],
  ]);

  const leak = { name: 'a', harness: 'command', command: ['echo', SIGN_IN_SECRET] };
  await expect(tollgate.post('/v1/environments', leak)).rejects.toThrow("the server's SIGN_IN_SECRET");
  expect(tollgate.logs.join('')).not.toContain(SIGN_IN_SECRET);
});

test('nothing that a person makes outlasts their last sign-in at the provider by more than access_days', async () => {
  const clock = manualClock();
  const { tollgate } = await startWithIdentityProvider({ clock });
  const tools = { composio: { toolkits: ['github'] } };
  await tollgate.post('/v1/environments', { name: 'work', harness: 'command', command: ['sh'], tools });
  const statusOf = async (api, path = '/v1/me') => (await api.call('GET', path)).status;
  const keyFrom = async (api, more) =>
    tollgate.as((await api.post('/v1/api_keys', { name: 'script', kind: 'member', ...more })).key);

  const neverThere = await addPerson(tollgate, 'bob');
  await outcomeFor(tollgate, 'ada');
  const early = await keyFrom(tollgate, { person_id: 'ada@example.com' });
  clock.advance(29 * DAY);
  const late = await keyFrom(early);
  const visitor = newVisitor();
  await visitor.post(await visitor.open((await late.post('/v1/sign_in_links')).url), {});
  const { saved } = await authorizeMcp(late, 'work', { consent: (url) => allowIn(visitor, url) });
  const [client] = (await tollgate.get('/v1/mcp_clients')).data;
  expect(Date.parse(client.expires_at)).toBe(clock.now() + DAY);
  const bobsEnd = async () => (await neverThere.get('/v1/me')).key.expires_at;
  await expect.poll(bobsEnd).not.toBe(null);

  clock.advance(DAY);
  expect([await statusOf(early), (await meOf(visitor, tollgate)).error?.code]).toEqual([
    401,
    'invalid_api_key',
  ]);
  await expect(late.get('/v1/me')).rejects.toThrow('Sign in through the provider');
  expect((await visitor.open(saved.page)).text).toContain('Continue with Acme ID');

  await outcomeFor(tollgate, 'ada');
  expect([await statusOf(early), await statusOf(late)]).toEqual([200, 200]);
});

test('a sign-in belongs to one browser and one moment, works across replicas and tabs, and asks for the workspace', async () => {
  const [provider, clock] = [await startIdentityProvider({ hasFullIdToken: true }), manualClock()];
  const { front } = await startReplicas({ config: provider.config, variables: provider.variables, clock });
  provider.register(front.url);
  const visitor = newVisitor();
  const { page: refusal } = await signInAsVisitor(front.url, 'ada', visitor);
  expect([refusal.status, alertOn(refusal)]).toEqual([403, expect.stringContaining('Nobody has added ada@')]);

  const { invitation } = await front.post('/v1/people', { email: 'ada@example.com', role: 'admin' });
  const invited = await visitor.open(invitation.url);
  await visitor.post({ ...invited, text: invited.text.replace(/ action="[^"]+"/, '') }, {});
  expect((await meOf(visitor, front)).error.code).toBe('invalid_api_key');

  /** Goes to the provider, and stops short of coming back. */
  async function callbackFor(next) {
    const sent = await visitor.post(refusal, { next });
    return (await visitor.follow(sent, (url) => url.includes('/sign-in/callback'))).location;
  }
  const [first, second, late] = [
    await callbackFor('/healthz?a=1&b=2'),
    await callbackFor('@evil.example'),
    await callbackFor('/'),
  ];
  expect(alertOn(await newVisitor().request(first))).toContain('started in another browser');
  expect((await visitor.request(second)).location).toBe(`${front.url}/`);
  expect((await visitor.request(first)).location).toBe(`${front.url}/healthz?a=1&b=2`);
  clock.advance(HOUR);
  expect(alertOn(await visitor.request(late))).toContain('has expired');

  const [other, closed] = [
    await front.post('/v1/workspaces', { name: 'other' }),
    await front.post('/v1/workspaces', { name: 'closed' }),
  ];
  await front.as(other.api_key.key).post('/v1/people', { email: 'ada@example.com', role: 'member' });
  const last = await callbackFor('/healthz');
  const choice = await visitor.request(last);
  expect(Array.from(choice.text.matchAll(/name="workspace" value="\w+">(\w+)/g), ([, name]) => name)).toEqual(
    ['default', 'other'],
  );
  expect((await visitor.post(choice, { workspace: closed.id })).status).toBe(403);
  expect((await visitor.post(choice, { workspace: other.id })).location).toBe(`${front.url}/healthz`);
  expect(await meOf(visitor, front)).toMatchObject({ workspace: { name: 'other' }, key: { kind: 'member' } });
  await visitor.submit(invited, {});
  expect(await meOf(visitor, front)).toMatchObject({
    workspace: { name: 'default' },
    key: { kind: 'admin' },
  });
  expect(alertOn(await visitor.request(last))).toContain('invalid_grant');

  async function findingWith(variables, issuer = provider.issuer) {
    const config = parseConfig({ public_url: front.url, sign_in: { ...provider.config.sign_in, issuer } });
    const [{ status, fix }] = await checkSignIn(config, variables);
    return fix ?? status;
  }
  expect(await findingWith(provider.variables)).toBe('ok');
  expect(await findingWith({})).toContain('SIGN_IN_SECRET is not set');
  expect(await findingWith({ SIGN_IN_SECRET: 'mistyped' })).toContain('invalid_client');
  expect(await findingWith(provider.variables, front.url)).toMatch(/did not describe itself.*HTTP 404/);
});
