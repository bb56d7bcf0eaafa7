import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MINUTE, systemClock } from '../../src/base/clock.ts';
import { limitsSchema } from '../../src/base/limits.ts';
import { createApp } from '../../src/server/app.ts';
import { dashboardRoutes } from '../../src/server/dashboard.ts';
import { databaseOf } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const DASHBOARD = { 'x-tollgate-dashboard': '1' };

/** The Cookie header of a browser that signed in with `key`. */
async function cookieFor({ url }, key) {
  const visitor = newVisitor();
  const page = { ...(await visitor.open(`${url}/sign-in`)), url: `${url}/sign-in` };
  const reply = await visitor.post({ ...page, text: page.text.replace(/ action="[^"]+"/, '') }, { key });
  return { cookie: reply.headers.get('set-cookie').split(';')[0], location: reply.location };
}

describe('the sign-in cookie', () => {
  test("opens the API only to a script of the server's own page", async () => {
    const tollgate = await startTollgate();
    const { cookie } = await cookieFor(tollgate, tollgate.key);
    const statusWith = async (headers) =>
      (await tollgate.as().call('GET', '/v1/me', undefined, { cookie, ...headers })).status;
    const cases = [
      [200, { ...DASHBOARD, 'sec-fetch-site': 'same-origin' }],
      [200, { ...DASHBOARD, origin: tollgate.url }],
      [401, { 'sec-fetch-site': 'same-origin' }],
      [401, { ...DASHBOARD, 'sec-fetch-site': 'same-site' }],
      [401, { ...DASHBOARD, 'sec-fetch-site': 'cross-site' }],
      [401, { ...DASHBOARD, origin: 'http://127.0.0.1:1' }],
      [401, { ...DASHBOARD, origin: 'null' }],
      [401, { ...DASHBOARD, authorization: 'Bearer mistyped' }],
      [401, { ...DASHBOARD, cookie: 'tollgate_sign_in=0' }],
    ];
    for (const [status, headers] of cases)
      expect(await statusWith(headers), JSON.stringify(headers)).toBe(status);
    const preflight = await tollgate
      .as()
      .call('OPTIONS', '/v1/me', undefined, { origin: 'http://127.0.0.1:1' });
    expect(preflight.headers.get('access-control-allow-origin')).toBeNull();
  });

  test('is refused to a tab that shows another key, which cannot sign it out either', async () => {
    const tollgate = await startTollgate();
    const shown = (await tollgate.get('/v1/me')).key.id;
    const other = await tollgate.post('/v1/workspaces', { name: 'other' });
    const { cookie } = await cookieFor(tollgate, other.api_key.key);
    const post = (path, keyId) =>
      tollgate
        .as()
        .call(
          'POST',
          path,
          { name: 'A', value: 'made-up', bindings: [{ host: 'a.example' }] },
          { cookie, ...DASHBOARD, 'x-tollgate-key-id': keyId },
        );
    expect((await post('/v1/secrets', shown)).body.error.code).toBe('sign_in_replaced');
    expect((await post('/sign-out', shown)).status).toBe(409);
    expect((await post('/v1/secrets', other.api_key.id)).status).toBe(201);
  });

  test("comes again on a double click of a link's button, for that browser and that moment alone", async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock });
    const { url } = await tollgate.post('/v1/sign_in_links');
    const [visitor, stranger] = [newVisitor(), newVisitor()];
    const [page, strangersPage] = [await visitor.open(url), await stranger.open(url)];
    await visitor.post(page, {});
    expect((await visitor.post(page, {})).headers.get('set-cookie')).toMatch(/^tollgate_sign_in=\w/);
    expect((await stranger.post(strangersPage, {})).status).toBe(404);
    clock.advance(MINUTE);
    expect((await visitor.post(page, {})).status).toBe(404);
  });

  test('opens no MCP endpoint', async () => {
    const tollgate = await startTollgate();
    const { cookie } = await cookieFor(tollgate, tollgate.key);
    const { paths } = await tollgate.get('/openapi.json');
    const endpoints = Object.keys(paths).filter((path) => /^(?!\/\.well-known).*\/mcp$/.test(path));
    expect(endpoints).toEqual(expect.arrayContaining(['/mcp', '/tool_router/{id}/mcp']));
    for (const path of endpoints) {
      const reply = await tollgate
        .as()
        .call('POST', path.replace('{id}', 'none'), {}, { cookie, ...DASHBOARD });
      expect(reply.status, path).toBe(401);
    }
  });

  test('may do what its key may, until the key is revoked', async () => {
    const tollgate = await startTollgate();
    const { id, key } = await tollgate.post('/v1/api_keys', { name: 'a', kind: 'member' });
    const { cookie } = await cookieFor(tollgate, key);
    const get = (path) => tollgate.as().call('GET', path, undefined, { cookie, ...DASHBOARD });
    expect([(await get('/v1/sessions')).status, (await get('/v1/secrets')).status]).toEqual([200, 403]);
    await tollgate.delete(`/v1/api_keys/${id}`);
    expect((await get('/v1/sessions')).body.error.message).toContain('Sign in again');
  });
});

describe("the dashboard's files", () => {
  /** The routes alone, serving `folder`, on the database of a real server. */
  async function serving(folder) {
    const tollgate = await startTollgate();
    const { cookie } = await cookieFor(tollgate, tollgate.key);
    const db = await databaseOf(tollgate);
    const services = { db, clock: systemClock, limits: limitsSchema.parse({}), publicUrl: tollgate.url };
    const app = createApp(dashboardRoutes(services, folder), services);
    return {
      get: (path) => app.request(path, { headers: { cookie } }),
      [Symbol.asyncDispose]: () => db.destroy(),
    };
  }

  test('come with a strict policy, are cached if their names are hashed, and stay inside their folder', async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'assets'));
    for (const file of ['index.html', 'outside.js', 'assets/index-abc.js'])
      writeFileSync(join(folder, file), file);
    await using site = await serving(folder);
    expect(Object.fromEntries((await site.get('/')).headers)).toMatchObject({
      'content-security-policy': expect.stringMatching(/^default-src 'none'; script-src 'self';(?!.*unsafe)/),
      'cache-control': 'no-store',
    });
    expect(Object.fromEntries((await site.get('/assets/index-abc.js')).headers)).toMatchObject({
      'content-type': 'text/javascript; charset=utf-8',
      'cache-control': expect.stringContaining('immutable'),
    });
    for (const path of ['/assets/..%2Foutside.js', '/assets/gone.js', '/v1/nothing', '/sessions']) {
      expect((await (await site.get(path)).json()).error.code, path).toBe('not_found');
    }
  });

  test('say how to build them if they are missing', async () => {
    await using site = await serving(scratchFolder());
    expect(await (await site.get('/')).text()).toContain('node scripts/setup.js');
  });

  test('are behind the sign-in page, which leads back to them', async () => {
    const tollgate = await startTollgate({ config: { public_url: 'http://tools.example/gate' } });
    expect((await newVisitor().request(`${tollgate.url}/`)).location).toBe(
      'http://tools.example/gate/sign-in',
    );
    expect((await cookieFor(tollgate, tollgate.key)).location).toBe('http://tools.example/gate/');
  });
});
