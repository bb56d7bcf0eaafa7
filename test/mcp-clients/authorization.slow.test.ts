// Runs on PostgreSQL too.
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import * as openid from 'openid-client';
import { expect, onTestFinished, test } from 'vitest';
import { DAY, MINUTE } from '../../src/base/clock.ts';
import { mcpClientChores } from '../../src/platform/mcp-clients/connected/clients.ts';
import { apiFor } from '../support/api.ts';
import { databaseOf } from '../support/database.ts';
import { REPO, startHost } from '../support/hosts.ts';
import { allowIn, authorizeMcp, REDIRECT_URI, visitorOf } from '../support/mcp-client.ts';
import { addPerson } from '../support/people.ts';
import { startReplicas } from '../support/replicas.ts';
import { manualClock, startTollgate, startWithGitHub } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const VERIFIER = 'v'.repeat(43);
const CREATE_ISSUE = { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'From outside' } };

const save = (api, name, composio = { toolkits: ['github'] }) =>
  api.post('/v1/environments', { name, harness: 'command', command: ['sh'], tools: { composio } });
const textOf = ({ text }) => text.replace(/<style>.*<\/style>|<[^>]+>/gs, '');
const clientsOf = async (api) => (await api.get('/v1/mcp_clients')).data;
const postForm = (api, path, fields) =>
  api.as().call('POST', path, String(new URLSearchParams(fields)), {
    'content-type': 'application/x-www-form-urlencoded',
  });
/** 405 is what the endpoint answers to a GET that it lets in. */
const statusAt = async (api, token, name = 'work') =>
  (await api.as(token).call('GET', `/environments/${name}/mcp`)).status;

function consentUrl({ url }, client_id, changes) {
  const query = new URLSearchParams({
    ...{ response_type: 'code', client_id, redirect_uri: REDIRECT_URI, state: 'a b&c' },
    ...{ code_challenge: hash('sha256', VERIFIER, 'base64url'), code_challenge_method: 'S256' },
    resource: `${url}/environments/work/mcp`,
    ...changes,
  });
  return `${url}/oauth/authorize?${query}`;
}

