import { expect, test } from 'vitest';
import { numberFrom } from '../../base/json.ts';
import { argumentsFrom } from './tool-arguments.ts';

const properties = {
  title: { type: 'string' },
  page: { type: 'integer' },
  draft: { type: ['boolean', 'null'] },
  labels: { type: 'array', items: { type: 'string' } },
  to: { anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] },
  filter: { type: 'object' },
  anything: {},
  from_: { title: 'from', oneOf: [{ type: 'string' }, { type: 'array' }] },
};
const read = (...words) => argumentsFrom(words, { properties });

test.each([
  [['title=42', 'page=42', 'draft=true'], { title: '42', page: 42, draft: true }],
  [['title=[WIP] a=b\nc', 'to='], { title: '[WIP] a=b\nc', to: '' }],
  [['labels=7', 'to=a'], { labels: ['7'], to: 'a' }],
  [['labels=a', 'labels=b', 'to=["a"]'], { labels: ['a', 'b'], to: ['a'] }],
  [['filter={"a": 1}', 'anything=words'], { filter: { a: 1 }, anything: 'words' }],
  [['anything=12345678901234567890'], { anything: numberFrom('12345678901234567890') }],
  [['from=42'], { from: '42' }],
  [['{"page": 2}'], { page: 2 }],
  [[], {}],
])("reads %j by the tool's schema", async (words, expected) => {
  expect(await read(...words)).toEqual(expected);
});

test.each([
  [['title=It', 'broke'], 'Argument 2 is not key=value'],
  [['page=1', 'page=2'], 'page is given twice'],
  [['labels=[bug]'], 'labels is not a valid JSON list'],
  [['{title: 1}'], 'not a valid JSON object'],
])('refuses %j', async (words, problem) => {
  await expect(read(...words)).rejects.toThrow(problem);
});
