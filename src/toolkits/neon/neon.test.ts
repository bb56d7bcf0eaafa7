import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['console.neon.tech'], credential: BEARER });

test.each([
  ['create_new_project_branch', { project_id: 'p' }],
  ['create_project_with_quota_and_settings', {}],
])('%s keeps the credentials in its reply from programs too', async (action, args) => {
  const neon = await mockApp(toolkit);
  const secret = 'secret-in-passing';
  neon.answer({
    branch: { id: 'br-1' },
    endpoints: [{ host: 'ep-1.neon.tech' }],
    roles: [{ name: 'owner', password: secret }],
    connection_uris: [{ connection_uri: `postgres://owner:${secret}@ep-1.neon.tech/db` }],
  });
  const result = JSON.stringify((await neon.run(action, args)).full);
  expect(result).toContain('ep-1.neon.tech');
  expect(result).not.toContain(secret);
});