test("the SDK's client registers, a person consents, and the client works until it is revoked or they are removed", async () => {
  let waiting = Promise.withResolvers();
  let isHeld = false;
  const beforeRelay = () => isHeld && new Promise(() => waiting.resolve());
  const { tollgate, github } = await startWithGitHub({ beforeRelay });
  const tools = {
    github: { enable: ['GITHUB_CREATE_AN_ISSUE', 'GITHUB_GET_A_REPOSITORY', 'GITHUB_DELETE_A_REPOSITORY'] },
  };
  await save(tollgate, 'work', {
    toolkits: ['github', 'superhuman_mail'],
    tools,
    require_approval: { tags: ['destructiveHint'] },
  });
  await save(tollgate, 'other');
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob')];

  const adas = await authorizeMcp(ada, 'work', {
    metadata: { client_name: '<b>Desk</b>\u202e', token_endpoint_auth_method: 'client_secret_basic' },
    async consent(url) {
      const visitor = newVisitor();
      const signIn = await visitor.open(url);
      expect(textOf(signIn)).not.toMatch(/Desk|GitHub/);
      const page = await visitor.submit(signIn, { key: ada.key });
      for (const fact of [
        'Let “&lt;b&gt;Desk&lt;/b&gt;\\u{202e}” use work?',
        'signed in as ada@example.com',
        'nothing about it is verified. Access goes to a program on this computer',
        'GitHub: 3 tools, of which 2 can change things, 1 only with approval.',
        'Superhuman Mail: tools that its own server lists',
        'shared accounts',
        'daily cap of 1,000 tool calls',
      ])
        expect(textOf(page)).toContain(fact);
      expect(page.headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
      expect((await visitor.post(page, { answer: 'allow', csrf: 'guessed' })).status).toBe(403);
      return (await visitor.post(page, { answer: 'allow' })).location;
    },
  });
  await adas.execute([CREATE_ISSUE]);
  expect(await github.issues()).toMatchObject([{ title: 'From outside' }]);

  const { access_token, refresh_token } = adas.saved.tokens;
  expect([
    await statusAt(tollgate, access_token),
    await statusAt(tollgate, access_token, 'other'),
    await statusAt(tollgate, refresh_token),
    (await tollgate.as(access_token).call('GET', '/v1/me')).status,
  ]).toEqual([405, 401, 401, 401]);
  const { client_id, client_secret } = adas.saved.clientInformation;
  const withoutSecret = await postForm(tollgate, '/oauth/token', {
    grant_type: 'refresh_token',
    refresh_token,
    client_id,
  });
  expect(withoutSecret.body.error).toBe('invalid_client');
  // A second library, which encodes the Basic header in its own way.
  const options = { algorithm: 'oauth2', execute: [openid.allowInsecureRequests] };
  const basic = openid.ClientSecretBasic(client_secret);
  const second = await openid.discovery(new URL(tollgate.url), client_id, undefined, basic, options);
  expect(await statusAt(tollgate, (await openid.refreshTokenGrant(second, refresh_token)).access_token)).toBe(
    405,
  );
  {
    await using db = await databaseOf(tollgate);
    const tables = ['api_keys', 'mcp_clients', 'mcp_client_tokens'];
    const rows = await Promise.all(tables.map((table) => db.selectFrom(table).selectAll().execute()));
    const kept = JSON.stringify([rows, tollgate.logs, Buffer.from(client_id, 'base64url').toString()]);
    for (const secret of [access_token, refresh_token, client_secret])
      expect(kept).not.toContain(secret.slice(7));
  }

  // On a laptop, people type either name.
  const url = `${tollgate.url.replace('127.0.0.1', 'localhost')}/environments/work/mcp`;
  const bobs = await authorizeMcp(bob, 'work', { url });
  const [own, ...rest] = await clientsOf(ada);
  expect([own, rest]).toMatchObject([
    { person_email: ada.email, environment_name: 'work', published_by: null },
    [],
  ]);
  expect(await clientsOf(tollgate)).toMatchObject([{ person_id: bob.id }, { person_id: ada.id }]);
  expect((await bob.call('DELETE', `/v1/mcp_clients/${own.id}`)).status).toBe(404);

  isHeld = true;
  /** Starts a call that the app never answers. `ended` gives what the client is told. */
  async function hangingCall(token, tool) {
    waiting = Promise.withResolvers();
    const params = { name: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools: [tool] } };
    const ended = fetch(`${tollgate.url}/environments/work/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    }).then((reply) => reply.text());
    await waiting.promise;
    return { ended };
  }
  const running = await hangingCall(access_token, CREATE_ISSUE);
  await ada.delete(`/v1/mcp_clients/${own.id}`);
  expect(await running.ended).toContain('invalid_api_key');
  await expect(adas.client.listTools()).rejects.toThrow();
  expect((await tollgate.get(`/v1/history?subject=${own.id}`)).data).toMatchObject([
    { action: 'deleted', person_id: ada.id },
    { action: 'created', person_id: ada.id },
  ]);

  const replica = await startTollgate({ dataDir: tollgate.dataDir });
  // A second write would wait for its turn behind the first.
  const read = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };
  const { ended } = await hangingCall(bobs.saved.tokens.access_token, read);
  await replica.delete(`/v1/people/${bob.id}`);
  expect(await ended).toContain('invalid_api_key');
  expect(await statusAt(tollgate, bobs.saved.tokens.access_token)).toBe(401);
});

test('a client with a metadata document connects through two replicas, and ends with its environment', async () => {
  const id = 'https://client.example/app.json';
  const document = {
    client_id: id,
    client_name: 'Published',
    redirect_uris: ['http://127.0.0.1/callback'],
    token_endpoint_auth_method: 'private_key_jwt',
    token_endpoint_auth_methods_supported: ['none', 'private_key_jwt'],
  };
  const host = await startHost('client.example', ({ url }, response) => {
    if (url === '/moved') response.writeHead(302, { location: id });
    response.end(url === '/large' ? ' '.repeat(40_000) : JSON.stringify(document));
  });
  const inside = await startHost('inside.example');
  const { a, front } = await startReplicas({ hosts: [host] });
  await save(a, 'work');
  await newVisitor().open(consentUrl(front, id));
  expect(host.requests).toEqual([]);

  const visitor = await visitorOf(front);
  const pageFor = async (...args) => textOf(await visitor.open(consentUrl(front, ...args)));
  expect(await pageFor(id)).toContain('The site client.example publishes this name');
  expect(await pageFor(id, { redirect_uri: 'http://127.0.0.1/other' })).toContain('may be forged');
  expect(await pageFor('https://client.example/copy.json')).toContain('is not its own address');
  expect(await pageFor('https://client.example/moved')).toContain('answered 302');
  expect(await pageFor('https://client.example/large')).toContain('limits.oauth_bytes');
  expect(await pageFor(`https://${inside.address}/app.json`)).toContain('must be at a public address');

  const { client, saved } = await authorizeMcp(front, 'work', { clientMetadataUrl: id });
  expect(await clientsOf(front)).toMatchObject([
    { name: 'Published', published_by: 'client.example', person_id: null },
  ]);
  const first = saved.tokens;
  await postForm(a, '/oauth/revoke', { token: first.access_token });
  expect((await client.listTools()).tools).not.toEqual([]);
  expect(saved.tokens.refresh_token).not.toBe(first.refresh_token);

  // The token decides the workspace, and another's environment of the same name stays shut.
  const neighbour = front.as((await a.post('/v1/workspaces', { name: 'next door' })).api_key.key);
  const theirs = await save(neighbour, 'work');
  expect(await statusAt(front, saved.tokens.access_token, theirs.id)).toBe(401);
  expect(await pageFor(id, { resource: `${front.url}/environments/${theirs.id}/mcp` })).toContain(
    'has no saved environment',
  );
  expect(await clientsOf(neighbour)).toEqual([]);

  expect((await a.delete('/v1/environments/work')).dependents).toMatchObject([
    { object: 'mcp_client', name: 'Published' },
  ]);
  await save(a, 'work');
  expect(await statusAt(front, saved.tokens.access_token)).toBe(401);
  expect((await a.get('/v1/api_keys')).data.map(({ kind }) => kind)).not.toContain('mcp_client');
});

test('codes and refresh tokens are checked, rotate, survive a race, and end their client if they are used again', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock });
  await save(tollgate, 'work');
  const register = (redirect_uris) =>
    tollgate.as().call('POST', '/oauth/register', { redirect_uris, token_endpoint_auth_method: 'none' });
  for (const uri of [
    'http://example.com/',
    'javascript:alert(1)',
    'https://a.example/#b',
    'https://a@b.example/',
  ])
    expect((await register([uri])).body.error, uri).toBe('invalid_redirect_uri');
  const CURSOR = 'cursor://anysphere.cursor-mcp/oauth/callback';
  const { client_id } = (await register([CURSOR, 'http://127.0.0.1:33418/callback'])).body;
  const stranger = (await register([REDIRECT_URI])).body.client_id;

  const visitor = await visitorOf(tollgate);
  for (const change of [
    { code_challenge_method: 'plain' },
    { code_challenge: '' },
    { resource: 'https://elsewhere.example/environments/work/mcp' },
    { redirect_uri: 'https://elsewhere.example/' },
    { client_id: 'mistyped' },
  ])
    expect(await visitor.request(consentUrl(tollgate, client_id, change))).toMatchObject({
      status: 400,
      location: null,
    });
  const nobody = await visitorOf(
    tollgate.as((await tollgate.post('/v1/api_keys', { name: 'ci', kind: 'member' })).key),
  );
  expect((await nobody.open(consentUrl(tollgate, client_id))).status).toBe(403);

  const page = await visitor.open(consentUrl(tollgate, client_id, { redirect_uri: CURSOR }));
  expect((await visitor.post(page, { answer: 'deny' })).location).toBe(
    `${CURSOR}?error=access_denied&state=a+b%26c&iss=${encodeURIComponent(tollgate.url)}`,
  );
  await save(tollgate, 'work', {});
  expect(textOf(await visitor.post(page, { answer: 'allow' }))).toContain('nothing was allowed');
  expect(await clientsOf(tollgate)).toEqual([]);

  const exchange = async (fields) =>
    (await postForm(tollgate, '/oauth/token', { client_id, ...fields })).body;
  const newCode = async () =>
    new URL(await allowIn(visitor, consentUrl(tollgate, client_id))).searchParams.get('code');
  const redeem = (code, changes) =>
    exchange({
      grant_type: 'authorization_code',
      code,
      code_verifier: VERIFIER,
      redirect_uri: REDIRECT_URI,
      ...changes,
    });
  const refresh = ({ refresh_token }) =>
    exchange({ grant_type: 'refresh_token', refresh_token, scope: 'any' });

  const code = await newCode();
  for (const [change, error] of [
    [{ code_verifier: 'w'.repeat(43) }, 'invalid_grant'],
    [{ client_id: stranger }, 'invalid_grant'],
    [{ redirect_uri: CURSOR }, 'invalid_request'],
    [{ resource: `${tollgate.url}/environments/other/mcp` }, 'invalid_target'],
    [{ grant_type: 'password' }, 'invalid_client'],
  ])
    expect((await redeem(code, change)).error).toBe(error);
  // OAuth 2.1 lets a client leave the redirect URI out here, and an empty field counts as left out.
  const replayed = await redeem(code, { redirect_uri: '' });
  expect(await statusAt(tollgate, replayed.access_token)).toBe(405);
  expect([(await redeem(code)).error, await statusAt(tollgate, replayed.access_token)]).toEqual([
    'invalid_grant',
    401,
  ]);

  const [late, first] = [await newCode(), await redeem(await newCode())];
  clock.advance(31 * MINUTE);
  expect([(await redeem(late)).error, await statusAt(tollgate, first.access_token)]).toEqual([
    'invalid_grant',
    401,
  ]);
  const [left, right] = await Promise.all([refresh(first), refresh(first)]);
  expect([await statusAt(tollgate, left.access_token), await statusAt(tollgate, right.access_token)]).toEqual(
    [405, 405],
  );
  const next = await refresh(left);
  clock.advance(2 * MINUTE);
  expect(await statusAt(tollgate, next.access_token)).toBe(405);
  expect([(await refresh(right)).error, await statusAt(tollgate, next.access_token)]).toEqual([
    'invalid_grant',
    401,
  ]);

  await postForm(tollgate, '/oauth/revoke', { token: (await redeem(await newCode())).refresh_token });
  expect(await clientsOf(tollgate)).toEqual([]);

  let busy = await redeem(await newCode());
  const idle = await redeem(await newCode());
  for (const days of [29, 58, 87]) {
    clock.advance(29 * DAY);
    busy = await refresh(busy);
    expect(busy.token_type, `after ${days} days`).toBe('Bearer');
  }
  expect((await refresh(idle)).error).toBe('invalid_grant');
  clock.advance(4 * DAY);
  expect((await refresh(busy)).error).toBe('invalid_grant');

  await using db = await databaseOf(tollgate);
  await mcpClientChores[0].run({ db, clock });
  expect(await db.selectFrom('api_keys').select('kind').orderBy('kind').execute()).toEqual([
    { kind: 'member' },
    { kind: 'operator' },
  ]);
  expect(await db.selectFrom('mcp_client_tokens').selectAll().execute()).toEqual([]);
});

