import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { KEY, mockApp } from '../../../../test/support/rest-apps.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { pastedKey } from './auth.ts';
import { flag, id, optional, text, texts } from './fields.ts';
import { restTool } from './tool.ts';

const input = () => ({
  board: id('A board.'),
  ...optional({ title: text('A title.'), tags: texts('Tags.'), open: flag('Open.') }),
});

const define = (definition) =>
  restTool({
    slug: 'DEMO_DO',
    description: 'Do it.',
    keywords: '',
    request: 'GET /boards/{board}/cards',
    input,
    output: {},
    ...definition,
  });

const connect = (definition) =>
  mockApp({
    slug: 'demo',
    name: 'Demo',
    baseUrl: 'https://api.demo.example/v1',
    auth: [pastedKey('Key', '')],
    tools: [define(definition)],
  });

test.each(['GET', 'DELETE'])('a %s sends what is not in its path as the query', async (method) => {
  const demo = await connect({ request: `${method} /boards/{board}/cards` });
  await demo.run('do', { board: 7, title: 'a&b=c', tags: ['x', 'y'], open: false });
  expect(demo.sent()).toMatchObject({
    method,
    url: '/v1/boards/7/cards?title=a%26b%3Dc&tags=x&tags=y&open=false',
    body: '',
  });
});

test.each(['POST', 'PUT', 'PATCH'])('a %s sends what is not in its path as JSON', async (method) => {
  const demo = await connect({ request: `${method} /boards/{board}/cards` });
  await demo.run('do', { board: 'b', title: 'é', open: false });
  expect(demo.sent()).toMatchObject({
    method,
    url: '/v1/boards/b/cards',
    body: '{"title":"é","open":false}',
    headers: { 'content-type': 'application/json' },
  });
});

test('a tool can split its arguments between the query, the body and the headers', async () => {
  const demo = await connect({
    request: 'POST /boards/{board}',
    query: ({ open }) => ({ is_open: open }),
    body: ({ tags }, { board }) => [board, ...tags],
    headers: ({ title }) => ({ 'x-title': title }),
  });
  await demo.run('do', { board: 'b', title: 't', tags: ['x'], open: true });
  expect(demo.sent()).toMatchObject({
    url: '/v1/boards/b?is_open=true',
    body: '["b","x"]',
    headers: { 'x-title': 't' },
  });
});

test('a path value stays in its segment, and one that cannot is refused before anything is sent', async () => {
  const demo = await connect({});
  await demo.run('do', { board: '../a?b#c%2F{board}' });
  expect(demo.sent().url).toBe('/v1/boards/..%2Fa%3Fb%23c%252F%7Bboard%7D/cards');
  for (const board of ['', '.', '..', '\ud800']) {
    expect(() => demo.tool('do').prepare({ board })).toThrow(/^board must/);
  }
  expect(() => demo.tool('do').prepare({ board: 'b', titel: 'x' })).toThrow(
    /titel is not a known key.*title/,
  );
});

test.each([
  ['GET', undefined, ['readOnlyHint']],
  ['POST', undefined, ['createHint']],
  ['PATCH', undefined, ['updateHint']],
  ['PUT', undefined, ['updateHint']],
  ['DELETE', undefined, ['destructiveHint']],
  ['POST', 'read', ['readOnlyHint']],
  ['POST', 'any', ['createHint', 'updateHint', 'destructiveHint']],
])('a %s with the effect %s is tagged %s', (method, effect, tags) => {
  expect(
    define({ request: `${method} /cards`, effect }).tags.filter((tag) => !/idempotent|openWorld/.test(tag)),
  ).toEqual(tags);
});

test('a list is wrapped, an empty reply is a success, and a web page is an error', async () => {
  const demo = await connect({ list: 'cards' });
  demo.answer([1, 2]);
  expect((await demo.run('do', { board: 1 })).full).toEqual({ cards: [1, 2] });
  demo.answer('', { status: 204 });
  expect((await demo.run('do', { board: 1 })).full).toEqual({ success: true });
  demo.answer('<html>Sign in</html>');
  await expect(demo.run('do', { board: 1 })).rejects.toThrow("not what the app's API sends");
});

test('an agent sees the outlined fields, and a program all of them unless the reply holds secrets', async () => {
  const output = { cards: [{ id: Number, owner: { name: String }, data: Object }], next: String };
  const reply = {
    cards: [
      { id: 1, owner: { name: 'a', noise: 1 }, data: { b: 2 } },
      { id: 2, owner: null },
    ],
    noise: 1,
  };
  const outlined = {
    cards: [
      { id: 1, owner: { name: 'a' }, data: { b: 2 } },
      { id: 2, owner: null },
    ],
  };
  for (const holdsSecrets of [undefined, true]) {
    const demo = await connect({ output, holdsSecrets });
    demo.answer(reply);
    expect(await demo.run('do', { board: 1 })).toEqual({
      full: holdsSecrets ? outlined : reply,
      seen: outlined,
    });
  }
});

test('schemas are built once, when first needed', () => {
  const counted = vi.fn(input);
  const tool = define({ input: counted, output: { cards: [{ id: Number }] } });
  expect(counted).not.toHaveBeenCalled();
  tool.prepare({ board: 1 });
  expect(tool.inputSchema()).toMatchObject({
    type: 'object',
    required: ['board'],
    additionalProperties: false,
  });
  expect(Object.keys(tool.outputSchema().properties)).toEqual(['cards']);
  expect(counted).toHaveBeenCalledOnce();
});

test("the manual's example works", async () => {
  const [, code] = /```ts\n(.*?)```/s.exec(
    readFileSync(join(import.meta.dirname, '../../../../docs/toolkits.md'), 'utf8'),
  );
  const file = join(scratchFolder(), 'kanban.ts');
  writeFileSync(file, code.replaceAll('../shared/rest', import.meta.dirname));
  const { default: toolkit } = await import(file);
  const kanban = await mockApp(toolkit);

  kanban.answer([{ id: 'c1', title: 'Ship', colour: 'red' }]);
  expect(await kanban.see('list_cards', { board_id: 3, limit: 5 })).toEqual({
    cards: [{ id: 'c1', title: 'Ship' }],
  });
  expect(kanban.sent()).toMatchObject({
    url: '/v1/boards/3/cards?limit=5',
    headers: { authorization: `Bearer ${KEY}` },
  });
  kanban.answer({ id: 'c2', email: 'ada@example.com' });
  await kanban.run('create_card', { board_id: 3, title: 'Test' });
  expect(kanban.sent().json()).toEqual({ title: 'Test' });
  expect(await toolkit.identify(kanban.app)).toEqual({ name: 'ada@example.com' });
});
