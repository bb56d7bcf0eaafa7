import { Validator } from '@seriousme/openapi-schema-validator';
import { describe, expect, test } from 'vitest';
import { reveal } from '../../src/credentials/reveal.ts';
import { createKey } from '../../src/tenancy/keys.ts';
import { databaseOf } from '../support/database.ts';
import { manualClock, startTollgate } from '../support/server.ts';

async function operationsOf(tollgate) {
  const { paths } = await tollgate.get('/openapi.json');
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path,
      ...operation,
    })),
  );
}

/** The API never hands such a key out: only the proxy has a session's. */
async function toolSessionKey(tollgate, subjectId) {
  const workspaceId = (await tollgate.get('/v1/me')).workspace.id;
  await using db = await databaseOf(tollgate);
  return reveal(
    (await createKey(db, { workspaceId, name: 'test', kind: 'tool_session', subjectId }, 0)).value,
  );
}

describe('the OpenAPI document', () => {
  test('is valid, and gives each route a name, a summary and its kinds of key', async () => {
    const tollgate = await startTollgate();
    expect(await new Validator().validate(await tollgate.as().get('/openapi.json'))).toEqual({ valid: true });
    const operations = await operationsOf(tollgate);
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
    expect(operations.filter(({ summary }) => !summary)).toEqual([]);
    const open = operations.flatMap(({ path, 'x-key-kinds': kinds }) => (kinds.length === 0 ? path : []));
    expect(new Set(open)).toEqual(
      new Set([
        ...['/healthz', '/openapi.json', '/', '/assets/{file}', '/sign-in', '/sign-in/{token}', '/sign-out'],
        ...['/link/{token}', '/connect/{toolkit}/callback', '/tool_files/{token}', '/hooks/{hook}'],
        ...['/sign-in/provider', '/sign-in/callback', '/sign-in/workspace'],
        ...['/v1/logins', '/v1/logins/{id}/key', '/login/{id}'],
        ...['/readyz', '/peer/{errand}', '/connect/{toolkit}/client.json', '/approval/{id}'],
        ...['authorize', 'register', 'token', 'revoke', 'keys'].map((name) => `/oauth/${name}`),
        ...['/.well-known/oauth-authorization-server', '/.well-known/openid-configuration'],
        '/.well-known/oauth-protected-resource/environments/{name}/mcp',
        '/invitations/{token}',
      ]),
    );
  });
});

describe('keys', () => {
  test('every route is closed to a missing key, a wrong key, and each kind that it does not declare', async () => {
    const tollgate = await startTollgate();
    const keys = { operator: tollgate.key, tool_session: await toolSessionKey(tollgate, 'none') };
    for (const kind of ['admin', 'member']) {
      keys[kind] = (await tollgate.post('/v1/api_keys', { name: kind, kind })).key;
    }

    const memberMay = [];
    for (const { method, path, 'x-key-kinds': kinds } of await operationsOf(tollgate)) {
      if (kinds.length === 0) continue;
      async function statusWith(key) {
        const reply = await fetch(tollgate.url + path.replace(/\{\w+\}/g, 'none'), {
          method,
          headers: key && { 'x-api-key': key },
        });
        // Some routes stream for ever.
        await reply.body?.cancel();
        return reply.status;
      }
      expect([await statusWith(undefined), await statusWith('mistyped')], path).toEqual([401, 401]);
      for (const [kind, key] of Object.entries(keys)) {
        expect((await statusWith(key)) === 403, `${kind} ${method} ${path}`).toBe(!kinds.includes(kind));
      }
      if (kinds.includes('member') && !path.startsWith('/v1/sessions')) memberMay.push(`${method} ${path}`);
    }
    expect(memberMay).toEqual([
      'GET /v1/limits',
      'GET /v1/me',
      'POST /v1/sign_in_links',
      'GET /v1/environments',
      'GET /v1/environments/{id}',
      'GET /v1/harnesses',
      'GET /v1/setup_results',
      'GET /v1/approvals',
      'GET /v1/approvals/{id}',
      'POST /v1/approvals/{id}/approve',
      'POST /v1/approvals/{id}/deny',
      'POST /environments/{name}/mcp',
      'GET /environments/{name}/mcp',
      'DELETE /environments/{name}/mcp',
    ]);
  });

  test("a tool session's key opens its own MCP endpoint alone, and dies with it", async () => {
    const tollgate = await startTollgate();
    const path = '/api/v3.1/tool_router/session';
    const [own, other] = await Promise.all(
      [1, 2].map(async () => (await tollgate.post(path, { user_id: 'a' })).session_id),
    );
    const holder = tollgate.as(await toolSessionKey(tollgate, own));
    const statusOf = async (id) => (await holder.call('GET', `/tool_router/${id}/mcp`)).status;
    expect([await statusOf(own), await statusOf(other)]).toEqual([405, 404]);
    await tollgate.delete(`${path}/${own}`);
    expect(await statusOf(own)).toBe(401);
  });

  test('a key is shown once, and stops working when it is revoked', async () => {
    const tollgate = await startTollgate();
    const { id, key } = await tollgate.post('/v1/api_keys', { name: 'ci', kind: 'member' });
    expect(await tollgate.as(key).get('/v1/me')).toMatchObject({
      workspace: { name: 'default' },
      key: { kind: 'member', expires_at: null },
    });
    expect(JSON.stringify(await tollgate.get('/v1/api_keys'))).not.toContain(key);
    await tollgate.delete(`/v1/api_keys/${id}`);
    expect((await tollgate.as(key).call('GET', '/v1/me')).body).toEqual({
      error: {
        type: 'authentication_error',
        code: 'invalid_api_key',
        message: expect.stringContaining('mistyped'),
        param: null,
      },
    });
  });

  test('only an operator makes or revokes an operator key, and never the last one', async () => {
    const tollgate = await startTollgate();
    const [operator] = (await tollgate.get('/v1/api_keys')).data;
    const admin = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'a', kind: 'admin' })).key);
    expect((await admin.call('POST', '/v1/api_keys', { name: 'b', kind: 'operator' })).status).toBe(403);
    expect((await admin.call('DELETE', `/v1/api_keys/${operator.id}`)).status).toBe(403);
    expect((await tollgate.call('DELETE', `/v1/api_keys/${operator.id}`)).body.error.code).toBe(
      'last_operator_key',
    );
    expect((await tollgate.get('/v1/me')).key.kind).toBe('operator');
  });
});