test('under a path of a proxy, a stranger learns nothing, and a page of another site can connect but use no cookie', async () => {
  const proxy = createServer((message, response) => {
    const { method, url, headers } = message;
    if (!url.startsWith('/tollgate/')) return response.writeHead(404).end();
    const onward = request(tollgate.url + url.slice('/tollgate'.length), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    message.pipe(onward);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const public_url = `http://127.0.0.1:${proxy.address().port}/tollgate`;
  const tollgate = await startTollgate({ config: { public_url } });
  const NAME = encodeURIComponent('daily work/é');
  await save(tollgate, 'daily work/é');
  const { saved } = await authorizeMcp(apiFor(public_url, tollgate.key), NAME);

  const origin = { origin: 'https://inspector.example' };
  async function seenAt(name) {
    const { status, headers, body } = await tollgate
      .as()
      .call('POST', `/environments/${name}/mcp`, {}, origin);
    expect(headers.get('access-control-expose-headers')).toContain('www-authenticate');
    const [, address] = /^Bearer resource_metadata="(.+)"$/.exec(headers.get('www-authenticate'));
    return JSON.stringify([status, body, await (await fetch(address)).json()]).replaceAll(name, '');
  }
  expect(await seenAt(NAME)).toBe(await seenAt('nowhere'));

  const path = `/environments/${NAME}/mcp`;
  expect((await tollgate.as(saved.tokens.access_token).call('GET', path, undefined, origin)).status).toBe(
    405,
  );
  expect((await tollgate.call('GET', path, undefined, origin)).status).toBe(403);
  async function preflight(path) {
    const { headers } = await tollgate
      .as()
      .call('OPTIONS', path, undefined, { ...origin, 'access-control-request-method': 'POST' });
    return [headers.get('access-control-allow-origin'), headers.get('access-control-allow-credentials')];
  }
  for (const open of [path, '/oauth/token', '/oauth/register'])
    expect(await preflight(open)).toEqual(['*', null]);
  for (const shut of ['/oauth/authorize', '/v1/mcp_clients'])
    expect(await preflight(shut)).toEqual([null, null]);
});
