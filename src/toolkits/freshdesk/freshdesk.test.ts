import { expect, test } from 'vitest';
import { basic, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['acme.freshdesk.com'], credential: basic('X') });

test('an agent sees the way to the next page, if there is one', async () => {
  const freshdesk = await mockApp(toolkit);
  const link = '<https://acme.freshdesk.com/api/v2/tickets?per_page=5&page=2>; rel="next"';
  freshdesk.answer([], { headers: { link } });
  expect(await freshdesk.see('get_tickets')).toMatchObject({ next_page: 2 });
  freshdesk.answer([]);
  expect(await freshdesk.see('get_tickets')).toMatchObject({ next_page: null });
});

test.each(['status:2', '"status:2"'])('a search is quoted once: %s', async (query) => {
  const freshdesk = await mockApp(toolkit);
  await freshdesk.run('get_search', { query });
  expect(freshdesk.sent().url).toBe('/api/v2/search/tickets?query=%22status%3A2%22');
});
