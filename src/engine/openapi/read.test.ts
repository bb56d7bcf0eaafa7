import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { description, importShop } from '../../../test/support/descriptions.ts';

const SHOP = description({ '/pets': { get: { operationId: 'listPets', summary: 'Liste der Kätzchen' } } });
const facts = async (file) =>
  (await importShop(file)).toolkit.tools.map((tool) => [tool.slug, tool.description]);

test.each([
  ['JSON', JSON.stringify(SHOP)],
  ['JSON with a BOM and CRLF', `\uFEFF${JSON.stringify(SHOP, null, 2).replaceAll('\n', '\r\n')}`],
  ['YAML', dump(SHOP)],
  ['YAML with a BOM and CRLF', `\uFEFF${dump(SHOP).replaceAll('\n', '\r\n')}`],
  ['YAML in a Markdown fence', `\`\`\`yaml\n${dump(SHOP)}\`\`\`\n`],
  ['JSON in a Markdown fence', `\`\`\`json\r\n${JSON.stringify(SHOP)}\r\n\`\`\``],
  ['YAML whose version is a number', dump(SHOP).replace('3.0.3', '3.1')],
])('reads %s', async (_name, text) => {
  expect(await facts(text)).toEqual([['SHOP_LIST_PETS', 'Liste der Kätzchen.']]);
});

test('follows YAML anchors and merge keys', async () => {
  const { toolkit } = await importShop(`
openapi: 3.0.0
servers: [{ url: https://api.shop.test }]
x-shared: &paged { parameters: [{ name: since, in: query, schema: { type: string, enum: [2024-01-01, no, 7] } }] }
paths:
  /pets: { get: { <<: *paged, operationId: listPets } }`);
  expect(toolkit.tools[0].inputSchema().properties.since.enum).toEqual(['2024-01-01', 'no', '7']);
});

test('reads limits that are written as text', async () => {
  const schema = {
    type: 'array',
    maxItems: '5',
    items: { type: 'number', minimum: '0', exclusiveMinimum: 'true', maximum: '1000' },
  };
  const { toolkit } = await importShop(
    description({ '/pets': { get: { parameters: [{ name: 'ids', in: 'query', schema }] } } }),
  );
  expect(toolkit.tools[0].inputSchema().properties.ids).toEqual({
    type: 'array',
    maxItems: 5,
    items: { type: 'number', exclusiveMinimum: 0, maximum: 1000 },
  });
});

test('a required field of an OpenAPI 2 form is a required argument', async () => {
  const parameters = [{ name: 'photo', in: 'formData', type: 'file', required: true }];
  const paths = { '/pets': { post: { parameters } } };
  const { toolkit } = await importShop({ swagger: '2.0', host: 'api.shop.test', paths });
  expect(toolkit.tools[0].inputSchema().required).toEqual(['photo']);
});

const aliasBomb = [
  'openapi: 3.0.0',
  'a0: &a0 [x, x, x, x, x, x, x, x, x]',
  ...Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`),
].join('\n');

test.each([
  ['UTF-16', Buffer.from(`\uFEFF${JSON.stringify(SHOP)}`, 'utf16le'), /not UTF-8.*UTF-16/],
  ['UTF-16 without a BOM', Buffer.from(JSON.stringify(SHOP), 'utf16le'), /not UTF-8.*UTF-16/],
  ['an empty file', ' \n', /is empty/],
  ['a web page', '<!doctype html><title>Docs</title>', /web page/],
  ['other JSON', '{"name": "shop"}', /no "openapi" or "swagger" field/],
  ['plain text', 'Not Found', /no "openapi" or "swagger" field/],
  ['a Postman collection', '{"info": {"_postman_id": "1"}}', /Postman/],
  ['cut JSON', '{"openapi": "3.0.0",\n "paths": {', /not valid JSON or YAML at line \d/],
  ['JSON with a comment line', '{\n  // Ours\n  "openapi": "3.0.0"\n}', /Line 2 .* comment/],
  [
    'JSON with a comment after a value',
    '{\n  "openapi": "3.0.0", // Ours\n  "paths": {}\n}',
    /Line 2 .* comment/,
  ],
  [
    'JSON that is indented with non-breaking spaces',
    JSON.stringify(SHOP, null, '\u00a0'),
    /Line 2 .* non-breaking/,
  ],
  [
    'YAML that is indented with non-breaking spaces',
    dump(SHOP).replace(/^ +/gm, (run) => '\u00a0'.repeat(run.length)),
    /non-breaking/,
  ],
  [
    'YAML with a non-breaking space after its keys',
    dump(SHOP).replaceAll(': ', ':\u00a0'),
    /Line 1 .* non-breaking/,
  ],
  ['a fence with words around it', `Here it is:\n\`\`\`yaml\n${dump(SHOP)}\`\`\``, /Line 2 .* code fence/],
  ['another version', '{"swagger": "1.2"}', /version 2, 3.0 or 3.1/],
  ['a description with no operation', JSON.stringify(description({})), /none under "paths"/],
  ['an alias bomb', aliasBomb, /aliases expand/],
  ['an alias that contains itself', 'openapi: 3.0.0\npaths: &p { /a: *p }', /nests more than|not valid/],
  [
    'deep nesting',
    `{"openapi": "3.0.0", "x": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
    /nests more than/,
  ],
  [
    'a faulty OpenAPI 2 file',
    '{"swagger": "2.0", "paths": {"/a": {"parameters": [7]}}}',
    /form of OpenAPI 2/,
  ],
])('refuses %s and names the cause', async (_name, file, cause) => {
  await expect(importShop(file)).rejects.toMatchObject({
    code: 'invalid_description',
    message: expect.stringMatching(cause),
  });
});

test('refuses a file over the limit, and names the limit', async () => {
  await expect(importShop(SHOP, {}, { description_bytes: 50 })).rejects.toThrow('limits.description_bytes');
});
