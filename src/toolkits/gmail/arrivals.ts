import { MINUTE, SECOND } from '../../base/clock.ts';
import { allPages, ignoring, type Page } from '../shared/google-client.ts';
import { labelIdsOf } from './labels.ts';
import type { Mailbox } from './mailbox.ts';
import { search } from './messages.ts';
import { fetchMails, type Mail, type Message } from './read-message.ts';

/** A backlog waits in the cursor, so that no poll runs into Gmail's rate limit and starts over. */
const MESSAGES_PER_POLL = 100;
/** A search by time reaches back this far, for mail that was slow to show. Repeats are dropped by their key. */
const OVERLAP_MS = 10 * MINUTE;

interface Watch {
  mailbox: Mailbox;
  label: string | undefined;
  query: string | undefined;
}

/** What is not known here is decided from the message itself. */
interface Candidate {
  id: string;
  isNew: boolean;
  hadLabel: boolean;
}

export interface Cursor {
  startedAt: number;
  /** The label's id. */
  label: string | undefined;
  /** Where the history was last read to, and when. */
  historyId: string | undefined;
  readAt: number;
  backlog: Candidate[];
}

type Found = Pick<Cursor, 'historyId' | 'backlog'>;
type Relabelling = { message: Message; labelIds: string[] };
type HistoryPage = Page & {
  historyId: string;
  history?: {
    messagesAdded?: { message: Message }[];
    labelsAdded?: Relabelling[];
    labelsRemoved?: Relabelling[];
  }[];
};

export async function markPresent(mailbox: Mailbox, name: string | undefined, now: number): Promise<Cursor> {
  const [label] = await labelIdsOf(mailbox, name ? [name] : []);
  return { startedAt: now, label, historyId: await presentHistoryId(mailbox), readAt: now, backlog: [] };
}

async function presentHistoryId(mailbox: Mailbox): Promise<string | undefined> {
  return (await mailbox<{ historyId: string }>('GET', '/profile').catch(ignoring(404)))?.historyId;
}

/** The mail that came since `last`, oldest first. */
export async function arrivalsSince(
  mailbox: Mailbox,
  query: string | undefined,
  last: Cursor,
  now: number,
): Promise<{ mails: Mail[]; cursor: Cursor }> {
  const { label, startedAt } = last;
  const watch = { mailbox, query, label };
  let cursor = last;
  if (last.backlog.length === 0) {
    const found =
      (last.historyId && (await fromHistory(watch, last.historyId).catch(ignoring(404)))) ||
      (await fromSearch(watch, Math.max(startedAt, last.readAt - OVERLAP_MS)));
    cursor = { ...last, ...found, readAt: now };
  }

  const batch = new Map(cursor.backlog.slice(0, MESSAGES_PER_POLL).map((each) => [each.id, each]));
  const mails = (await fetchMails(mailbox, [...batch.keys()], 'full')).filter(
    ({ id, internalDate, labelIds = [] }) =>
      (batch.get(id)?.isNew || Number(internalDate) >= startedAt) &&
      (!label || batch.get(id)?.hadLabel || labelIds.includes(label)) &&
      (label === 'DRAFT' || !labelIds.includes('DRAFT')),
  );
  return {
    mails: await matchingQuery(watch, mails),
    cursor: { ...cursor, backlog: cursor.backlog.slice(MESSAGES_PER_POLL) },
  };
}

/** Gmail answers 404 once it has forgotten `startHistoryId`. */
async function fromHistory({ mailbox, label }: Watch, startHistoryId: string): Promise<Found> {
  const query = {
    startHistoryId,
    historyTypes: ['messageAdded', 'labelAdded', 'labelRemoved'],
    maxResults: 500,
  };
  const pages = await allPages((pageToken) =>
    mailbox<HistoryPage>('GET', '/history', { query: { ...query, pageToken } }),
  );
  const records = pages.flatMap(({ history }) => history ?? []);
  const added = new Map(
    records.flatMap(({ messagesAdded = [] }) => messagesAdded.map(({ message }) => [message.id, message])),
  );
  // New mail can get its label a moment later, or lose it before the next poll.
  const relabelled = new Set(
    records
      .flatMap(({ labelsAdded = [], labelsRemoved = [] }) => [
        ...labelsAdded,
        ...labelsRemoved.filter(({ message }) => added.has(message.id)),
      ])
      .flatMap(({ message, labelIds }) => (label && labelIds.includes(label) ? message.id : [])),
  );
  const backlog = [...new Set([...added.keys(), ...relabelled])].flatMap((id) => {
    const labelIds = added.get(id)?.labelIds;
    const hadLabel = !label || relabelled.has(id) || labelIds?.includes(label) === true;
    return hadLabel || !labelIds ? { id, isNew: added.has(id), hadLabel } : [];
  });
  // The first page's id: whatever arrived while the others were read is then read again, not skipped.
  return { historyId: pages[0]?.historyId, backlog };
}

async function fromSearch(watch: Watch, since: number): Promise<Found> {
  // First, so that mail which arrives during the search is in the next poll's history.
  const historyId = await presentHistoryId(watch.mailbox);
  const ids = await idsSince(watch, since);
  return { historyId, backlog: ids.reverse().map((id) => ({ id, isNew: false, hadLabel: true })) };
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
