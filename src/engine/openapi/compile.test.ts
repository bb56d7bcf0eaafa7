import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { description, importShop, jsonBody } from '../../../test/support/descriptions.ts';
import { startHost } from '../../../test/support/hosts.ts';
import { TollgateError } from '../../base/errors.ts';
import { MAX_INPUT_SCHEMA, MAX_OUTPUT_SCHEMA } from './run/schemas.ts';

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const toolOf = async (operation, rest, method = 'post') =>
  (await importShop(description({ '/pets': { [method]: operation } }, rest))).toolkit.tools[0];

describe('slugs', () => {
  const slugsOf = async (paths) => {
    const { toolkit } = await importShop(description(Object.fromEntries(paths)));
    return toolkit.tools.map(({ slug }) => slug);
  };

  test.each([
    [{ operationId: 'listHTTPProxyIDs' }, 'SHOP_LIST_HTTP_PROXY_IDS'],
    [{ operationId: 'shop.pets.list' }, 'SHOP_PETS_LIST'],
    [{ operationId: 'findPetUsingGET_1' }, 'SHOP_FIND_PET'],
    [{ operationId: 'read_pet_v1_pets__id__get', summary: 'Read Pet' }, 'SHOP_READ_PET'],
    [{ summary: "Get a pet's café" }, 'SHOP_GET_PETS_CAFE'],
    [{ summary: '获取宠物' }, 'SHOP_GET_PETS_BY_ID'],
    [
      { operationId: 'list-the-repositories-of-an-organization-for-the-authenticated-user' },
      'SHOP_LIST_REPOS_OF_ORG_FOR_AUTH_USER',
    ],
  ])('%j reads %s', async (get, slug) => {
    expect(await slugsOf([['/api/v1/pets/{id}', { get }]])).toEqual([slug]);
  });

  test('fit 64 characters with the prefix, are unique, and do not depend on the order', async () => {
    const long = 'exceedinglyLongWindedOperationName'.repeat(4);
    const paths = ['a', 'b', 'A', 'a/', 'a-', `${long}/1`, `${long}/2`, 'x'.repeat(90)].flatMap((name) => [
      [`/${name}`, { get: { operationId: 'same' }, post: { operationId: long } }],
    ]);
    const slugs = await slugsOf(paths);
    const reversed = await slugsOf(paths.toReversed());

    expect(new Set(slugs).size).toBe(16);
    for (const slug of slugs) expect(`mcp__composio__${slug}`).toMatch(/^mcp__composio__SHOP(_[A-Z\d]+)+$/);
    expect(Math.max(...slugs.map((slug) => `mcp__composio__${slug}`.length))).toBeLessThanOrEqual(64);
    expect(slugs.map((_, at) => reversed[14 - at + 2 * (at % 2)])).toEqual(slugs);
  });
});

test.each([
  ['get', 'listRefunds', 'readOnlyHint idempotentHint'],
  ['get', 'deletePet', 'createHint updateHint destructiveHint'],
  ['post', 'createPet', 'createHint'],
  ['post', 'updatePet', 'updateHint'],
  ['post', 'cancelOrder', 'destructiveHint'],
  ['post', 'batchUpdate', 'createHint updateHint destructiveHint'],
  ['post', 'getOrFrobnicate', 'createHint updateHint destructiveHint'],
  ['put', 'putPet', 'updateHint idempotentHint'],
  ['patch', 'patchPet', 'updateHint'],
  ['delete', 'getRidOfPet', 'destructiveHint idempotentHint'],
  ['get', 'restoreVersion', 'createHint updateHint destructiveHint'],
  ['get', 'unsubscribe', 'createHint updateHint destructiveHint'],
])('%s %s is tagged %s', async (method, operationId, tags) => {
  expect((await toolOf({ operationId }, {}, method)).tags.join(' ')).toBe(`${tags} openWorldHint`);
});

