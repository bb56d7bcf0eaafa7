// What vendors' descriptions say in their own ways: files in unions, the form of a key, fixed headers and further hosts.
import { describe, expect, test } from 'vitest';
import { description, importShop, jsonBody } from '../../../test/support/descriptions.ts';

const text = { type: 'string' };
const binary = { type: 'string', format: 'binary' };
const list = (items) => ({ type: 'array', items });
const post = (operation, rest) => description({ '/pets': { post: operation } }, rest);

/** The request that the one tool of `document` hands to the app's client. */
async function requestOf(document, args = {}) {
  const [tool] = (await importShop(document)).toolkit.tools;
  const requests = [];
  await tool.prepare(args)(
    async (request) => requests.push(request) && { status: 200, headers: {}, body: {} },
  );
  return requests[0];
}

describe('a file field', () => {
  const file = { name: 'a.txt', content: 'A' };
  const File = { $ref: '#/components/schemas/File' };
  const upload = (image) => {
    const content = {
      'application/json': { schema: { properties: { url: text } } },
      'multipart/form-data': { schema: { allOf: [{ properties: { image } }] } },
    };
    return post({ requestBody: { content } }, { components: { schemas: { File: binary } } });
  };

  test.each([
    [{ anyOf: [binary, list(binary)] }, file, ['a.txt']],
    [{ anyOf: [binary, list(binary)] }, [file, file], ['a.txt', 'a.txt']],
    [{ oneOf: [{ anyOf: [File, { type: 'null' }] }] }, file, ['a.txt']],
    [{ allOf: [list({ anyOf: [File] })] }, [file], ['a.txt']],
    [{ type: ['string', 'null'], contentMediaType: 'image/png' }, file, ['a.txt']],
    [{ type: 'string', format: 'file' }, file, ['a.txt']],
    [{ anyOf: [text, File] }, file, ['a.txt']],
    [{ anyOf: [text, File] }, 'https://a.test', ['text https://a.test']],
    [{ anyOf: [File, { properties: { id: text } }] }, { id: '1' }, ['text {"id":"1"}']],
    [list({ oneOf: [text, File] }), ['id', file], ['text id', 'a.txt']],
  ])('written as %j takes %j', async (schema, image, parts) => {
    const { body } = await requestOf(upload(schema), { image });
    expect(body.getAll('image').map((part) => part.name ?? `text ${part}`)).toEqual(parts);
  });

  test('shows each of its forms, and refuses what is none of them', async () => {
    const [tool] = (await importShop(upload({ anyOf: [File, list(File), { type: 'integer' }] }))).toolkit
      .tools;
    const shown = { required: expect.arrayContaining(['name', 'content']) };
    expect(tool.inputSchema().properties.image.anyOf).toMatchObject([
      shown,
      { items: shown },
      { type: 'integer' },
    ]);
    expect(() => tool.prepare({ image: 'a.txt' })).toThrow('image must be a whole number');
    expect(() => tool.prepare({ image: { ...file, name: '' } })).toThrow('image.name');
  });

  test('that only adds to a JSON body leaves a call with no file as JSON', async () => {
    const Pet = { $ref: '#/components/schemas/Pet' };
    const photo = { properties: { photo: { type: 'string', contentEncoding: 'binary' } } };
    const content = {
      'application/json': { schema: Pet },
      'multipart/form-data': { schema: { allOf: [Pet, photo] } },
    };
    const document = post(
      { requestBody: { content } },
      { components: { schemas: { Pet: { properties: { name: text } } } } },
    );
    expect((await requestOf(document, { name: 'Rex' })).body).toEqual({ name: 'Rex' });
    expect((await requestOf(document, { photo: file })).body.get('photo').name).toBe('a.txt');
  });

  test('may be the whole body', async () => {
    const { body } = await requestOf(
      post({ requestBody: jsonBody({ oneOf: [binary, text] }, 'image/png') }),
      { body: file },
    );
    expect(await body.text()).toBe('A');
  });
});

