import { describe, expect, test } from 'vitest';
import { useToolkit } from '../../../test/support/apps.ts';
import { description, importShop, jsonBody } from '../../../test/support/descriptions.ts';
import { startHost } from '../../../test/support/hosts.ts';

const text = { type: 'string' };
const parameter = (name, where, rest = {}) => ({ name, in: where, schema: {}, ...rest });
const answerJson = (body) => (_request, response) => response.end(JSON.stringify(body));

/** The one tool of `document`, against a server that records what it gets. */
async function serve(document, respond = answerJson({}), values = undefined) {
  const host = await startHost(undefined, respond);
  const { toolkit } = await importShop(document);
  const [tool] = toolkit.tools;
  const { run } = useToolkit(toolkit, { baseUrl: `http://${host.address}/v1`, values });
  const call = (args) => run(tool.slug.slice('SHOP_'.length), args);
  const sent = async (args) => (await call(args)) && host.requests.at(-1);
  return { tool, call, sent, requests: host.requests };
}

const post = (operation, path = '/pets', rest = {}) => description({ [path]: { post: operation } }, rest);

describe('a parameter', () => {
  const [list, table] = [['a b', 'c'], { x: 1, y: 2 }];

  test.each([
    [{}, list, 'q=a+b&q=c'],
    [{}, table, 'x=1&y=2'],
    [{ explode: false }, list, 'q=a+b,c'],
    [{ explode: false }, table, 'q=x,1,y,2'],
    [{ style: 'pipeDelimited' }, list, 'q=a+b|c'],
    [{ style: 'spaceDelimited' }, ['a', 'b'], 'q=a+b'],
    [{ style: 'deepObject' }, { x: { y: [1] } }, 'q[x][y][0]=1'],
    [{ content: { 'application/json': {} } }, table, 'q={"x":1,"y":2}'],
    [{}, false, 'q=false'],
  ])('in the query with %j sends %j as %s', async (style, q, query) => {
    const { sent } = await serve(post({ parameters: [parameter('q', 'query', style)] }));
    expect(decodeURIComponent((await sent({ q })).url)).toBe(`/v1/pets?${query}`);
  });

  test.each([
    [{}, list, 'a%20b,c'],
    [{ explode: true }, table, 'x=1,y=2'],
    [{ style: 'label', explode: true }, list, '.a%20b.c'],
    [{ style: 'matrix' }, list, ';id=a%20b,c'],
    [{ style: 'matrix', explode: true }, list, ';id=a%20b;id=c'],
    [{}, '../admin?x=1#y%2e', '..%2Fadmin%3Fx%3D1%23y%252e'],
    [{}, '{id}\\$&', '%7Bid%7D%5C%24%26'],
  ])('in the path with %j sends %j as %s', async (style, id, segment) => {
    const { sent } = await serve(post({ parameters: [parameter('id', 'path', style)] }, '/pets/{id}/toys'));
    expect((await sent({ id })).url).toBe(`/v1/pets/${segment}/toys`);
  });

  test.each([[''], ['.'], ['..'], [['..']], [[]], ['\uD800'], [null]])(
    'in the path cannot be %j',
    async (id) => {
      const { tool } = await serve(post({ parameters: [parameter('id', 'path')] }, '/pets/{id}/toys'));
      expect(() => tool.prepare({ id })).toThrow(
        expect.objectContaining({ code: 'invalid_arguments', param: 'id' }),
      );
    },
  );

  test('in a header is one line, and is never the credential', async () => {
    const parameters = ['X-Tags', 'x-key', 'Authorization', 'X-HTTP-Method-Override'].map((name) =>
      parameter(name, 'header'),
    );
    const components = { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } } };
    const { tool, sent } = await serve(post({ parameters }, '/pets', { components }), undefined, {
      api_key: 'k-123',
    });
    expect(Object.keys(tool.inputSchema().properties)).toEqual(['X-Tags']);
    expect((await sent({ 'X-Tags': list })).headers).toMatchObject({ 'x-tags': 'a b,c', 'x-key': 'k-123' });
    expect(() => tool.prepare({ 'X-Tags': 'a\r\nx-admin: 1' })).toThrow('one line');
  });

  test('whose name no model API takes gets another key, and the app gets its own', async () => {
    const names = [
      'StartTime<',
      'StartTime>',
      'filter[id]',
      'filter_id',
      '$top',
      '名',
      '前',
      '__proto__',
      'n'.repeat(70),
    ];
    const { tool, sent } = await serve(post({ parameters: names.map((name) => parameter(name, 'query')) }));
    const keys = Object.keys(tool.inputSchema().properties);
    expect(keys.slice(0, 5)).toEqual(['StartTime_lt', 'StartTime_gt', 'query_filter_id', 'filter_id', 'top']);
    for (const key of keys) expect(key).toMatch(/^[a-zA-Z0-9_.-]{1,64}$/);

    const { url } = await sent(Object.fromEntries(keys.map((key, at) => [key, at])));
    expect([...new URL(url, 'http://x').searchParams]).toEqual(names.map((name, at) => [name, String(at)]));
  });
});