test('an override names, tags or leaves out an operation', async () => {
  const paths = { '/search': { post: {} }, '/tokens': { post: {} } };
  const override = ({ path }) => (path === '/search' ? { action: 'find', effect: 'read' } : { skip: 'No.' });
  const { toolkit, report } = await importShop(description(paths), { override });
  expect(toolkit.tools).toMatchObject([
    { slug: 'SHOP_FIND', isCompiled: true, tags: expect.arrayContaining(['readOnlyHint']) },
  ]);
  expect(report.skipped).toEqual([{ operation: 'POST /tokens', reason: 'No.' }]);
});

test('reports what it skips, and fetches no $ref', async () => {
  const elsewhere = await startHost();
  const $ref = `http://${elsewhere.address}/shared.json#/Pet`;
  const { toolkit, report } = await importShop(
    description({
      '/kept': { post: { requestBody: jsonBody({ properties: { pet: { $ref } } }) }, options: {} },
      '/old': { get: { deprecated: true } },
      '/xml': { post: { requestBody: jsonBody({ type: 'object' }, 'application/xml') } },
      '/far': { get: { parameters: [{ $ref }] } },
      '/loop': { $ref: '#/paths/~1loop' },
      '/cookie': { get: { parameters: [{ name: 'sid', in: 'cookie', required: true }] } },
      '/moved': { get: { servers: [{ url: 'https://other.test' }] } },
      '/a/../admin': { get: {} },
      '@other.test/': { get: {} },
    }),
  );
  expect(toolkit.tools.map(({ slug }) => slug)).toEqual(['SHOP_POST_KEPT']);
  expect(Object.fromEntries(report.skipped.map(({ operation, reason }) => [operation, reason]))).toEqual({
    'OPTIONS /kept': expect.stringContaining('not supported'),
    'GET /old': 'It is deprecated.',
    'POST /xml': expect.stringContaining('application/xml'),
    'GET /far': expect.stringContaining('never fetched'),
    '/loop': expect.stringContaining('leads to no definition'),
    'GET /cookie': expect.stringContaining('cookie'),
    'GET /moved': expect.stringContaining('https://other.test'),
    'GET /a/../admin': expect.stringContaining('".."'),
    'GET @other.test/': expect.stringContaining('start with'),
  });
  expect(report.notes).toContainEqual(expect.stringMatching(/never fetched.*any value is accepted/));
  expect(elsewhere.requests).toEqual([]);
});

test('gives up on a description that takes too much work', async () => {
  const usage = vi.spyOn(process, 'threadCpuUsage').mockReturnValue({ user: 11_000_000, system: 0 });
  onTestFinished(() => usage.mockRestore());
  await expect(toolOf({})).rejects.toThrow('takes too long to compile');
});

describe('the base URL', () => {
  const baseUrlOf = async (rest, options) =>
    (await importShop(description({ '/pets': { get: {} } }, rest), options)).toolkit.baseUrl;

  test('prefers HTTPS, fills in variables, and may be relative to the description', async () => {
    const regional = { url: 'https://{region}.shop.test/', variables: { region: { default: 'eu' } } };
    expect(await baseUrlOf({ servers: [{ url: 'http://shop.test' }, regional] })).toBe(
      'https://eu.shop.test',
    );
    const documentUrl = 'http://shop.test:3000/swagger.json';
    expect(await baseUrlOf({ servers: [{ url: '/api' }] }, { documentUrl })).toBe(
      'http://shop.test:3000/api',
    );
    expect(await baseUrlOf({}, { baseUrl: 'https://mine.test/' })).toBe('https://mine.test');
  });

  test.each([[[]], [[{ url: '/api' }]], [[{ url: 'file:///etc' }]]])(
    'is asked for with %j',
    async (servers) => {
      await expect(baseUrlOf({ servers })).rejects.toThrow('Give its base URL');
    },
  );
});

