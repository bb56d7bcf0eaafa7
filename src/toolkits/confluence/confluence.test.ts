import { expect, test } from 'vitest';
import { basic, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['acme.atlassian.net'], credential: basic('password') });

test('an agent sees the way to the next page', async () => {
  const confluence = await mockApp(toolkit);
  confluence.answer({ _links: { next: '/wiki/api/v2/pages?cursor=a%3D%3D&limit=5' } });
  expect(await confluence.see('get_pages')).toMatchObject({ next_cursor: 'a==' });
});

test("an update has the page's id, status and representation", async () => {
  const confluence = await mockApp(toolkit);
  await confluence.run('update_page', { id: 5, title: 'T', body: { value: '<p/>' }, version: { number: 2 } });
  expect(confluence.sent().json()).toEqual({
    id: '5',
    status: 'current',
    title: 'T',
    body: { value: '<p/>', representation: 'storage' },
    version: { number: 2 },
  });
});

test("a caller's text stays text inside CQL", async () => {
  const confluence = await mockApp(toolkit);
  const text = String.raw`a" or 'b' \ `;
  const quoted = String.raw`"a\" or 'b' \\ "`;
  await confluence.run('search_content', { query: text, spaceKey: text });
  expect(confluence.sent().query.cql).toBe(
    `type in (page, blogpost) and text ~ ${quoted} and space = ${quoted}`,
  );
});