describe('a key', () => {
  const withKey = (words, name = 'Authorization') =>
    importShop(
      post(
        {},
        {
          components: {
            securitySchemes: { key: { type: 'apiKey', in: 'header', name, description: words } },
          },
        },
      ),
    );

  test.each([
    ['Send it in the form `Token token=<KEY>`.', 'Token token='],
    ['Use the format Token token=<YOUR KEY>', 'Token token='],
    ['For example, authorization: Token token="abc123"', 'Token token='],
    ['Set the header to `Shop-API-Key your-private-key`', 'Shop-API-Key '],
    ['<code>Authorization: Zoo-oauthtoken {key}</code>', 'Zoo-oauthtoken '],
    ['"SSWS {{apiToken}}"', 'SSWS '],
    ['Like "Api Key &lt;key&gt;"', 'Api Key '],
    ['Authorization: key=<KEY>', 'key='],
    ['Such as "Token 9944b09199"', 'Token '],
    ['It needs the prefix "Bot".', 'Bot '],
    ['`Bearer <token>` for OAuth, or `Token token=<key>` for a key', 'Token token='],
    ['Keys are prefixed with "sk_". Find yours under "Token Settings".', ''],
    ['`Authorization: pk_...` for a key, or `Authorization: Bearer {token}`', ''],
    ['', ''],
  ])('described as %j is sent after %j, and the notes say so', async (words, prefix) => {
    const { toolkit, report } = await withKey(words);
    expect(toolkit.auth.at(-1).keys[0].prefix ?? '').toBe(prefix);
    expect(report.notes).toContainEqual(expect.stringContaining(`"Authorization: ${prefix}KEY"`));
  });

  test('in another header has a prefix only if an example shows one', async () => {
    const prefixOf = async (words) => (await withKey(words, 'X-Auth')).toolkit.auth[0].keys[0].prefix;
    expect(await prefixOf('X-Auth: Bearer <token>')).toBe('Bearer ');
    expect(await prefixOf('Your "token". Or send Authorization: Bearer <token>')).toBeUndefined();
  });

  test('has a second one beside it if most operations need both', async () => {
    const [a, b] = ['X-Api-Key', 'X-App-Key'].map((name) => ({ type: 'apiKey', in: 'header', name }));
    const needing = (requirement) => ({ security: [requirement] });
    const item = { get: needing({ a: [], b: [] }), put: needing({ a: [], b: [] }), post: needing({ a: [] }) };
    const { toolkit } = await importShop(
      description({ '/a': item }, { components: { securitySchemes: { a, b } } }),
    );
    expect(toolkit.auth[0].keys.map(({ field }) => field)).toEqual(['api_key', 'app_key']);
  });

  test('is inferred from an Authorization parameter, where no scheme is declared', async () => {
    const parameters = [{ name: 'Authorization', in: 'header', description: 'Must be `Bearer <token>`' }];
    const { toolkit, report } = await importShop(post({ parameters }));
    expect(toolkit.auth).toMatchObject([{ scheme: 'BEARER_TOKEN' }]);
    expect(report.notes[0]).toContain('its Authorization header is taken for one');
  });
});

test('a required header with a default or a constant is sent, and an argument replaces it', async () => {
  const header = (name, schema, required = true) => ({ name, in: 'header', required, schema });
  const parameters = [
    header('Accept', { default: 'application/vnd.shop+json;version=2' }),
    header('Content-Type', { enum: ['application/vnd.shop+json'] }),
    header('Revision', { allOf: [{ default: 7 }] }),
    header('X-Beta', { const: 'on' }),
    header('X-Optional', { default: 'unsent' }, false),
  ];
  const responses = { 200: { content: { 'application/json': {} } } };
  const document = post({ parameters, responses, requestBody: jsonBody({ properties: { name: text } }) });
  expect((await requestOf(document)).headers).toEqual({
    accept: 'application/vnd.shop+json;version=2',
    'content-type': 'application/vnd.shop+json',
    revision: '7',
    'x-beta': 'on',
  });
  expect((await requestOf(document, { Revision: 8 })).headers.revision).toBe('8');
});