describe('auth', () => {
  const key = (name, where = 'header', words = '') => ({
    type: 'apiKey',
    in: where,
    name,
    description: words,
  });
  const authOf = async (securitySchemes, security) =>
    (await importShop(description({ '/pets': { get: {} } }, { components: { securitySchemes }, security })))
      .toolkit;

  test('has OAuth first, with the scopes that tools use', async () => {
    const flow = {
      authorizationUrl: '/authorize',
      tokenUrl: 'https://id.shop.test/token',
      scopes: { r: '', w: '' },
    };
    const schemes = {
      basic: { type: 'http', scheme: 'Basic' },
      oauth: { type: 'oauth2', flows: { authorizationCode: flow, clientCredentials: flow } },
    };
    const { auth, tools } = await authOf(schemes, [{ oauth: ['r'] }]);
    expect(auth.map(({ scheme }) => scheme)).toEqual(['OAUTH2', 'BEARER_TOKEN', 'BASIC', 'S2S_OAUTH2']);
    expect(auth[0]).toMatchObject({ authorizeUrl: 'https://api.shop.test/authorize', scopes: ['r'] });
    expect(tools[0].scopes).toEqual(['r']);
  });

  test('takes keys that go together, and otherwise the likeliest', async () => {
    const pair = await authOf({ a: key('X-Key'), b: key('X-App-Id') }, [{ a: [], b: [] }]);
    expect(pair.auth[0].keys.map(({ field }) => field)).toEqual(['api_key', 'app_id']);

    const prefixed = key('Authorization', 'header', 'Tokens must be prepended with "token" and a space.');
    const several = await authOf({ sudo: key('Sudo'), query: key('token', 'query'), prefixed });
    expect(several.auth[0].keys).toMatchObject([
      { field: 'api_key', name: 'Authorization', prefix: 'token ' },
    ]);
  });

  test('knows a bearer token that is declared as a key, and an API with no scheme', async () => {
    expect((await authOf({ Bearer: key('Authorization') })).auth).toMatchObject([{ scheme: 'BEARER_TOKEN' }]);
    expect((await authOf({})).auth).toEqual([{ scheme: 'NO_AUTH' }]);
  });
});