test('lists page newest first, with limit and after', async () => {
  const tollgate = await startTollgate();
  for (const name of ['A', 'B', 'C']) await tollgate.post('/v1/secrets', { name, value: 'value' });
  const first = await tollgate.get('/v1/secrets?limit=2');
  expect(first).toMatchObject({ object: 'list', has_more: true, data: [{ name: 'C' }, { name: 'B' }] });
  expect(await tollgate.get(`/v1/secrets?limit=2&after=${first.data[1].id}`)).toMatchObject({
    has_more: false,
    data: [{ name: 'A' }],
  });
  expect((await tollgate.call('GET', '/v1/secrets?limit=1001')).body.error).toMatchObject({
    param: 'limit',
    message: 'limit must be at most 1000.',
  });
});

describe('limits', () => {
  const TEN_MB = 10 * 1024 * 1024;
  const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

  test.each([
    ['a large request', '/v1/secrets', ' '.repeat(TEN_MB + 1), 413, 'limits.request_bytes'],
    [
      'a large request of no stated length',
      '/v1/secrets',
      new Blob([' '.repeat(TEN_MB + 1)]).stream(),
      413,
      'limits.request_bytes',
    ],
    ['65 levels', '/v1/secrets', nested(65), 400, 'limits.json_depth'],
    ['64 levels, only for their shape', '/v1/secrets', nested(64), 400, 'must be a table'],
    ['a small request of very many values', '/v1/secrets', Array(100_001).fill(1), 413, 'limits.json_values'],
    ['a large secret', '/v1/secrets', { name: 'A', value: 'x'.repeat(65_537) }, 413, 'limits.secret_bytes'],
    ['a large TOML file', '/v1/environments', '#'.repeat(262_145), 413, 'limits.toml_bytes'],
    ['a large MCP request', '/tool_router/none/mcp', ' '.repeat(TEN_MB + 1), 413, 'limits.request_bytes'],
  ])('refuses %s', async (_name, path, body, status, named) => {
    const tollgate = await startTollgate();
    const reply = await tollgate.call('POST', path, body, { 'content-type': 'application/toml' });
    expect(reply).toMatchObject({ status, body: { error: { message: expect.stringContaining(named) } } });
  });

  test('does not count brackets inside text as nesting', async () => {
    const tollgate = await startTollgate();
    expect(
      (await tollgate.call('POST', '/v1/secrets', { name: 'A', value: `\\"${'['.repeat(100)}` })).status,
    ).toBe(201);
  });

  test('slows one key for the rest of its minute, and no other', async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock, config: { limits: { requests_per_minute: 2 } } });
    const other = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'other', kind: 'member' })).key);
    await tollgate.get('/v1/me');
    const refused = await tollgate.call('GET', '/v1/me');
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '60']);
    expect((await other.call('GET', '/v1/me')).status).toBe(200);
    clock.advance(60_000);
    expect((await tollgate.call('GET', '/v1/me')).status).toBe(200);
  });
});

describe('secrets', () => {
  test('a well-known name brings its binding, and a rotation keeps whichever it has', async () => {
    const tollgate = await startTollgate();
    const name = 'ANTHROPIC_API_KEY';
    const first = await tollgate.post('/v1/secrets', { name, value: 'the-value' });
    expect(first.bindings).toEqual([{ host: 'api.anthropic.com', path: '/v1', header: 'x-api-key' }]);
    const bindings = [{ host: 'llm.corp.example' }];
    await tollgate.post('/v1/secrets', { name, value: 'the-value', bindings });
    expect(await tollgate.post('/v1/secrets', { name, value: 'the-value' })).toMatchObject({
      id: first.id,
      bindings,
    });
    expect(JSON.stringify([first, await tollgate.get('/v1/secrets')])).not.toContain('the-value');
  });

  test.each([
    '{"name": "A", "value": sk-the-value}',
    { name: 'A', value: 'sk-the-value\r\nx-injected: 1' },
    { name: 'sk-the-value', value: 'b' },
    { name: 'A', value: 'sk-the-value', bindings: [{ host: 'https://example.com' }] },
    { name: 'A', value: 'sk-the-value', bindings: [{ host: '*' }] },
  ])('refuses %j without repeating the value', async (body) => {
    const tollgate = await startTollgate();
    const reply = await tollgate.call('POST', '/v1/secrets', body);
    expect(reply.status).toBe(400);
    expect(JSON.stringify([reply.body, tollgate.logs])).not.toContain('sk-the');
    expect((await tollgate.get('/v1/secrets')).data).toEqual([]);
  });
});