describe('a body', () => {
  test('keeps its id apart from those of the path and the query', async () => {
    const parameters = [parameter('id', 'query'), parameter('id', 'path')];
    const { sent } = await serve(
      post({ parameters, requestBody: jsonBody({ properties: { id: text } }) }, '/pets/{id}'),
    );
    expect(await sent({ id: 'p', query_id: 'q', body_id: 'b' })).toMatchObject({
      url: '/v1/pets/p?id=q',
      body: '{"id":"b"}',
    });
  });

  test('can be a list, in a JSON type of its own', async () => {
    const { sent } = await serve(
      post({ requestBody: jsonBody({ type: 'array', items: text }, 'application/json-patch+json') }),
    );
    expect(await sent({ body: ['ü'] })).toMatchObject({
      headers: { 'content-type': 'application/json-patch+json' },
      body: '["ü"]',
    });
  });

  test('takes unlisted fields only where the description allows them', async () => {
    const closed = await serve(post({ requestBody: jsonBody({ properties: { name: text } }) }));
    expect(() => closed.tool.prepare({ nmae: 'a' })).toThrow('nmae is not a known key. Did you mean "name"?');
    const open = await serve(
      post({ requestBody: jsonBody({ properties: { name: text }, additionalProperties: text }) }),
    );
    expect((await open.sent({ name: 'a', color: 'red' })).body).toBe('{"name":"a","color":"red"}');
  });

  test('goes as a form with nested keys', async () => {
    const properties = { name: text, tags: {}, metadata: {}, items: {}, expand: {} };
    const encoding = { expand: { style: 'deepObject', explode: true } };
    const content = { 'application/x-www-form-urlencoded': { schema: { properties }, encoding } };
    const { sent } = await serve(post({ requestBody: { content } }));
    const { headers, body } = await sent({
      name: 'a&b=ü',
      tags: ['x', 'y'],
      metadata: { order: 7 },
      items: [{ price: 'p', tax: { on: true } }],
      expand: ['owner'],
    });
    expect(headers['content-type']).toBe('application/x-www-form-urlencoded');
    expect(body.replaceAll('%5B', '[').replaceAll('%5D', ']')).toBe(
      'name=a%26b%3D%C3%BC&tags=x&tags=y&metadata[order]=7&items[0][price]=p&items[0][tax][on]=true&expand[0]=owner',
    );
  });

  test('goes as multipart with files, from OpenAPI 2', async () => {
    const parameters = [
      { name: 'photo', in: 'formData', type: 'file', required: true },
      { name: 'title', in: 'formData', type: 'string' },
      { name: 'ids', in: 'query', type: 'array', items: { type: 'integer' } },
    ];
    const paths = { '/pets': { post: { consumes: ['multipart/form-data'], parameters } } };
    const { sent, tool } = await serve({ swagger: '2.0', host: 'api.shop.test', paths });
    const photo = { name: 'cat.png', mimetype: 'image/png', content: btoa('meow'), encoding: 'base64' };
    const { url, headers, body } = await sent({ photo, title: 'Kätzchen', ids: [1, 2] });
    const form = await new Response(body, {
      headers: { 'content-type': headers['content-type'] },
    }).formData();

    expect(url).toBe('/v1/pets?ids=1%2C2');
    expect(form.get('title')).toBe('Kätzchen');
    expect(form.get('photo')).toMatchObject({ name: 'cat.png', type: 'image/png' });
    expect(await form.get('photo').text()).toBe('meow');
    expect(() => tool.prepare({ photo: 'cat.png' })).toThrow('photo must be a table');
  });

  test.each([
    ['text/csv', text, 'a,b', 'text/csv'],
    [
      'application/octet-stream',
      { format: 'binary' },
      { name: 'a', mimetype: 'image/gif', content: 'a,b' },
      'image/gif',
    ],
  ])('goes as it is for %s', async (mediaType, schema, body, type) => {
    const { sent } = await serve(post({ requestBody: jsonBody(schema, mediaType) }));
    expect(await sent({ body })).toMatchObject({ headers: { 'content-type': type }, body: 'a,b' });
  });

  test('that breaks its schema is refused with the place, and nothing is sent', async () => {
    const toys = { type: 'array', items: { properties: { kind: { enum: ['ball'] } }, required: ['kind'] } };
    const { call, requests } = await serve(
      post({ requestBody: jsonBody({ properties: { toys }, required: ['toys'] }) }),
    );
    await expect(call({})).rejects.toThrow('toys is missing. Add it.');
    await expect(call({ toys: [{}] })).rejects.toThrow('toys[0].kind is missing. Add it.');
    await expect(call({ toys: [{ kind: 'bat' }] })).rejects.toThrow('toys[0].kind must be one of: ball.');
    expect(requests).toEqual([]);
  });
});

