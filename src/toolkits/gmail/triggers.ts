import { z } from 'zod';
import { MINUTE, SECOND } from '../../base/clock.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { defineTrigger, type Poll, type Trigger } from '../../engine/toolkit/trigger.ts';
import { allPages, ignoring, optionalText, type Page, pollInterval } from '../shared/google-client.ts';
import { labelIdsOf } from './labels.ts';
import { type Mailbox, mailboxOf, READ, SEARCH_HELP, userId } from './mailbox.ts';
import { search } from './messages.ts';
import { fetchMails, type Mail, type Message, mailSchema } from './read-message.ts';

/** A backlog waits in the cursor, so that no poll runs into Gmail's rate limit and starts over. */
const MESSAGES_PER_POLL = 100;
/** A search by time reaches back this far, for mail that was slow to show. Repeats are dropped by their key. */
const OVERLAP_MS = 10 * MINUTE;

interface Watch {
  mailbox: Mailbox;
  label: string | undefined;
  query: string | undefined;
}

interface Candidate {
  id: string;
  /** The history says that it was added, so its date need not be asked. */
  isAdded: boolean;
}

interface Cursor {
  startedAt: number;
  /** The label's id. */
  label: string | undefined;
  /** Where the history was last read to, and when. */
  historyId: string | undefined;
  readAt: number;
  backlog: Candidate[];
}

type Found = Pick<Cursor, 'historyId' | 'backlog'>;

type HistoryPage = Page & {
  historyId: string;
  history?: {
    messagesAdded?: { message: Message }[];
    labelsAdded?: { message: Message; labelIds: string[] }[];
  }[];
};

async function start(mailbox: Mailbox, name: string | undefined, now: number): Promise<Cursor> {
  const [label] = await labelIdsOf(mailbox, name ? [name] : []);
  return { startedAt: now, label, historyId: await presentHistoryId(mailbox), readAt: now, backlog: [] };
}

async function presentHistoryId(mailbox: Mailbox): Promise<string | undefined> {
  return (await mailbox<{ historyId: string }>('GET', '/profile').catch(ignoring(404)))?.historyId;
}

async function poll(
  mailbox: Mailbox,
  query: string | undefined,
  last: Cursor,
  now: number,
): Promise<Poll<Cursor>> {
  const watch = { mailbox, query, label: last.label };
  let cursor = last;
  if (last.backlog.length === 0) {
    const found =
      (last.historyId && (await fromHistory(watch, last.historyId).catch(ignoring(404)))) ||
      (await fromSearch(watch, Math.max(last.startedAt, last.readAt - OVERLAP_MS)));
    cursor = { ...last, ...found, readAt: now };
  }

  const batch = new Map(cursor.backlog.slice(0, MESSAGES_PER_POLL).map(({ id, isAdded }) => [id, isAdded]));
  const fresh = (await fetchMails(mailbox, [...batch.keys()], 'full')).filter(
    ({ id, internalDate, labelIds }) =>
      (batch.get(id) || Number(internalDate) >= cursor.startedAt) &&
      (watch.label === 'DRAFT' || !labelIds?.includes('DRAFT')),
  );
  return {
    events: (await matchingQuery(watch, fresh)).map((mail) => ({ key: mail.id, data: payloadOf(mail) })),
    cursor: { ...cursor, backlog: cursor.backlog.slice(MESSAGES_PER_POLL) },
  };
}

/** Gmail answers 404 once it has forgotten `startHistoryId`. */
async function fromHistory({ mailbox, label }: Watch, startHistoryId: string): Promise<Found> {
  const query = { startHistoryId, historyTypes: ['messageAdded', 'labelAdded'], maxResults: 500 };
  const pages = await allPages((pageToken) =>
    mailbox<HistoryPage>('GET', '/history', { query: { ...query, pageToken } }),
  );
  const candidates = new Map<string, Candidate>();
  for (const { messagesAdded = [], labelsAdded = [] } of pages.flatMap(({ history }) => history ?? [])) {
    for (const {
      message: { id, labelIds },
    } of messagesAdded) {
      if (!label || labelIds?.includes(label)) candidates.set(id, { id, isAdded: true });
    }
    // New mail can get its label a moment later, as a draft does when it is sent.
    for (const {
      message: { id },
      labelIds,
    } of labelsAdded) {
      if (label && labelIds.includes(label) && !candidates.has(id))
        candidates.set(id, { id, isAdded: false });
    }
  }
  // The first page's id: whatever arrived while the others were read is then read again, not skipped.
  return { historyId: pages[0]?.historyId, backlog: [...candidates.values()] };
}

