import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Catalog } from '../../src/engine/catalog/catalog.ts';
import { Catalogs } from '../../src/engine/catalog/catalogs.ts';
import { toolkitOf } from '../../src/engine/imports/stored-toolkit.ts';
import { newUser } from '../support/cli.ts';
import { databaseOf } from '../support/database.ts';
import { description } from '../support/descriptions.ts';
import { startHost } from '../support/hosts.ts';
import { connect, runTool, toolsOf } from '../support/imports.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const PATHS = {
  '/orders': { get: { operationId: 'listOrders' }, post: { operationId: 'old', deprecated: true } },
};
const SHOP = description(PATHS);
const TOKEN = 'the-token-of-the-shop';

const upload = (tollgate, query, file = SHOP) => tollgate.call('POST', `/v1/toolkits/upload?${query}`, file);
const errorOf = ({ body }) => `${body.error.code}: ${body.error.message}`;

test('an uploaded description becomes a toolkit that is connected, updated and deleted', async () => {
  const shop = await startHost('api.shop.test', ({ headers }, response) =>
    response.end(headers.authorization),
  );
  const tollgate = await startTollgate({ hosts: [shop], config: { limits: { request_bytes: 200 } } });
  const auth = 'auth=header&key_name=Authorization&key_prefix=Token';
  const { body: first } = await upload(tollgate, auth);
  expect(first).toMatchObject({
    slug: 'shop',
    status: 'ready',
    tools_count: 1,
    auth_schemes: ['API_KEY'],
    skipped: [{ operation: 'POST /orders', reason: 'It is deprecated.' }],
  });
  expect(await tollgate.get('/v1/toolkits/shop')).toEqual(first);
  await connect(tollgate, 'shop', TOKEN);
  expect((await runTool(tollgate, 'SHOP_LIST_ORDERS')).data).toEqual({ text: 'Token REDACTED' });
  expect(shop.requests).toMatchObject([{ url: '/v1/orders', headers: { authorization: `Token ${TOKEN}` } }]);

  const yaml = `openapi: 3.1.0\ninfo: {title: Shop}\nservers: [{url: "https://api.shop.test/v1"}]\npaths:\n  /carts:\n    get: {operationId: listCarts}`;
  expect((await upload(tollgate, auth, yaml)).body).toMatchObject({ id: first.id, skipped: [] });
  expect(Object.keys(await toolsOf(tollgate, 'shop'))).toEqual(['SHOP_LIST_CARTS']);
  expect((await runTool(tollgate, 'SHOP_LIST_CARTS')).successful).toBe(true);

  const stranger = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  expect((await stranger.get('/v1/toolkits')).data).toEqual([]);
  for (const method of ['GET', 'DELETE'])
    expect((await stranger.call(method, '/v1/toolkits/shop')).status).toBe(404);

  expect(await tollgate.delete('/v1/toolkits/shop')).toMatchObject({
    accounts_deleted: 1,
    accounts_revoked: 0,
  });
  for (const path of ['auth_configs', 'connected_accounts', 'toolkits?managed_by=project'])
    expect((await tollgate.get(`/api/v3.1/${path}`)).items).toEqual([]);
});

test('a URL is followed through redirects, each of them checked, and its size is bounded', async () => {
  const internal = await startHost();
  const docs = await startHost('docs.shop.test', ({ url }, response) => {
    const location = { '/old?key=k': '/v2/openapi.json', '/inside': `http://${internal.address}/` }[url];
    if (location) return response.writeHead(302, { location }).end();
    if (url === '/gone') return response.writeHead(404).end();
    const text =
      url === '/bomb' ? ' '.repeat(200_000) : JSON.stringify({ ...SHOP, servers: [{ url: 'api' }] });
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(text));
  });
  const tollgate = await startTollgate({ hosts: [docs], config: { limits: { description_bytes: 100_000 } } });
  const from = (path) =>
    tollgate.call('POST', '/v1/toolkits', { openapi_url: `https://docs.shop.test${path}` });
  expect((await from('/old?key=k')).body).toMatchObject({
    url: 'https://docs.shop.test/v2/openapi.json',
    base_url: 'https://docs.shop.test/v2/api',
  });
  expect(errorOf(await from('/inside'))).toMatch(/^private_address/);
  expect(internal.requests).toEqual([]);
  expect(errorOf(await from('/bomb'))).toContain('limits.description_bytes');
  expect(errorOf(await from('/gone'))).toContain('answered 404');
  expect(errorOf(await upload(tollgate, '', ' '.repeat(100_001)))).toContain('limits.description_bytes');
});

