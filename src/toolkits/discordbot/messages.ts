import querystring from 'node:querystring';
import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { group, optional, pageSize, table, text } from '../builder/fields.ts';
import { DONE } from '../builder/outline.ts';
import { defineTool } from '../builder/tool.ts';

export const USER = { id: String, username: String, global_name: String, bot: Boolean };
export const CHANNEL = { id: String, name: String, type: Number, topic: String, parent_id: String };

/** Text only: Discord's ids are too large for a JSON number. */
export function snowflake(of: string): z.ZodString {
  return text(`The id of the ${of}, as text.`);
}

const MESSAGE = {
  id: String,
  channel_id: String,
  author: USER,
  content: String,
  timestamp: String,
  embeds: Array,
  components: Array,
  poll: Object,
  sticker_items: [{ name: String }],
  // A forwarded message has its content only here.
  message_snapshots: Array,
  attachments: [{ filename: String, description: String, url: String }],
  reactions: [{ count: Number, emoji: Object }],
  message_reference: { message_id: String },
  thread: CHANNEL,
};

const inMessage = lazily(() => ({
  channel_id: snowflake('channel or thread'),
  message_id: snowflake('message'),
}));

const contents = lazily(() => ({
  ...optional({
    content: text('Markdown, of up to 2,000 characters. Mention a user as <@ID>.').max(2000),
    embeds: z
      .array(z.looseObject({}))
      .max(10)
      .describe('Cards, each with a title, description, url, color or fields.'),
  }),
  // By default only users are notified, so that quoted text with @everyone does not notify the whole server.
  allowed_mentions: table('Whom mentions notify. Add "roles" or "everyone" to parse for those.').default({
    parse: ['users'],
  }),
}));

const list = defineTool({
  slug: 'DISCORDBOT_LIST_MESSAGES',
  description: 'Read the messages of a Discord channel or thread, newest first.',
  keywords: 'history chat recent conversation catch up',
  request: 'GET /channels/{channel_id}/messages',
  input: () => ({
    channel_id: inMessage().channel_id,
    ...optional({
      limit: pageSize(100),
      before: text('Only messages before the one with this id. For the next page, give the last id.'),
      after: text('Only messages after the one with this id.'),
    }),
  }),
  list: 'messages',
  output: { messages: [MESSAGE] },
});

const create = defineTool({
  slug: 'DISCORDBOT_CREATE_MESSAGE',
  description: 'Send a message to a Discord channel, thread or direct message, as the bot.',
  keywords: 'post say announce reply chat notify',
  request: 'POST /channels/{channel_id}/messages',
  input: () => ({
    channel_id: inMessage().channel_id,
    ...contents(),
    message_reference: group('Makes it a reply.', { message_id: snowflake('message') }).optional(),
  }),
  output: MESSAGE,
});

const update = defineTool({
  slug: 'DISCORDBOT_UPDATE_MESSAGE',
  description: 'Edit a Discord message that the bot sent.',
  keywords: 'change fix correct',
  request: 'PATCH /channels/{channel_id}/messages/{message_id}',
  input: () => ({ ...inMessage(), ...contents() }),
  output: MESSAGE,
});

const remove = defineTool({
  slug: 'DISCORDBOT_DELETE_MESSAGE',
  description: 'Delete a Discord message.',
  keywords: 'remove moderate spam',
  request: 'DELETE /channels/{channel_id}/messages/{message_id}',
  input: inMessage,
  output: DONE,
});

const react = defineTool({
  slug: 'DISCORDBOT_ADD_MY_MESSAGE_REACTION',
  description: 'React to a Discord message with an emoji.',
  keywords: 'thumbs up like acknowledge',
  request: 'PUT /channels/{channel_id}/messages/{message_id}/reactions/{emoji}/@me',
  input: () => ({
    ...inMessage(),
    // Callers often percent-encode the emoji themselves. No emoji holds a percent sign, so decoding is safe.
    emoji: text('The emoji itself, or name:id for a custom one.').transform((emoji) =>
      querystring.unescape(emoji),
    ),
  }),
  output: DONE,
});

const startThread = defineTool({
  slug: 'DISCORDBOT_CREATE_THREAD_FROM_MESSAGE',
  description: 'Start a Discord thread on a message. Its id then works as a channel_id.',
  keywords: 'open discussion',
  request: 'POST /channels/{channel_id}/messages/{message_id}/threads',
  input: () => ({ ...inMessage(), name: text("The thread's title.").max(100) }),
  output: CHANNEL,
});

export const messageTools: Tool[] = [list, create, update, remove, react, startThread];
