import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { dump } from 'js-yaml';
import { create, WriteEntry } from 'tar';
import { expect, test } from 'vitest';
import { description, importShop, jsonBody } from '../../../../test/support/descriptions.ts';

const ref = ($ref) => ({ $ref });
const text = { type: 'string' };
const bytesOf = (content) => Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
const renamed = (files, rename) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [rename(path), content]));
const zip = (files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, each]) => [path, bytesOf(each)]))),
  );
async function tar(files) {
  const entries = Object.entries(files).map(([path, content]) => new WriteEntry({ path }, bytesOf(content)));
  return Buffer.from(await new Response(create({}, entries)).arrayBuffer());
}

async function argumentsOf(file, options = {}) {
  const { toolkit, report } = await importShop(file, options);
  const tools = toolkit.tools.map((tool) => [tool.slug, Object.keys(tool.inputSchema().properties)]);
  const skipped = report.skipped.map(({ operation, reason }) => [operation, reason]);
  return Object.fromEntries([...tools, ...skipped]);
}

const SHEDS = {
  'api/openapi.yaml': dump(
    description(
      {
        '/sheds': {
          post: ref('sheds/create%20shed.json'),
          get: { ...ref('sheds\\List.yaml'), operationId: 'listSheds' },
        },
        '/sheds/{id}': ref('../paths.yaml#/~1sheds~1%7Bid%7D'),
      },
      { components: ref('components.json') },
    ),
  ),
  'api/components.json': {
    parameters: { Id: { name: 'id', in: 'path', schema: text } },
    securitySchemes: ref('#/x-schemes'),
    'x-schemes': { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
  },
  'api/sheds/create shed.json': `\uFEFF${JSON.stringify({ operationId: 'createShed', description: ref('about.md'), requestBody: jsonBody(ref('../../schemas/shed.yaml')) })}`,
  'api/sheds/about.md': 'Builds a shed: any size.',
  'api/sheds/list.yaml': dump({ operationId: 'replaced', parameters: ref('../../paths.yaml#/paging') }),
  'paths.yaml': dump({
    paging: [{ name: 'page', in: 'query' }],
    '/sheds/{id}': {
      parameters: [ref('api/openapi.yaml#/components/parameters/Id')],
      delete: { operationId: 'razeShed' },
    },
  }),
  'schemas/shed.yaml': dump({
    $id: 'https://shop.test/shed',
    properties: ref('#/$defs/fields'),
    $defs: { fields: { owner: ref('owner.yaml'), size: { enum: ref('#/$defs/sizes') } }, sizes: ['S', 'L'] },
  }),
  'schemas/owner.yaml': dump({
    openapi: '3.0.0',
    paths: {},
    properties: { name: text, sheds: { items: ref('./shed.yaml') } },
  }),
};

test.each([
  ['a zip file', () => zip(SHEDS)],
  ['a tar file whose names start with ./', () => tar(renamed(SHEDS, (path) => `./${path}`))],
  [
    'a tar.gz file with a top folder',
    async () => gzipSync(await tar(renamed(SHEDS, (path) => `shop 1.0#/${path}`))),
  ],
  ['a zip file from Windows', () => zip(renamed(SHEDS, (path) => path.replaceAll('/', '\\')))],
  [
    'a zip file from macOS',
    () => zip({ ...SHEDS, '__MACOSX/api/._openapi.yaml': SHEDS['api/openapi.yaml'] }),
  ],
])('a description in many files is read from %s', async (_name, pack) => {
  const { toolkit, report } = await importShop(await pack());
  const [list, build, raze] = toolkit.tools;
  expect(report).toEqual({ skipped: [], notes: [] });
  expect(toolkit.auth).toMatchObject([{ keys: [{ name: 'X-Key' }] }]);
  expect([list.slug, build.description]).toEqual(['SHOP_LIST_SHEDS', 'Builds a shed: any size.']);
  expect([list, raze].map((tool) => Object.keys(tool.inputSchema().properties))).toEqual([['page'], ['id']]);
  expect(build.inputSchema().properties).toMatchObject({
    size: { enum: ['S', 'L'] },
    owner: { properties: { name: text } },
  });
  expect(() => build.prepare({ owner: { sheds: [{ size: 'M' }] } })).toThrow('owner.sheds[0].size');
});

test('one gzipped file is read, and an operation may be a $ref within it', async () => {
  const file = description(
    { '/a': { get: ref('#/x-get') } },
    { 'x-get': { parameters: [{ name: 'q', in: 'query' }] } },
  );
  expect(await argumentsOf(gzipSync(bytesOf(file)))).toEqual({ SHOP_GET_A: ['q'] });
});

test('a reference that cannot be followed skips its operation, with the cause and the fix', async () => {
  const post = (schema) => ({ post: { requestBody: jsonBody(schema) } });
  const root = description(
    {
      '/kept': { get: {} },
      '/operation': { post: ref('gone.json') },
      '/item': ref('gone.json'),
      '/body': post(ref('gone.json')),
      '/part': post({ allOf: [{ properties: { a: text } }, { oneOf: [ref('parts.json#/Gone')] }] }),
      '/fields': post({ properties: ref('gone.json') }),
      '/own': post(ref('parts.json#/Local')),
      '/faulty': { post: ref('faulty.yaml') },
      '/text': { post: ref('parts.json#/Text') },
      '/loop': { post: ref('parts.json#/Loop') },
      '/above': { post: ref('../parts.json#/Operation') },
      '/disk': { post: ref(`file://${import.meta.filename}`) },
    },
    { Pet: { properties: { wrong: text } } },
  );
  const parts = { Local: ref('#/Pet'), Text: 'post', Loop: ref('#/Loop'), Operation: {} };
  const missing =
    'The file "gone.json", which a $ref names, is not among the files. Add it, and import again.';
  expect(await argumentsOf(zip({ 'api.json': root, 'parts.json': parts, 'faulty.yaml': 'a: [' }))).toEqual({
    SHOP_GET_KEPT: [],
    'POST /operation': missing,
    '/item': missing,
    'POST /body': missing,
    'POST /fields': missing,
    'POST /part': expect.stringContaining('"parts.json#/Gone" leads to no definition'),
    'POST /own': expect.stringContaining('"parts.json#/Pet" leads to no definition'),
    'POST /faulty': expect.stringMatching(/"faulty.yaml".*not valid JSON or YAML at line/),
    'POST /text': expect.stringContaining('leads to no definition'),
    'POST /loop': expect.stringContaining('leads to no definition'),
    'POST /above': expect.stringMatching(/"..\/parts.json".*not among the files/),
    'POST /disk': expect.stringContaining('never fetched'),
  });
  expect((await argumentsOf(root))['POST /operation']).toContain('Import the whole folder');
});

test('OpenAPI 2 is upgraded whole, whichever file or path each part is in', async () => {
  const body = { name: 'shed', in: 'body', schema: { properties: { size: text } } };
  const query = (name) => ({ name, in: 'query', type: 'integer' });
  const paths = {
    '/a': { post: { parameters: [body, query('first'), query('second')] } },
    '/b': { post: { parameters: [ref('#/paths/~1a/post/parameters/1'), ref('parts.json#/body')] } },
    '/c': ref('parts.json#/item'),
    '/d': { post: ref('gone.json') },
  };
  const parts = {
    body,
    item: { put: ref('#/put') },
    put: { parameters: [{ name: 'plan', in: 'formData', type: 'file' }] },
  };
  const root = { swagger: '2.0', host: 'api.shop.test', paths };
  expect(await argumentsOf(zip({ 'api.json': root, 'parts.json': parts }))).toEqual({
    SHOP_POST_A: ['first', 'second', 'size'],
    SHOP_POST_B: ['first', 'size'],
    SHOP_PUT_C: ['plan'],
    'POST /d': expect.stringContaining('"gone.json"'),
  });
});

test.each([
  ['100%.json', '100%.json'],
  ['100%.json', '100%25.json'],
  ['a{b}@c|d+e.json', 'a{b}@c|d+e.json'],
  ['a#b.json', 'a%23b.json'],
  ['cafe\u0301.json', 'caf\u00e9.json'],
  ['a-b.json', './x/../a%2Db.json#/'],
])('the file %j is found by the $ref %j', async (name, $ref) => {
  const root = description({ '/a': { get: { $ref }, put: ref(encodeURIComponent(name)) } });
  const files = { 'api.json': root, [name]: { parameters: [{ name: 'q', in: 'query' }] } };
  expect(await argumentsOf(zip(files))).toEqual({ SHOP_GET_A: ['q'], SHOP_PUT_A: ['q'] });
});

test('thousands of files may refer to each other', async () => {
  const schemas = Array.from({ length: 2000 }, (_, at) => [
    `${at}.json`,
    { properties: { next: ref(`${(at + 1) % 2000}.json`), other: ref(`${(at * 7) % 2000}.json`) } },
  ]);
  const root = description({ '/a': { post: { requestBody: jsonBody(ref('0.json')) } } });
  expect(await argumentsOf(zip({ 'api.json': root, ...Object.fromEntries(schemas) }))).toEqual({
    SHOP_POST_A: ['next', 'other'],
  });
});

test('entry chooses among several descriptions, and nothing else does', async () => {
  const [one, two] = ['/one', '/two'].map((path) => description({ [path]: { get: {} } }));
  const both = zip({ 'top/v1/api.json': one, 'top/v2/api.json': two });
  await expect(importShop(both)).rejects.toThrow(
    'Set entry to the one to import: top/v1/api.json, top/v2/api.json',
  );
  await expect(importShop(both, { entry: 'api.json' })).rejects.toThrow('Give one of: top/v1/api.json');
  for (const entry of ['top/v2/api.json', '.\\v2\\api.json'])
    expect(await argumentsOf(both, { entry })).toEqual({ SHOP_GET_TWO: [] });
});

const BIG = ' '.repeat(60_000);
const NEXT = description({ '/a': { get: { parameters: ref('list.json') } } });

test.each([
  ['a zip bomb', () => zip({ a: BIG, b: BIG }), 'Once unpacked, the description is over the limit'],
  ['a gzip bomb', () => gzipSync(BIG + BIG), 'Once unpacked, the description is over the limit'],
  ['a name with ..', () => zip({ ...SHEDS, 'a\\..\\..\\b.json': {} }), 'a file outside itself'],
  ['a cut zip file', () => zip(SHEDS).subarray(0, 500), 'cannot be unpacked'],
  ['a cut tar file', async () => (await tar(SHEDS)).subarray(0, 600), 'cannot be unpacked'],
  ['a cut gzip file', () => gzipSync(BIG).subarray(0, 30), 'cannot be unpacked'],
  ['an archive with no description', () => zip({ 'a.json': {} }), 'None of the files'],
  [
    'a root file with a mistake',
    () => zip({ 'a.yaml': 'openapi: 3.0.0\npaths: [' }),
    'a.yaml: The description is not valid',
  ],
  [
    'a list that contains itself',
    () => zip({ 'a.json': NEXT, 'list.json': [ref('list.json')] }),
    'nests more than',
  ],
])('refuses %s', async (_name, pack, message) => {
  await expect(importShop(await pack(), {}, { description_bytes: 100_000 })).rejects.toThrow(message);
});