async function fromSearch(watch: Watch, since: number): Promise<Found> {
  // First, so that mail which arrives during the search is in the next poll's history.
  const historyId = await presentHistoryId(watch.mailbox);
  const ids = await idsSince(watch, since);
  return { historyId, backlog: ids.reverse().map((id) => ({ id, isAdded: false })) };
}

/** Newest first. */
async function idsSince({ mailbox, label, query = '' }: Watch, since: number): Promise<string[]> {
  const q = `${query} after:${Math.floor(since / SECOND) - 1}`.trim();
  const filter = {
    label_ids: label ? [label] : [],
    include_spam_trash: label === 'SPAM' || label === 'TRASH',
  };
  const pages = await allPages((page_token) =>
    search(mailbox, q, { ...filter, max_results: 500, page_token }),
  );
  return [...new Set(pages.flatMap(({ messages }) => messages.map(({ id }) => id)))];
}

/** Only Gmail can say what a query matches. */
async function matchingQuery(watch: Watch, mails: Mail[]): Promise<Mail[]> {
  if (!watch.query || mails.length === 0) return mails;
  const oldest = Math.min(...mails.map(({ internalDate }) => Number(internalDate)));
  const matches = new Set(await idsSince({ ...watch, label: undefined }, oldest));
  return mails.filter(({ id }) => matches.has(id));
}

function payloadOf(mail: Mail): ToolData {
  const { id, sender, to, cc, bcc, subject, preview, payload } = mail;
  return {
    id,
    message_id: id,
    thread_id: mail.threadId,
    label_ids: mail.labelIds,
    sender,
    to,
    cc,
    subject,
    preview,
    recipients: [to, cc, bcc].filter(Boolean).join(', '),
    message_timestamp: mail.messageTimestamp,
    message_text: mail.messageText,
    attachment_list: mail.attachmentList,
    // Without the bodies, which repeat the text in base64 and would make many events too large to deliver.
    payload: { mimeType: payload?.mimeType, headers: payload?.headers },
  };
}

function payloadSchema(): z.ZodObject {
  const { sender, to, cc, subject, messageText, messageTimestamp, attachmentList } = mailSchema.shape;
  return z.looseObject({
    message_id: z.string(),
    thread_id: z.string(),
    sender,
    to,
    cc,
    subject,
    recipients: z.string(),
    message_text: messageText,
    message_timestamp: messageTimestamp,
    attachment_list: attachmentList,
    payload: z.looseObject({}).describe("The message's MIME type and headers."),
  });
}

const common = { query: optionalText(SEARCH_HELP), userId, interval: pollInterval };

const newMessage = defineTrigger({
  slug: 'GMAIL_NEW_GMAIL_MESSAGE',
  description: 'A new email arrived: in the inbox, under a label, or matching a search.',
  scopes: [READ],
  config: () =>
    z.strictObject({
      labelIds: optionalText('One label, by id or name. Default: INBOX, unless there is a query.'),
      ...common,
    }),
  payload: payloadSchema,
  start: ({ userId, labelIds, query }, app, now) =>
    start(mailboxOf(app, userId), labelIds ?? (query ? undefined : 'INBOX'), now),
  poll: ({ userId, query }, app, cursor, now) => poll(mailboxOf(app, userId), query, cursor, now),
});

const emailSent = defineTrigger({
  slug: 'GMAIL_EMAIL_SENT_TRIGGER',
  description: 'The account sent an email.',
  scopes: [READ],
  config: () => z.strictObject(common),
  payload: payloadSchema,
  start: ({ userId }, app, now) => start(mailboxOf(app, userId), 'SENT', now),
  poll: ({ userId, query }, app, cursor, now) => poll(mailboxOf(app, userId), query, cursor, now),
});

export const triggers: Trigger[] = [newMessage, emailSent];
