import pMap from 'p-map';
import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { nested, view } from '../builder/views.ts';
import { listSchemaOf, optionalText, pageToken } from '../shared/google-client.ts';
import {
  defineTool,
  FEW_AT_ONCE,
  type Mailbox,
  mailboxOf,
  maxResults,
  READ,
  SEARCH_HELP,
  threadId,
  userId,
} from './mailbox.ts';
import { listPage, PAGE_FIELDS, partialFields, readPage } from './partial-pages.ts';
import { type Message, mailSchema, mailView, withReadableFields } from './read-message.ts';

type Thread = { id: string; messages?: Message[] };

const threadView = view(['id', 'snippet'], { messages: nested(mailView) });

async function fetchThread(mailbox: Mailbox, id: string): Promise<Thread> {
  const thread = await mailbox<Thread>('GET', path`/threads/${id}`, { query: { format: 'full' } });
  const messages = await pMap(
    thread.messages ?? [],
    (each) => withReadableFields(mailbox, each, 'full'),
    FEW_AT_ONCE,
  );
  return { ...thread, messages };
}

const listThreads = defineTool({
  slug: 'GMAIL_LIST_THREADS',
  description: 'Search or list email conversations, newest first, with a snippet of each.',
  keywords: 'find show recent chains discussions exchanges mail',
  examples:
    'list my email threads; find email conversations with someone; ' +
    'show recent conversations in my inbox',
  tags: ['readOnlyHint', 'openWorldHint'],
  scopes: [READ],
  input: () => ({
    query: optionalText(SEARCH_HELP),
    max_results: maxResults,
    page_token: pageToken,
    verbose: z.boolean().default(false).describe('Include every message of each.'),
    user_id: userId,
  }),
  output: () =>
    listSchemaOf(
      'threads',
      z.looseObject({
        id: z.string(),
        snippet: z.string().optional(),
        messages: z.array(mailSchema).optional(),
      }),
    ).extend(partialFields),
  async run({ user_id, query, verbose, ...wanted }, app) {
    const mailbox = mailboxOf(app, user_id);
    const { items, ...page } = await readPage(
      wanted,
      ({ max_results, page_token }) =>
        listPage<Thread>(mailbox, 'threads', { q: query, maxResults: max_results, pageToken: page_token }),
      async (thread) => (verbose ? fetchThread(mailbox, thread.id) : thread),
    );
    return { ...page, threads: items };
  },
  forAgent: view(PAGE_FIELDS, { threads: nested(threadView) }),
});

const fetchByThread = defineTool({
  slug: 'GMAIL_FETCH_MESSAGE_BY_THREAD_ID',
  description: 'Read a whole email conversation: every message of one thread, oldest first.',
  keywords: 'open get show entire full chain exchange replies back and forth mail summarize',
  examples:
    'read the whole email thread; show the full email conversation; ' +
    'get all messages in the email chain; summarize the email exchange; see the entire back and forth',
  tags: ['readOnlyHint', 'openWorldHint'],
  scopes: [READ],
  input: () => ({
    thread_id: threadId,
    page_token: optionalText('Not needed: a thread comes whole.'),
    user_id: userId,
  }),
  output: () => z.looseObject({ id: z.string(), messages: z.array(mailSchema) }),
  run: ({ user_id, thread_id }, app) => fetchThread(mailboxOf(app, user_id), thread_id),
  forAgent: view(['id'], { messages: nested(mailView) }),
});

export const threadTools: Tool[] = [listThreads, fetchByThread];
