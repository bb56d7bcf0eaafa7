import { expect, test } from 'vitest';
import { testEveryTool } from '../../../test/support/app-suite.ts';
import { KEY, mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['api.exa.ai'], credential: { headers: { 'x-api-key': KEY } } });

test('contents are asked for by URL, with their text', async () => {
  const exa = await mockApp(toolkit);
  await exa.run('get_contents_action', { ids: ['u'] });
  expect(exa.sent().json()).toEqual({ urls: ['u'], text: true });
});
