import { expect, test } from 'vitest';
import { ReplyReader } from './app-reply.ts';

test("a tool session's batches share one allowance while they are in flight, and no other session's do", async () => {
  const readerFor = (sessionId) => new ReplyReader({ app_reply_bytes: 2e6 }, sessionId);
  const read = (reader) => reader.read([Buffer.alloc(1.9e6)], 'App');
  const [first, second, third, stranger] = ['mine', 'mine', 'mine', 'theirs'].map(readerFor);

  await Promise.all([first, second, stranger].map(read));
  await expect(read(third)).rejects.toThrow('Run fewer of these tools at once');
  first.close();
  expect(await read(third)).toHaveLength(1.9e6);
  for (const reader of [second, third, stranger]) reader.close();
});
