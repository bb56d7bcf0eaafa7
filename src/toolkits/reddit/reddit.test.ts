import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['oauth.reddit.com'], credential: BEARER });

test.each([
  [['THREAD_LOCKED', 'locked', 'parent'], /400.*THREAD_LOCKED/],
  [['RATELIMIT', 'slow down'], /429.*slow down/],
])('an error inside a 200 is a failure: %j', async (error, message) => {
  const reddit = await mockApp(toolkit);
  reddit.answer({ json: { errors: [error] } });
  await expect(reddit.run('post_reddit_comment', { thing_id: 't3_a', text: 'x' })).rejects.toThrow(message);
});

test('a subreddit may be named with its r/', async () => {
  const reddit = await mockApp(toolkit);
  await reddit.run('retrieve_reddit_post', { subreddit: 'r/rust' });
  expect(reddit.sent().url).toBe('/r/rust/hot?limit=10&raw_json=1');
});

test('Reddit writes are forms, and its threads keep their replies at every depth', async () => {
  const reddit = await mockApp(toolkit);
  await reddit.run('create_reddit_post', { subreddit: 'rust', title: 'a&b', text: 'c' });
  expect(reddit.sent().body).toBe('api_type=json&sr=rust&kind=self&title=a%26b&text=c');

  const listing = (data) => ({ data: { children: [{ data }] } });
  const tree = (noise) =>
    listing({ body: 'a', ...noise, replies: listing({ body: 'b', ...noise, replies: '' }) });
  reddit.answer([listing({ title: 'T', gilded: 0 }), tree({ gilded: 0 })]);
  expect(await reddit.see('retrieve_post_comments', { article: 't3_x' })).toEqual({
    post_listing: listing({ title: 'T' }),
    comments_listing: tree({}),
  });
  expect(reddit.sent().url).toBe('/comments/x?limit=50&raw_json=1');
});
