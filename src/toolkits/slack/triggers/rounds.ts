// Slack has no feed of a workspace's events, so a poll reads conversations one by one.
import { z } from 'zod';
import { MINUTE, SECOND } from '../../../base/clock.ts';
import { type App, waitAfter } from '../../../engine/toolkit/app.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import type { Poll, TriggerEvent } from '../../../engine/toolkit/trigger.ts';
import { call, callForAll } from '../api.ts';
import type { Channel } from '../directory.ts';
import { isRefusal } from '../errors.ts';

/** Slack allows about 50 reads of history a minute. The other conversations wait for their turn, and lose nothing. */
const READS_PER_POLL = 15;
const CLOCK_SKEW_MS = MINUTE;

export const KINDS = {
  channel: { type: 'public_channel', scopes: ['channels:read', 'channels:history'] },
  group: { type: 'private_channel', scopes: ['groups:read', 'groups:history'] },
  im: { type: 'im', scopes: ['im:read', 'im:history'] },
  mpim: { type: 'mpim', scopes: ['mpim:read', 'mpim:history'] },
};

/** A kind of conversation, as Slack's events name it. */
export type Kind = keyof typeof KINDS;

/** An id and not a name, because a webhook is matched without asking Slack anything. */
export const conversationId = z
  .string()
  .regex(
    /^[CGD][A-Z\d]{8,}$/,
    'must be an id such as "C0123456789". SLACK_FIND_CHANNELS finds it from a name.',
  )
  .optional()
  .describe('Watch only this conversation. Default: each one that the account is in.');

export interface Message extends ToolData {
  ts: string;
  thread_ts?: string;
  reply_count?: number;
  latest_reply?: string;
  reactions?: { name: string; users?: string[] }[];
}

/** How far one conversation has been read. */
interface ReadPosition {
  id: string;
  /** A ts. Everything up to it has been reported. */
  after: string;
  /** For events that have no time, such as reactions: the keys that the last read found. */
  known?: string[];
}

export interface Round {
  /** When the conversations were last listed, and when the trigger began, in milliseconds. */
  listedAt: number;
  startedAt: number;
  /** The conversation that has gone unread longest is first. */
  marks: ReadPosition[];
}

export interface Watch {
  kinds: Kind[];
  channel_id: string | undefined;
  read(app: App, conversation: Channel, mark: ReadPosition, now: number): Promise<Poll<ReadPosition>>;
}

/** A ts has a fixed width, so it is compared as text. */
export function tsOf(time: number): string {
  return (Math.max(0, time) / SECOND).toFixed(6).padStart(17, '0');
}

export function kindOf({ is_im, is_mpim, is_private }: Channel): Kind {
  if (is_im || is_mpim) return is_im ? 'im' : 'mpim';
  return is_private ? 'group' : 'channel';
}

/** The messages that `method` has after a ts, oldest first. */
export async function messagesAfter(
  app: App,
  method: string,
  where: ToolData,
  oldest: string,
): Promise<Message[]> {
  const messages = await callForAll<Message>(app, method, { ...where, oldest }, 'messages');
  return messages.filter(({ ts }) => ts > oldest).sort((a, b) => a.ts.localeCompare(b.ts));
}

async function conversationsOf(app: App, { kinds, channel_id }: Watch): Promise<Channel[]> {
  if (channel_id)
    return [(await call<{ channel: Channel }>(app, 'conversations.info', { channel: channel_id })).channel];
  const types = kinds.map((kind) => KINDS[kind].type).join(',');
  return callForAll(app, 'users.conversations', { types, exclude_archived: true }, 'channels');
}

/**
 * Reads the first READS_PER_POLL conversations and discards their events. That checks the account's access, and takes
 * their starting positions from Slack's clock.
 */
export async function startRound(app: App, watch: Watch, now: number): Promise<Round> {
  const marks: ReadPosition[] = [];
  for (const conversation of await conversationsOf(app, watch)) {
    const mark = { id: conversation.id, after: tsOf(now) };
    if (marks.length >= READS_PER_POLL) marks.push(mark);
    else {
      const recent = { ...mark, after: tsOf(now - CLOCK_SKEW_MS) };
      marks.push((await watch.read(app, conversation, recent, now + CLOCK_SKEW_MS)).cursor);
    }
  }
  return {
    listedAt: now,
    startedAt: now,
    marks: [...marks.slice(READS_PER_POLL), ...marks.slice(0, READS_PER_POLL)],
  };
}

export async function pollRound(app: App, watch: Watch, round: Round, now: number): Promise<Poll<Round>> {
  const current = new Map((await conversationsOf(app, watch)).map((each) => [each.id, each]));
  const marked = new Set(round.marks.map(({ id }) => id));
  // A newly joined conversation is read from about the last listing, so that its older messages are not reported.
  const after = tsOf(Math.max(round.listedAt - CLOCK_SKEW_MS, round.startedAt - (round.startedAt % SECOND)));
  const joined = [...current.keys()].filter((id) => !marked.has(id)).map((id) => ({ id, after }));
  const queue = [...joined, ...round.marks.filter(({ id }) => current.has(id))];

  const events: TriggerEvent[][] = [];
  const read: ReadPosition[] = [];
  const failures: unknown[] = [];
  for (const mark of queue.slice(0, READS_PER_POLL)) {
    try {
      const found = await watch.read(app, current.get(mark.id) as Channel, mark, now);
      events.push(found.events);
      read.push(found.cursor);
    } catch (error) {
      const isGone = !watch.channel_id && isRefusal(error, 'channel_not_found', 'not_in_channel');
      if (!isGone) failures.push(error);
      if (waitAfter(error) !== undefined) break;
      // A conversation that failed keeps its position and goes to the back of the queue, so that it delays no other.
      read.push(mark);
    }
  }
  if (failures.length > 0 && events.length === 0) throw failures[0];
  const timeOf = ({ data }: TriggerEvent): string => String(data.ts ?? data.message_ts);
  return {
    events: events.flat().sort((a, b) => timeOf(a).localeCompare(timeOf(b))),
    cursor: { ...round, listedAt: now, marks: [...queue.slice(read.length), ...read] },
  };
}
