import { expect, test } from 'vitest';
import { testEveryTool } from '../../../test/support/app-suite.ts';
import { KEY, mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['api.clickup.com'], credential: { headers: { authorization: KEY } } });

test('a list in the query has brackets after its name', async () => {
  const clickup = await mockApp(toolkit);
  await clickup.run('get_tasks', { list_id: 9, statuses: ['to do', 'done'] });
  expect(clickup.sent().url).toBe('/api/v2/list/9/task?statuses%5B%5D=to+do&statuses%5B%5D=done');
});
