import { expect, test } from 'vitest';
import { testEveryTool } from '../../../test/support/app-suite.ts';
import { KEY, mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['discord.com'], credential: { headers: { authorization: `Bot ${KEY}` } } });

test.each(['👍', '%F0%9F%91%8D'])('an emoji is encoded once (%#)', async (emoji) => {
  const discord = await mockApp(toolkit);
  await discord.run('add_my_message_reaction', { channel_id: '1', message_id: '2', emoji });
  expect(discord.sent().url).toBe('/api/v10/channels/1/messages/2/reactions/%F0%9F%91%8D/@me');
});

test('a message can notify only single users', async () => {
  const discord = await mockApp(toolkit);
  await discord.run('create_message', { channel_id: '1', content: '@everyone' });
  expect(discord.sent().json()).toEqual({ content: '@everyone', allowed_mentions: { parse: ['users'] } });
});