test('an operation with a server of its own on the same origin goes there', async () => {
  const { sent } = await serve(post({ servers: [{ url: 'https://api.shop.test/upload' }] }));
  expect((await sent({})).url).toBe('/upload/pets');
});

describe('a result', () => {
  const get = (content) => description({ '/pets': { get: { responses: { 200: { content } } } } });
  const PNG = Buffer.from([0x89, 0x50, 0, 0xff]);
  const answerBytes = (bytes) => (_request, response) =>
    response
      .setHeader('content-type', 'image/png')
      .setHeader('content-disposition', 'inline; filename="a.png"')
      .end(bytes);

  test.each([
    ['{"id":1}', { id: 1 }],
    ['[1]', { items: [1] }],
    ['7', { value: 7 }],
    ['pong', { text: 'pong' }],
    ['', { status: 200 }],
  ])('of %j is an object', async (body, data) => {
    const { call } = await serve(get({}), (_request, response) => response.end(body));
    expect((await call({})).full).toEqual(data);
  });

  test('says where the next page is', async () => {
    const link = '<https://shop.test/pets?page=2>; rel="next"';
    const { call } = await serve(get({}), (_request, response) => response.setHeader('link', link).end('[]'));
    expect((await call({})).full).toEqual({ next_link: 'https://shop.test/pets?page=2', items: [] });
  });

  test.each([[{ 'image/png': {} }], [{ 'application/json': {} }]])(
    'holds a file whole, declared as %j',
    async (content) => {
      const { call } = await serve(get(content), answerBytes(PNG));
      expect((await call({})).seen).toEqual({
        file: {
          name: 'a.png',
          mimetype: 'image/png',
          size: 4,
          encoding: 'base64',
          content: PNG.toString('base64'),
        },
      });
    },
  );

  test('gives a large file to programs, and only its facts to an agent', async () => {
    const { call } = await serve(get({ 'image/png': {} }), answerBytes(Buffer.alloc(30_000)));
    const { full, seen } = await call({});
    expect(full.file.content).toHaveLength(40_000);
    expect(seen.file).toEqual({
      ...full.file,
      content: undefined,
      note: expect.stringContaining('too large'),
    });
  });
});

test.each([
  ['a query', { parameters: [parameter('filter', 'query')] }, { filter: { _method: 'DELETE' } }],
  ['a free-form body', { requestBody: jsonBody({ type: 'object' }) }, { body: { _method: 'DELETE' } }],
  [
    'an open form',
    {
      requestBody: jsonBody(
        { properties: { name: text }, additionalProperties: true },
        'application/x-www-form-urlencoded',
      ),
    },
    { _method: 'DELETE' },
  ],
])('a key in %s cannot change the method', async (_place, operation, args) => {
  const { call, requests } = await serve(post(operation));
  await expect(call(args)).rejects.toThrow("_method would change the request's method");
  expect(requests).toEqual([]);
});
