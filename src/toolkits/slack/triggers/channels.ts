import { z } from 'zod';
import { MINUTE, SECOND } from '../../../base/clock.ts';
import { isJsonObject } from '../../../base/json.ts';
import type { App } from '../../../engine/toolkit/app.ts';
import { defineTrigger, type Poll, type TriggerEvent } from '../../../engine/toolkit/trigger.ts';
import { callForAll } from '../api.ts';
import type { Channel } from '../directory.ts';
import { eventIn } from './webhooks.ts';

/** Polls overlap by this much, for a clock that differs from Slack's and a list that lags. */
const OVERLAP_MS = 10 * MINUTE;

interface Cursor {
  /** Unix seconds. */
  since: number;
  seen: string[];
}

const eventOf = ({ id, name, created, creator }: Channel): TriggerEvent => ({
  key: id,
  data: { id, name, created, creator },
});
const windowStart = (now: number): number => Math.floor((now - OVERLAP_MS) / SECOND);

async function newChannels(app: App, { since, seen }: Cursor, now: number): Promise<Poll<Cursor>> {
  const all = await callForAll<Channel>(app, 'conversations.list', { types: 'public_channel' }, 'channels');
  const recent = all
    .filter(({ created = 0 }) => created >= since)
    .sort((a, b) => Number(a.created) - Number(b.created));
  return {
    events: recent.filter(({ id }) => !seen.includes(id)).map(eventOf),
    cursor: { since: Math.max(since, windowStart(now)), seen: recent.map(({ id }) => id) },
  };
}

export const channelCreated = defineTrigger({
  slug: 'SLACK_CHANNEL_CREATED',
  description: 'A public channel is created.',
  scopes: ['channels:read'],
  config: () => z.strictObject({}),
  payload: () => z.looseObject({ id: z.string(), name: z.string(), created: z.int(), creator: z.string() }),
  start: async (_config, app, now) =>
    (await newChannels(app, { since: windowStart(now), seen: [] }, now)).cursor,
  poll: (_config, app, cursor, now) => newChannels(app, cursor, now),
  receive(_config, delivery) {
    const channel = eventIn(delivery, 'channel_created')?.channel;
    return isJsonObject(channel) && typeof channel.id === 'string'
      ? [eventOf({ ...channel, id: channel.id })]
      : [];
  },
});