test('a slug that is built in or reserved, or whose tools exist, is refused', async () => {
  const tollgate = await startTollgate();
  await upload(tollgate, '');
  const orders = description({ '/': { get: { operationId: 'orders' } } });
  for (const [query, said] of [
    ['slug=github', 'is a built-in toolkit'],
    ['slug=composio_x', 'COMPOSIO_ are reserved'],
    ['slug=local', 'LOCAL_ are reserved'],
    ['slug=tollgate', 'TOLLGATE_ are reserved'],
    ['slug=shop_list', 'already has a tool called SHOP_LIST_ORDERS'],
    ['base_url=https://other.test', 'already the toolkit of https://api.shop.test/v1'],
  ]) {
    expect(errorOf(await upload(tollgate, query, orders))).toMatch(RegExp(`^toolkit_slug_taken: .*${said}`));
  }
  expect((await tollgate.get('/v1/toolkits')).data).toMatchObject([{ slug: 'shop', tools_count: 1 }]);
});

test('options that are incomplete or have no effect are refused', async () => {
  const tollgate = await startTollgate();
  expect(errorOf(await upload(tollgate, 'auth=header'))).toContain('key_name is missing');
  expect(errorOf(await upload(tollgate, 'key_name=X-Key'))).toContain('unless auth is header or query');
  expect(errorOf(await upload(tollgate, 'slug=My-Shop'))).toContain('slug must be');
  expect(errorOf(await upload(tollgate, '', { ...SHOP, servers: [] }))).toMatch(
    /^invalid_description.*base URL/,
  );
  expect(errorOf(await tollgate.call('POST', '/v1/toolkits', {}))).toContain('Give one of openapi_url, ');
});

describe('importing again never sends credentials elsewhere', () => {
  test('to another base URL, once there is an account', async () => {
    const tollgate = await startTollgate();
    await upload(tollgate, 'slug=shop&auth=bearer&base_url=https://typo.test');
    const link = await tollgate.post('/v1/integrations/composio/shop/connect', {});
    expect((await upload(tollgate, 'slug=shop&auth=bearer&reset_options=true')).status).toBe(201);
    expect((await fetch(link.redirect_url)).status).toBe(404);

    await connect(tollgate, 'shop', TOKEN);
    expect(errorOf(await upload(tollgate, 'slug=shop&auth=bearer&base_url=https://other.test'))).toMatch(
      /^in_use.*from https:\/\/api.shop.test\/v1 to https:\/\/other.test/,
    );
    expect((await tollgate.get('/v1/toolkits/shop')).base_url).toBe('https://api.shop.test/v1');
  });

  test('to another token URL, once there is an OAuth app, even by way of another scheme', async () => {
    const docs = await startHost('docs.shop.test', (_request, response) =>
      response.end(JSON.stringify(SHOP)),
    );
    const tollgate = await startTollgate({ hosts: [docs] });
    const oauth = {
      auth: 'oauth',
      authorize_url: 'https://id.test/auth',
      token_url: 'https://id.test/token',
    };
    const again = (options) =>
      tollgate.call('POST', '/v1/toolkits', { openapi_url: 'https://docs.shop.test/', ...options });
    await again({ ...oauth, client_id: 'id', client_secret: 'the-secret' });
    expect(errorOf(await again({ ...oauth, token_url: 'https://other.test/token' }))).toMatch(/^in_use/);
    expect(errorOf(await again({ auth: 'none' }))).toMatch(/^in_use/);
  });
});

describe("a workspace's catalog", () => {
  const builtInShop = { slug: 'shop', baseUrl: 'https://built-in.test', tools: [] };

  /** Another replica, or a later release, on the same database. */
  async function replicaOf(tollgate, builtIn) {
    const db = await databaseOf(tollgate);
    const clock = manualClock();
    const catalogs = new Catalogs({ db, clock }, new Catalog(builtIn), toolkitOf);
    const { workspace } = await tollgate.get('/v1/me');
    return {
      catalogs,
      clock,
      own: () => catalogs.of(workspace.id),
      [Symbol.asyncDispose]: () => db.destroy(),
    };
  }

  test('is the same object until it changes, which another replica sees within a second', async () => {
    const tollgate = await startTollgate();
    await using replica = await replicaOf(tollgate, []);
    expect(await replica.own()).toBe(replica.catalogs.builtIn);
    await upload(tollgate, '');
    expect(await replica.own()).toBe(replica.catalogs.builtIn);

    replica.clock.advance(999);
    const [first, twin] = await Promise.all([replica.own(), replica.own()]);
    replica.clock.advance(999);
    expect(twin).toBe(first);
    expect(await replica.own()).toBe(first);

    await upload(tollgate, 'slug=second');
    replica.clock.advance(999);
    const next = await replica.own();
    expect(next.own.map(({ slug }) => slug)).toEqual(['second', 'shop']);
    expect(next.toolkit('shop')).toBe(first.toolkit('shop'));
  });

  test('keeps an import when a release builds its slug in', async () => {
    const tollgate = await startTollgate();
    await upload(tollgate, '');
    await using later = await replicaOf(tollgate, [builtInShop]);
    expect((await later.own()).toolkits).toMatchObject([{ baseUrl: 'https://api.shop.test/v1' }]);
    expect((await later.catalogs.of('another workspace')).toolkit('shop')).toBe(builtInShop);
  });
});

