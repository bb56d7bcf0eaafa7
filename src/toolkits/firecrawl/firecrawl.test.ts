import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['api.firecrawl.dev'], credential: BEARER });

test('an error inside a 200 is a failure', async () => {
  const firecrawl = await mockApp(toolkit);
  firecrawl.answer({ success: false, error: 'No such host' });
  await expect(firecrawl.run('scrape', { url: 'x' })).rejects.toThrow(/No such host/);
});

test('an agent sees the way to the next page', async () => {
  const firecrawl = await mockApp(toolkit);
  firecrawl.answer({ next: 'https://api.firecrawl.dev/v2/crawl/j?skip=12' });
  expect(await firecrawl.see('crawl_get', { id: 'j' })).toMatchObject({ next_skip: 12 });
});

test('the options for JSON go into its format', async () => {
  const firecrawl = await mockApp(toolkit);
  await firecrawl.run('scrape', { url: 'u', formats: ['links', 'json'], jsonOptions: { prompt: 'p' } });
  expect(firecrawl.sent().json()).toEqual({ url: 'u', formats: ['links', { type: 'json', prompt: 'p' }] });
});
