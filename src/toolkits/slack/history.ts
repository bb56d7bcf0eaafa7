import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { READS, UPDATES } from '../shared/tags.ts';
import { channel, flag, messageTs, paging, threadTs, timeRange, unused } from './fields.ts';
import { methodTool } from './method-tool.ts';
import { messageSchema, pageOf } from './shapes.ts';
import { messageView, pageView } from './views.ts';

const reading = {
  channel,
  ...timeRange,
  inclusive: flag.describe('Include messages at exactly oldest or latest.'),
  include_all_metadata: flag,
  ...paging,
};

const fetchHistory = methodTool({
  slug: 'SLACK_FETCH_CONVERSATION_HISTORY',
  description:
    'Read the recent messages of a channel or a direct message, newest first. Replies are left out: fetch the thread of a message that has a reply_count.',
  keywords:
    'get show list latest last posts chat said discussed catch up summarize missed today yesterday dm',
  tags: READS,
  scopes: ['channels:history'],
  method: 'conversations.history',
  input: () => z.strictObject(reading),
  reply: () => pageOf('messages', messageSchema),
  forAgent: pageView('messages', messageView),
});

const fetchThread = methodTool({
  slug: 'SLACK_FETCH_MESSAGE_THREAD_FROM_A_CONVERSATION',
  description: 'Read a thread: its first message and the replies to it, oldest first.',
  keywords: 'get show list responses answers discussion follow-ups under summarize',
  tags: READS,
  scopes: ['channels:history'],
  method: 'conversations.replies',
  input: () =>
    z.strictObject({
      ...reading,
      ts: threadTs.describe("The ts of the thread's first message, or a link to it."),
      team_id: unused,
    }),
  reply: () => pageOf('messages', messageSchema),
  forAgent: pageView('messages', messageView),
});

const getPermalink = methodTool({
  slug: 'SLACK_RETRIEVE_MESSAGE_PERMALINK_URL',
  description: 'Get the link to a message, to share or cite it elsewhere.',
  keywords: 'copy shareable address reference',
  tags: READS,
  scopes: [],
  method: 'chat.getPermalink',
  input: () => z.strictObject({ channel, message_ts: messageTs }),
  reply: () => ({ permalink: z.string() }),
});

const markRead = methodTool({
  slug: 'SLACK_SET_READ_CURSOR_IN_A_CONVERSATION',
  description: 'Mark a channel or a direct message as read, up to a given message.',
  keywords: 'clear unread badge seen',
  tags: UPDATES,
  scopes: ['channels:write'],
  method: 'conversations.mark',
  input: () => z.strictObject({ channel, ts: messageTs }),
});

export const historyTools: Tool[] = [fetchHistory, fetchThread, getPermalink, markRead];
