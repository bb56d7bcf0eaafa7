import { expect, test } from 'vitest';
import { pagesOf } from './pages.ts';

const readAll = (next) => Array.fromAsync(pagesOf('Shop', async (cursor = '') => cursor, next));

test('reads pages until one has no cursor', async () => {
  expect(await readAll((page) => (page.length < 2 ? `${page}a` : null))).toEqual(['', 'a', 'aa']);
});

test.each([
  ['repeats', () => 'a', 'Shop gave one page twice'],
  ['never ends', (page) => `${page}a`, 'more than 1000 pages'],
])('gives up on a list that %s', async (_name, next, problem) => {
  await expect(readAll(next)).rejects.toThrow(problem);
});
