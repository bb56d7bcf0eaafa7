import { z } from 'zod';
import { DAY } from '../../../base/clock.ts';
import { isJsonObject } from '../../../base/json.ts';
import type { App } from '../../../engine/toolkit/app.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { defineTrigger, type Trigger, type TriggerEvent } from '../../../engine/toolkit/trigger.ts';
import { view } from '../../builder/views.ts';
import { blocksBeyondText } from '../blocks.ts';
import { isRefusal } from '../errors.ts';
import {
  conversationId,
  KINDS,
  type Kind,
  kindOf,
  type Message,
  messagesAfter,
  pollRound,
  startRound,
  tsOf,
  type Watch,
} from './rounds.ts';
import { eventIn } from './webhooks.ts';

const THREAD_AGE_MS = 7 * DAY;
const EVERY_KIND = Object.keys(KINDS) as Kind[];
/** The other subtypes are edits, deletions and notices such as a person joining. */
const POSTED_SUBTYPES: unknown[] = [undefined, 'file_share', 'me_message', 'thread_broadcast', 'bot_message'];

// What an app posts has a bot_id even under a person's name.
const isFromApp = ({ bot_id, subtype }: ToolData): boolean => Boolean(bot_id) || subtype === 'bot_message';
const isReply = ({ ts, thread_ts }: ToolData): boolean => Boolean(thread_ts) && thread_ts !== ts;

const latest = (one: string, other: string): string => (one.localeCompare(other) > 0 ? one : other);
const earliest = (one: string, other: string): string => (latest(one, other) === one ? other : one);

const payloadOf = view([
  'channel',
  'channel_type',
  'team_id',
  'ts',
  'user',
  'text',
  'thread_ts',
  'parent_user_id',
  'reply_count',
  'subtype',
  'bot_id',
  'username',
  'attachments',
  'files',
]);

/** Slack's reply to an upload names only the files, so their ids are what shows the message to be Tollgate's. */
function eventOf(message: ToolData): TriggerEvent {
  const key = `${message.channel}:${message.ts}`;
  const uploads = message.upload === false ? [] : [message.files].flat().filter(isJsonObject);
  const names = [key, ...uploads.map(({ id }) => `file:${id}`)];
  const blocks = blocksBeyondText(message);
  const data = { ...payloadOf(message), ...(blocks.length > 0 && { blocks }) };
  return { key, data, changes: [names], text: String(message.text ?? '') };
}

function payloadSchema(): z.ZodObject {
  const optional = z.string().optional();
  return z.looseObject({
    channel: z.string(),
    channel_type: optional.describe('channel, group, im or mpim.'),
    team_id: optional,
    ts: z.string(),
    text: optional,
    user: optional,
    thread_ts: optional,
    parent_user_id: optional,
    bot_id: optional,
    username: optional,
  });
}

type Reader = (app: App, channel: string, after: string, now: number) => Promise<Message[]>;

const readChannel: Reader = (app, channel, after) =>
  messagesAfter(app, 'conversations.history', { channel }, after);

/** History leaves replies out, but shows which threads have new ones. */
const readThreads: Reader = async (app, channel, after, now) => {
  const oldest = tsOf(now - THREAD_AGE_MS);
  const replies: Message[][] = [];
  for (const { ts, reply_count, latest_reply } of await readChannel(app, channel, oldest, now)) {
    if (!reply_count || (latest_reply && latest_reply <= after)) continue;
    try {
      replies.push(await messagesAfter(app, 'conversations.replies', { channel, ts }, after));
    } catch (error) {
      if (!isRefusal(error, 'thread_not_found')) throw error;
    }
  }
  return replies.flat();
};

interface MessageTrigger extends Pick<Trigger, 'slug' | 'description'> {
  kinds: Kind[];
  matches?(message: ToolData): boolean;
  read?: Reader;
}

function messageTrigger(definition: MessageTrigger): Trigger {
  const {
    kinds,
    matches = (message) => !isFromApp(message) && !isReply(message),
    read = readChannel,
    ...facts
  } = definition;

  const eventsOf = (message: ToolData): TriggerEvent[] =>
    POSTED_SUBTYPES.includes(message.subtype) && matches(message) ? [eventOf(message)] : [];

  const watch = (channel_id: string | undefined): Watch => ({
    kinds,
    channel_id,
    async read(app, conversation, { id, after }, now) {
      const messages = await read(app, id, after, now);
      const newest = messages.map(({ ts }) => ts).reduce(latest, after);
      const place = { channel: id, channel_type: kindOf(conversation) };
      return {
        events: messages.flatMap((message) =>
          eventsOf({ ...message, ...place, team_id: conversation.context_team_id ?? message.team }),
        ),
        // The cursor stops at this poll's start, since a later message may have arrived in a thread that was already
        // read.
        cursor: { id, after: latest(after, earliest(newest, tsOf(now))) },
      };
    },
  });

  return defineTrigger({
    ...facts,
    scopes: kinds.flatMap((kind) => KINDS[kind].scopes),
    config: () => z.strictObject({ channel_id: conversationId }),
    payload: payloadSchema,
    start: ({ channel_id }, app, now) => startRound(app, watch(channel_id), now),
    poll: ({ channel_id }, app, round, now) => pollRound(app, watch(channel_id), round, now),
    receive({ channel_id }, delivery) {
      const event = eventIn(delivery, 'message');
      if (typeof event?.channel !== 'string' || typeof event.ts !== 'string') return [];
      const kind = (event.channel.startsWith('D') ? 'im' : (event.channel_type ?? 'channel')) as Kind;
      const isWatched = channel_id ? event.channel === channel_id : kinds.includes(kind);
      return isWatched ? eventsOf({ ...event, channel_type: kind }) : [];
    },
  });
}

export const messageTriggers: Trigger[] = [
  messageTrigger({
    slug: 'SLACK_RECEIVE_MESSAGE',
    description:
      'A person posts in a public channel, or in the conversation that channel_id names, outside a thread.',
    kinds: ['channel'],
  }),
  messageTrigger({
    slug: 'SLACK_RECEIVE_GROUP_MESSAGE',
    description: 'A person posts in a private channel, outside a thread.',
    kinds: ['group'],
  }),
  messageTrigger({
    slug: 'SLACK_RECEIVE_DIRECT_MESSAGE',
    description: 'A person writes in a direct message with the account, outside a thread.',
    kinds: ['im'],
  }),
  messageTrigger({
    slug: 'SLACK_RECEIVE_MPIM_MESSAGE',
    description: 'A person writes in a group direct message, outside a thread.',
    kinds: ['mpim'],
  }),
  messageTrigger({
    slug: 'SLACK_RECEIVE_BOT_MESSAGE',
    description: 'A bot or an app posts a message, such as an alert, outside a thread.',
    kinds: EVERY_KIND,
    matches: (message) => isFromApp(message) && !isReply(message),
  }),
  messageTrigger({
    slug: 'SLACK_RECEIVE_THREAD_REPLY',
    description: 'A person replies in a thread. Polling sees the threads that began in the last 7 days.',
    kinds: EVERY_KIND,
    matches: (message) => !isFromApp(message) && isReply(message),
    read: readThreads,
  }),
];
