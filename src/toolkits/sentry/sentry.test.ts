import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['sentry.io'], credential: BEARER });

test.each([
  [true, '0:100:0'],
  [false, null],
])('an agent sees the way to the next page, if there is one: %s', async (hasMore, next_cursor) => {
  const sentry = await mockApp(toolkit);
  const link = `<https://sentry.io/?cursor=0:0:1>; rel="previous"; results="true"; cursor="0:0:1", <https://sentry.io/?cursor=0:100:0>; rel="next"; results="${hasMore}"; cursor="0:100:0"`;
  sentry.answer([], { headers: { link } });
  expect(await sentry.see('list_an_organizations_issues', { organization_id_or_slug: 'o' })).toMatchObject({
    next_cursor,
  });
});