describe('schemas', () => {
  test('a union at the root is listed as one object, and its rule still holds', async () => {
    const by = (name) => ({ type: 'object', properties: { [name]: { type: 'string' } }, required: [name] });
    const tool = await toolOf({ requestBody: jsonBody({ oneOf: [by('email'), by('phone')] }) });
    expect(tool.inputSchema()).toEqual({
      type: 'object',
      properties: { email: { type: 'string' }, phone: { type: 'string' } },
      additionalProperties: false,
    });
    expect(tool.outputSchema()).toEqual({ type: 'object', properties: {} });
    expect(() => tool.prepare({ phone: '1' })).not.toThrow();
    expect(() => tool.prepare({})).toThrow('email is missing. Add it, or else phone.');
    expect(() => tool.prepare({ email: 'a', phone: '1' })).toThrow('exclude each other');
  });

  test('direct, mutual and allOf cycles end, with no $ref left, and nested values are still checked', async () => {
    const schemas = {
      Node: {
        properties: { size: { type: 'integer' }, next: ref('Node'), owner: ref('Owner'), a: ref('A') },
      },
      Owner: {
        properties: { nodes: { type: 'array', items: ref('Node') }, any: ref('Any'), self: ref('Self') },
      },
      A: { allOf: [ref('B'), { properties: { a: { type: 'string' } } }] },
      B: { allOf: [ref('A'), { properties: { b: { type: 'string' } } }] },
      Any: { anyOf: [ref('Any'), { type: 'array', items: ref('Any') }] },
      Self: ref('Self'),
    };
    const responses = { 200: { content: { 'application/json': { schema: ref('Node') } } } };
    const tool = await toolOf({ requestBody: jsonBody(ref('Node')), responses }, { components: { schemas } });

    expect(JSON.stringify([tool.inputSchema(), tool.outputSchema()])).not.toMatch(/ref|allOf/);
    expect(Object.keys(tool.inputSchema().properties.a.properties).sort()).toEqual(['a', 'b']);
    expect(() => tool.prepare({ owner: { any: [[1]], self: 1 } })).not.toThrow();
    expect(() => tool.prepare({ next: { next: { size: 'big' } } })).toThrow(
      'next.next.size must be a whole number.',
    );
  });

  test('stay within their bounds however wide and deep the description is', async () => {
    const fields = (count, schema) =>
      Object.fromEntries(Array.from({ length: count }, (_, at) => [`field_${at}`, schema]));
    const level = (at) => [
      `L${at}`,
      { description: 'word '.repeat(200), properties: fields(30, ref(`L${at + 1}`)) },
    ];
    const schemas = Object.fromEntries(Array.from({ length: 50 }, (_, at) => level(at)));
    for (const schema of [ref('L0'), { properties: fields(2000, ref('L0')), required: ['field_1999'] }]) {
      const responses = { 200: { content: { 'application/json': { schema } } } };
      const tool = await toolOf({ requestBody: jsonBody(schema), responses }, { components: { schemas } });
      expect(JSON.stringify(tool.inputSchema()).length).toBeLessThanOrEqual(MAX_INPUT_SCHEMA);
      expect(JSON.stringify(tool.outputSchema()).length).toBeLessThanOrEqual(MAX_OUTPUT_SCHEMA);
      expect(Object.keys(tool.inputSchema().properties)).toEqual(
        expect.arrayContaining(schema.required ?? []),
      );
    }
  });

  test('3.0 and 3.1 keywords come out alike, and read-only fields are not asked for', async () => {
    const properties = {
      id: { type: 'string', readOnly: true },
      old: { type: 'number', nullable: true, minimum: 0, exclusiveMinimum: true },
      new: { type: ['number', 'null'], exclusiveMinimum: 0 },
    };
    const tool = await toolOf({ requestBody: jsonBody({ properties, required: ['id'] }) });
    const either = { type: ['number', 'null'], exclusiveMinimum: 0 };
    expect(tool.inputSchema()).toEqual({
      type: 'object',
      properties: { old: either, new: either },
      additionalProperties: false,
    });
    expect(() => tool.prepare({ old: null })).not.toThrow();
  });

  test('a pattern is enforced, and one that backtracks cannot hang the server', async () => {
    const properties = { name: { type: 'string', pattern: '^(a+)+$' }, code: { pattern: '^(?=(a+)+$)' } };
    const tool = await toolOf({ requestBody: jsonBody({ properties }) });
    const nearMiss = `${'a'.repeat(5000)}!`;
    expect(() => tool.prepare({ name: nearMiss })).toThrow('name must match pattern');
    expect(() => tool.prepare({ name: 'aaa', code: nearMiss })).not.toThrow();
  });
});

test('a description with any value in any place compiles or is refused, and never crashes', async () => {
  const whole = description(
    {
      '/pets/{id}': {
        parameters: [{ name: 'id', in: 'path', schema: { type: 'string', enum: ['a'] } }],
        post: {
          summary: 'Add',
          security: [{ key: [] }],
          requestBody: jsonBody({ allOf: [ref('Pet')], oneOf: [{ required: ['name'] }] }),
          responses: { 200: { content: { 'application/json': { schema: { items: ref('Pet') } } } } },
        },
      },
    },
    {
      components: {
        schemas: { Pet: { properties: { name: { type: 'string', pattern: 'a', default: 'a' } } } },
        securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'Key' } },
      },
    },
  );
  const placesIn = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...placesIn(value[key]).map((rest) => [key, ...rest])])
      : [];
  const odd = fc.oneof(
    fc.constantFrom(null, [], {}, [null], { toString: 1 }, '#/', 0),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const spoil = fc.asyncProperty(fc.constantFrom(...placesIn(whole)), odd, async (place, value) => {
    const spoilt = structuredClone(whole);
    place.slice(0, -1).reduce((node, key) => node[key], spoilt)[place.at(-1)] = value;
    try {
      for (const tool of (await importShop(spoilt)).toolkit.tools) {
        expect([tool.inputSchema().type, tool.outputSchema().type]).toEqual(['object', 'object']);
        tool.prepare({ id: 'a', name: 'a' });
      }
    } catch (error) {
      if (!(error instanceof TollgateError)) throw error;
    }
  });
  await fc.assert(spoil, { seed: 5, numRuns: 1000 });
});
