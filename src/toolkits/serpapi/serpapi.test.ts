import { expect, test } from 'vitest';
import { testEveryTool } from '../../../test/support/app-suite.ts';
import { KEY, mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['serpapi.com'], credential: { query: { api_key: KEY } } });

test('an error inside a 200 is a failure', async () => {
  const serpapi = await mockApp(toolkit);
  serpapi.answer({ search_metadata: { status: 'Error' }, error: 'Try later' });
  await expect(serpapi.run('search', { query: 'x' })).rejects.toThrow(/Try later/);
});

test('a search of maps names its engine and its type', async () => {
  const serpapi = await mockApp(toolkit);
  await serpapi.run('google_maps_search', { q: 'tea' });
  expect(serpapi.sent().url).toBe(`/search.json?type=search&engine=google_maps&q=tea&api_key=${KEY}`);
});

test('SerpApi finding nothing is not a failure, and its key is not echoed', async () => {
  const serpapi = await mockApp(toolkit);
  serpapi.answer({
    search_metadata: { status: 'Success' },
    error: 'No results.',
    next: `/search?api_key=${KEY}`,
  });
  const { full, seen } = await serpapi.run('search', { query: 'x' });
  expect(seen).toEqual({ error: 'No results.' });
  expect(JSON.stringify(full)).not.toContain(KEY);
});