test("an operation's own server is used only if the admin allows its origin", async () => {
  const regional = {
    url: 'https://files.{site}/v2',
    variables: { site: { default: 'shop.test', enum: ['shop.test', 'shop.eu.test'] } },
  };
  const document = description({ '/a': { get: {} }, '/b': { servers: [regional], get: {} } });
  expect((await importShop(document)).report.skipped).toEqual([
    { operation: 'GET /b', reason: expect.stringContaining('https://files.shop.test in other_origins') },
  ]);
  const { toolkit, report } = await importShop(document, {
    otherOrigins: ['https://files.shop.eu.test', 'https://typo.test'],
  });
  expect(toolkit.tools).toHaveLength(2);
  expect(report.notes.slice(1)).toEqual([
    'GET /b: Of several servers, https://files.shop.eu.test/v2 is used.',
    expect.stringContaining('No tool uses https://typo.test'),
  ]);
});

test.each([
  ['/groups/(-/)epics', '/groups/-/epics'],
  ['/feed/Packages\\(\\)', '/feed/Packages()'],
  ["/feed/Packages(Id='a')", "/feed/Packages(Id='a')"],
])('the path %s is sent as %s', async (written, path) => {
  expect(await requestOf(description({ [written]: { get: {} } }))).toMatchObject({ path });
});

test('whatever is left out or chosen is in the report, once for all its operations', async () => {
  const cookie = { name: 'theme', in: 'cookie' };
  const key = (name) => ({ type: 'apiKey', in: 'header', name });
  const shapes = { oneOf: [{ properties: { name: text } }, list(text)] };
  const paths = {
    '/a': {
      parameters: [cookie],
      get: { requestBody: { content: { 'application/json': {} } }, responses: { 200: { $ref: '#/gone' } } },
      post: { requestBody: { content: { 'application/json': { schema: shapes }, 'text/csv': {} } } },
      PUT: {
        parameters: [
          { name: 'X-Partner', in: 'header', required: true },
          { name: 'f', in: 'formData' },
        ],
      },
      patch: {
        parameters: [
          { name: '_method', in: 'query' },
          { name: 'id', in: 'path' },
        ],
      },
      delete: null,
      additionalOperations: { COPY: {} },
    },
  };
  const securitySchemes = {
    a: key('X-Key'),
    b: key('X-Partner'),
    c: { type: 'mutualTLS' },
    d: { type: 'oauth2', flows: { implicit: {} } },
  };
  const servers = [{ url: 'https://api.shop.test' }, { url: 'https://eu.shop.test' }];
  const { report } = await importShop(description(paths, { servers, components: { securitySchemes } }));
  expect(report.skipped.map(({ operation }) => operation)).toEqual(['DELETE /a', 'COPY /a']);
  expect(report.notes).toEqual(
    [
      /^Calls go to https:\/\/api.shop.test. .* also offers https:\/\/eu.shop.test. Set base_url/,
      /"b" is not used.*key_name to X-Partner/,
      /"c" is of a kind that is not supported/,
      /"d" .* takes a pasted token/,
      /^GET \/a: The optional body is left out/,
      /^GET \/a, POST \/a, PUT \/a and 1 more: The parameter "theme" is not sent: it is a cookie/,
      /^GET \/a: The reply is not described/,
      /^POST \/a: .* never as the list/,
      /^POST \/a: The body is sent as application\/json, and never as text\/csv/,
      /^PUT \/a: The required parameter "X-Partner" is not sent/,
      /^PUT \/a: The parameter "f" is not sent/,
      /^PATCH \/a: The parameter "_method" is not sent/,
      /^PATCH \/a: The parameter "id" is not sent/,
    ].map((note) => expect.stringMatching(note)),
  );
});
