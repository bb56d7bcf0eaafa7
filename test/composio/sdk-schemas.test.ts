import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { presentTool } from '../../src/engine/composio/catalog-wire.ts';
import { sdkSchemaOf } from '../../src/engine/composio/sdk-schema.ts';
import { META_TOOLS } from '../../src/engine/meta-tools/index.ts';
import { builtInToolkits } from '../../src/toolkits/index.ts';
import { description } from '../support/descriptions.ts';
import { startHost } from '../support/hosts.ts';
import { connect, runTool, toolsOf } from '../support/imports.ts';
import { pythonFaultsIn } from '../support/python-sdk.ts';
import { startTollgate } from '../support/server.ts';

test("the meta tools and the hand-written tools have schemas that Composio's Python SDK converts", () => {
  const byHand = builtInToolkits()
    .filter(({ toolCount }) => toolCount === undefined)
    .flatMap((toolkit) =>
      toolkit.tools.filter((tool) => !tool.isCompiled).map((tool) => ({ toolkit, tool })),
    );
  expect(byHand.length).toBeGreaterThan(400);
  expect([...META_TOOLS, ...byHand].map(presentTool).flatMap(pythonFaultsIn)).toEqual([]);
});

const typed = (...types) => types.map((type) => ({ type }));

test.each([
  { type: ['integer', 'null'] },
  { type: ['string', 'number', 'boolean', 'object', 'array'] },
  { anyOf: typed('integer', 'number', 'string') },
  { anyOf: [{ const: 'a' }, { const: 'b' }, { const: 'c' }, { const: 'd' }] },
  { anyOf: [{ type: 'string', maxLength: 1 }, { anyOf: typed('string', 'array') }] },
  {
    anyOf: [
      { type: 'object', required: ['a'] },
      { type: 'object', required: ['_id'] },
    ],
  },
  { type: 'object', properties: { _id: { type: 'integer' } } },
  { type: 'array', items: { type: ['string', 'integer'] } },
  {},
])('%j takes the same values in the form that the SDK needs', (value) => {
  const schema = { type: 'object', properties: { value } };
  const input_parameters = sdkSchemaOf({ slug: 'A_TOOL' }, schema);
  expect(pythonFaultsIn({ slug: 'A_TOOL', input_parameters })).toEqual([]);
  const samples = [
    null,
    1,
    1.5,
    'a',
    'long',
    true,
    [],
    ['a', 1],
    [true],
    {},
    { a: 1 },
    { _id: 1 },
    { _id: 'x' },
  ];
  const verdicts = (each) => {
    const fits = new Ajv2020({ strict: false }).compile(each);
    return samples.map((sample) => fits({ value: sample }));
  };
  expect(verdicts(input_parameters)).toEqual(verdicts(schema));
});

test("an import's arguments work under both names, and a null clears a field unless LangChain filled it in", async () => {
  const shop = await startHost('api.shop.test', (_request, response) => response.end('{}'));
  const tollgate = await startTollgate({ hosts: [shop] });
  const properties = Object.fromEntries(
    ['from', 'ship-to', 'note'].map((name) => [name, { type: 'string', nullable: true, default: 'none' }]),
  );
  const requestBody = { content: { 'application/json': { schema: { type: 'object', properties } } } };
  const file = description({ '/order': { patch: { operationId: 'changeOrder', requestBody } } });
  await tollgate.post('/v1/toolkits/upload?auth=bearer', file);
  await connect(tollgate, 'shop', 'the-token-of-the-shop');
  const { SHOP_CHANGE_ORDER: tool } = await toolsOf(tollgate, 'shop');
  expect(pythonFaultsIn(tool)).toEqual([]);
  expect(Object.keys(tool.input_parameters.properties)).toEqual(['from_', 'ship_to_', 'note']);
  expect(tool.input_parameters.properties.note).toEqual({
    type: 'string',
    nullable: true,
    description: 'Default: "none".',
  });

  await runTool(tollgate, tool.slug, { from: 'a', 'ship-to': 'b' });
  await runTool(tollgate, tool.slug, { from_: 'a', ship_to_: 'b' });
  const user_id = (await tollgate.get('/v1/me')).workspace.id;
  const fromPython = (provider, args) =>
    tollgate.post(
      `/api/v3/tools/execute/${tool.slug}`,
      { user_id, arguments: args },
      { 'x-stainless-lang': 'python', 'x-framework': provider },
    );
  await fromPython('langchain', { from_: 'a', ship_to_: null, note: null });
  await fromPython('openai', { from_: 'a', ship_to_: null, note: null });
  await fromPython('langchain', { note: null });
  expect(shop.requests.map(({ body }) => JSON.parse(body))).toEqual([
    { from: 'a', 'ship-to': 'b' },
    { from: 'a', 'ship-to': 'b' },
    { from: 'a' },
    { from: 'a', 'ship-to': null, note: null },
    { note: null },
  ]);
});
