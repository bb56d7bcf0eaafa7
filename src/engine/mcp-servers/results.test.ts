import { expect, test } from 'vitest';
import { resultOf } from './results.ts';

const LINK = { type: 'resource_link', uri: 'shop://1', name: 'One' };
const of = (structuredContent, texts, more) =>
  resultOf('Shop', { structuredContent, content: texts.map((text) => ({ type: 'text', text })), ...more });

test.each([
  ['is kept', { a: 1 }, ['Found one'], { a: 1, text: 'Found one' }],
  ['is kept if it is other JSON', { a: 1 }, ['{"a":2}'], { a: 1, text: '{"a":2}' }],
  [
    'is dropped if it is a copy',
    { a: 1, b: 2 },
    ['{ "b": 2,\n"a": 1 }', 'Note'],
    { a: 1, b: 2, text: 'Note' },
  ],
  ['is dropped if it is a wrapped value', { result: 'hi' }, ['hi'], { result: 'hi' }],
  ['is dropped if it is the items of a wrapped list', { result: [1, 'b'] }, ['1', 'b'], { result: [1, 'b'] }],
  ['overwrites no field', { text: 1, mcp_text: 2 }, ['Hi'], { text: 1, mcp_text: 2, mcp_mcp_text: 'Hi' }],
])('text beside structured content %s', async (_name, structured, texts, data) => {
  expect(await of(structured, texts)).toEqual(data);
});

test('a large copy is dropped, and a large text that differs is kept', async () => {
  const structured = { rows: Array(6000).fill('a row '.repeat(20)) };
  const copy = JSON.stringify(structured, null, 2);
  expect(Object.keys(await of(structured, [copy]))).toEqual(['rows']);
  expect(Object.keys(await of(structured, [`${copy}!`]))).toEqual(['text', 'rows']);
});

test("a result's own attachments stay beside the server's blocks", async () => {
  expect(await of({ attachments: 2 }, [], { content: [LINK] })).toEqual({
    attachments: 2,
    mcp_attachments: [LINK],
  });
});

test('an error keeps its text and its structured content', async () => {
  await expect(of({ retry_in: 5 }, ['Busy'], { isError: true })).rejects.toThrow(
    'Shop reported a failure: Busy\n{"retry_in":5}',
  );
});
