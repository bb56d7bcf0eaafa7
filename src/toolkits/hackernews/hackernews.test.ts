import { expect, test } from 'vitest';
import { testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['hn.algolia.com', 'hacker-news.firebaseio.com'] });

test('an item that does not exist is a failure, though it comes as a 200', async () => {
  const hackernews = await mockApp(toolkit);
  hackernews.answer(null);
  await expect(hackernews.run('get_item', { id: 1 })).rejects.toThrow(/nothing by that id/);
});