describe('a description in many files', () => {
  const order = { parameters: [{ name: 'id', in: 'query', required: true }] };
  const rootWith = (...references) =>
    description(Object.fromEntries(references.map(($ref, at) => [`/${at}`, { get: { $ref } }])));

  test('is fetched from its own origin alone, within one limit, and a passing fault changes nothing', async () => {
    const other = await startHost('other.test');
    const files = {
      '/v1/api.json': rootWith('moved.json', 'gone.json', 'away.json', 'https://other.test/get.json'),
      '/v2/get.json': { parameters: [{ $ref: 'id.json' }] },
      '/v2/id.json': order.parameters[0],
      '/large.json': rootWith('a', 'b', 'c'),
    };
    const redirects = { '/v1/moved.json': '/v2/get.json', '/v1/away.json': 'https://other.test/get.json' };
    let status = 200;
    const docs = await startHost('docs.shop.test', ({ url }, response) => {
      if (redirects[url]) return response.writeHead(302, { location: redirects[url] }).end();
      if (/^\/[abc]$/.test(url)) return response.end(`{}${' '.repeat(40_000)}`);
      response
        .writeHead(url === '/v2/id.json' ? status : files[url] ? 200 : 404)
        .end(JSON.stringify(files[url]));
    });
    const config = { limits: { description_bytes: 100_000 } };
    const tollgate = await startTollgate({ hosts: [docs, other], config });
    const from = (path) =>
      tollgate.call('POST', '/v1/toolkits', { openapi_url: `https://docs.shop.test${path}` });

    expect((await from('/v1/api.json')).body.skipped.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('"https://docs.shop.test/v1/gone.json", which a $ref names, answered 404'),
      expect.stringContaining('leads to another origin'),
      expect.stringContaining('is on another origin'),
    ]);
    expect(other.requests).toEqual([]);
    expect(errorOf(await from('/large.json'))).toContain('limits.description_bytes');
    status = 503;
    expect(errorOf(await from('/v1/api.json'))).toMatch(/^upstream_unreachable.*id.json.*503/);
    expect(Object.values(await toolsOf(tollgate, 'shop'))).toMatchObject([
      { input_parameters: { required: ['id'] } },
    ]);
  });

  test('is packed by the command, from its folder or its root file, with no hidden file', async () => {
    const tollgate = await startTollgate();
    const files = {
      'specs/v1/api.json': JSON.stringify(
        rootWith('../shared/get order.yaml', '../.private/get.json', 'link.json'),
      ),
      'specs/v2/api.json': JSON.stringify(SHOP),
      'specs/shared/get order.yaml': 'parameters:\n  - $ref: >-\n      id.json',
      'specs/shared/id.json': JSON.stringify(order.parameters[0]),
      'specs/.private/get.json': '{}',
    };
    const user = newUser({ files, env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
    symlinkSync('../.private/get.json', join(user.project, 'specs/v1/link.json'));
    const importing = (...args) => user.tollgate(['toolkits', 'import', ...args, '--slug', 'shop', '--json']);

    for (const args of [['specs/v1/api.json'], ['specs', '--entry', 'v1/api.json']]) {
      const { stdout, stderr } = await importing(...args);
      expect(JSON.parse(stdout || stderr)).toMatchObject({
        tools_count: 1,
        skipped: [{ operation: 'GET /1' }, { operation: 'GET /2' }],
      });
    }
  });
});

test('a second host gets the key only if an admin allowed it before the account was connected', async () => {
  const [uploads, other] = [await startHost('upload.shop.test'), await startHost('other.test')];
  const tollgate = await startTollgate({ hosts: [uploads, other] });
  const at = (url) =>
    description({ ...PATHS, '/files': { post: { operationId: 'upload', servers: [{ url }] } } });
  const options = 'slug=shop&auth=header&key_name=Authorization&key_prefix=Token%20token%3D';
  const { body } = await upload(
    tollgate,
    `${options}&other_origins=upload.shop.test`,
    at('https://upload.shop.test/v2'),
  );
  expect(body.options.other_origins).toEqual(['https://upload.shop.test']);
  await connect(tollgate, 'shop', `Token token=${TOKEN}`);
  await runTool(tollgate, 'SHOP_UPLOAD');
  expect(uploads.requests).toMatchObject([
    { url: '/v2/files', headers: { authorization: `Token token=${TOKEN}` } },
  ]);

  const moved = at('https://other.test');
  expect((await upload(tollgate, 'slug=shop', moved)).body.skipped).toContainEqual({
    operation: 'POST /files',
    reason: expect.stringContaining('https://other.test in other_origins'),
  });
  expect(errorOf(await upload(tollgate, 'slug=shop&other_origins=https://other.test', moved))).toMatch(
    /^in_use.*send their credentials to https:\/\/other.test/,
  );
  expect(errorOf(await upload(tollgate, 'other_origins=*.shop.test'))).toContain('no wildcard');
  expect((await upload(tollgate, 'slug=shop&other_origins=')).body.options.other_origins).toEqual([]);
  expect((await tollgate.get('/v1/integrations/composio')).data).toHaveLength(1);
  expect(other.requests).toEqual([]);
});
