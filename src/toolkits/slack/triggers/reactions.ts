import { z } from 'zod';
import { DAY } from '../../../base/clock.ts';
import { isJsonObject } from '../../../base/json.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { defineTrigger, type TriggerEvent } from '../../../engine/toolkit/trigger.ts';
import {
  conversationId,
  KINDS,
  kindOf,
  messagesAfter,
  pollRound,
  startRound,
  tsOf,
  type Watch,
} from './rounds.ts';
import { eventIn } from './webhooks.ts';

const MESSAGE_AGE_MS = 2 * DAY;

interface Config {
  channel_id?: string | undefined;
  reaction?: string | undefined;
}

/** History does not say when a reaction was made, so the key cannot hold a time. */
function eventsOf(config: Config, data: ToolData): TriggerEvent[] {
  const { message_channel, message_ts, reaction, user } = data;
  const [withoutSkinTone] = String(reaction).split('::');
  const isWanted = config.reaction === undefined || config.reaction === withoutSkinTone;
  return isWanted ? [{ key: `${message_channel}:${message_ts}:${reaction}:${user}`, data }] : [];
}

const watch = (config: Config): Watch => ({
  kinds: ['channel', 'group'],
  channel_id: config.channel_id,
  async read(app, conversation, { id, after, known }, now) {
    const messages = await messagesAfter(
      app,
      'conversations.history',
      { channel: id },
      tsOf(now - MESSAGE_AGE_MS),
    );
    const place = {
      message_channel: id,
      channel_type: kindOf(conversation),
      team_id: conversation.context_team_id,
    };
    const present = messages.flatMap(({ ts, user: message_user, reactions = [] }) =>
      reactions.flatMap(({ name, users = [] }) =>
        users.flatMap((user) =>
          eventsOf(config, { reaction: name, user, message_ts: ts, message_user, ...place }),
        ),
      ),
    );
    // The first read has no `known` to compare with, so only the reactions to new messages count as new.
    const old = new Set(known);
    return {
      events: present.filter(({ key, data }) => (known ? !old.has(key) : String(data.message_ts) > after)),
      cursor: { id, after, known: present.map(({ key }) => key) },
    };
  },
});

export const reactionAdded = defineTrigger({
  slug: 'SLACK_REACTION_ADDED',
  description:
    'Someone reacts to a message in a channel. Polling sees the messages of the last 2 days, outside threads.',
  scopes: ['reactions:read', ...KINDS.channel.scopes, ...KINDS.group.scopes],
  config: () =>
    z.strictObject({
      channel_id: conversationId,
      reaction: z
        .string()
        .min(1)
        .transform((name) => name.replace(/^:|:$/g, ''))
        .optional()
        .describe('Only this emoji, by the name that Slack reports, such as eyes or +1.'),
    }),
  payload: () =>
    z.looseObject({
      reaction: z.string(),
      user: z.string(),
      message_channel: z.string(),
      message_ts: z.string(),
      message_user: z.string().optional(),
      team_id: z.string().optional(),
      event_ts: z.string().optional().describe('Only by webhook.'),
    }),
  start: (config, app, now) => startRound(app, watch(config), now),
  poll: (config, app, round, now) => pollRound(app, watch(config), round, now),
  receive(config, delivery) {
    const { item, reaction, user, item_user, team_id, event_ts } = eventIn(delivery, 'reaction_added') ?? {};
    if (!isJsonObject(item) || item.type !== 'message') return [];
    if (config.channel_id ? item.channel !== config.channel_id : String(item.channel).startsWith('D'))
      return [];
    const message = { message_channel: item.channel, message_ts: item.ts, message_user: item_user };
    return eventsOf(config, { reaction, user, ...message, team_id, event_ts });
  },
});
