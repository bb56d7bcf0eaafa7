import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['acme.posthog.com'], credential: BEARER });

test("a project's tokens are kept from programs too", async () => {
  const posthog = await mockApp(toolkit);
  const secret = 'secret-in-passing';
  posthog.answer({ results: [{ name: 'Shop', api_token: secret, secret_api_token: secret }] });
  const result = JSON.stringify((await posthog.run('list_organization_projects')).full);
  expect(result).toContain('Shop');
  expect(result).not.toContain(secret);
});

test('an agent sees the way to the next page', async () => {
  const posthog = await mockApp(toolkit);
  posthog.answer({ next: 'https://us.posthog.com/x?limit=100&offset=100' });
  expect(await posthog.see('list_dashboards', { project_id: 1 })).toMatchObject({ next_offset: 100 });
});
