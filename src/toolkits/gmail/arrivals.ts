import { DAY, MINUTE, SECOND } from '../../base/clock.ts';
import { hasStatus, ignoring } from '../builder/replies.ts';
import { allPages, type GooglePage } from '../shared/google-client.ts';
import { labelIdsOf } from './labels.ts';
import type { Mailbox } from './mailbox.ts';
import { search } from './messages.ts';
import { concernsOneItem, describeFailure, readEach } from './partial-pages.ts';
import { fetchMail, type Mail, type Message } from './read-message.ts';

/** A third of a minute's quota. The rest of a backlog waits in the cursor. */
const MESSAGES_PER_POLL = 100;
const MAX_RETRIES = 4;
/** A search by time reaches back this far, for mail that was slow to show. Repeats are dropped by their key. */
const OVERLAP_MS = 10 * MINUTE;

interface Watch {
  mailbox: Mailbox;
  label: string | undefined;
  query: string | undefined;
}

/** A message that may be new. Where `isNew` or `hadLabel` is false, the message's own date or labels decide. */
interface Candidate {
  id: string;
  isNew: boolean;
  hadLabel: boolean;
  /** In how many polls it could not be read. */
  failures?: number;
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
type HistoryPage = GooglePage & {
  historyId: string;
  history?: {
    messagesAdded?: { message: Message }[];
    labelsAdded?: Relabelling[];
    labelsRemoved?: Relabelling[];
  }[];
};

export async function startCursor(mailbox: Mailbox, name: string | undefined, now: number): Promise<Cursor> {
  const [label] = await labelIdsOf(mailbox, name ? [name] : []);
  return { startedAt: now, label, historyId: await currentHistoryId(mailbox), readAt: now, backlog: [] };
}

async function currentHistoryId(mailbox: Mailbox): Promise<string | undefined> {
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
  if (last.backlog.every(({ failures }) => failures)) {
    const found =
      (last.historyId && (await fromHistory(watch, last.historyId).catch(ignoring(404)))) ||
      (await fromSearch(watch, Math.max(startedAt, last.readAt - OVERLAP_MS)));
    const waiting = new Set(last.backlog.map(({ id }) => id));
    const backlog = [...found.backlog.filter(({ id }) => !waiting.has(id)), ...last.backlog];
    cursor = { ...last, historyId: found.historyId, backlog, readAt: now };
  }

  const batch = cursor.backlog.slice(0, MESSAGES_PER_POLL);
  if (batch.length === 0) return { mails: [], cursor };
  // The search comes first, because reading the messages may use up the quota.
  const matching = await matcherOf(watch, cursor.readAt - DAY);
  const { items, failures, stop } = await readEach(batch, (each) => readCandidate(mailbox, each, now));
  if (stop?.at === 0) throw stop.error;

  const candidates = new Map(batch.map((each) => [each.id, each]));
  const { mails, undecided } = await matching(
    items.filter(
      ({ id, internalDate, labelIds = [] }) =>
        (candidates.get(id)?.isNew || Number(internalDate) >= startedAt) &&
        (!label || candidates.get(id)?.hadLabel || labelIds.includes(label)) &&
        (label === 'DRAFT' || !labelIds.includes('DRAFT')),
    ),
  );
  const failed = new Set(failures.map(({ id }) => id));
  const backlog = [
    ...batch.filter(({ id }) => undecided.includes(id)),
    ...cursor.backlog.slice(stop?.at ?? MESSAGES_PER_POLL),
    ...batch
      .filter(({ id }) => failed.has(id))
      .map((each) => ({ ...each, failures: (each.failures ?? 0) + 1 })),
  ];
  return { mails, cursor: { ...cursor, backlog } };
}

/** After MAX_RETRIES failures a message is reported anyway, with its headers if those can be read. */
async function readCandidate(mailbox: Mailbox, { id, failures = 0 }: Candidate, now: number): Promise<Mail> {
  try {
    return await fetchMail(mailbox, id, 'full');
  } catch (error) {
    if (failures < MAX_RETRIES || !concernsOneItem(error)) throw error;
    const bare = { id, messageId: id, threadId: '', internalDate: String(now) };
    const headers = await fetchMail(mailbox, id, 'metadata').catch((other) => {
      if (hasStatus(other, 404)) throw other;
      return bare;
    });
    return {
      ...headers,
      messageText: `[The text of this message could not be read. ${describeFailure(error)}]`,
    };
  }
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
  const historyId = await currentHistoryId(watch.mailbox);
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
  return [...new Set(pages.flatMap(({ listed }) => listed.map(({ id }) => id)))];
}

/**
 * Gives a filter for mail that matches the trigger's query, which only Gmail can evaluate. This searches now for mail
 * from `since` on. The filter searches again if it is given older mail, which is `undecided` if that search fails.
 */
async function matcherOf(
  watch: Watch,
  since: number,
): Promise<(mails: Mail[]) => Promise<{ mails: Mail[]; undecided: string[] }>> {
  if (!watch.query) return async (mails) => ({ mails, undecided: [] });
  const anywhere = { ...watch, label: undefined };
  const recent = await idsSince(anywhere, since);
  return async (mails) => {
    const old = mails.filter(({ internalDate }) => Number(internalDate) < since);
    const oldest = Math.min(...old.map(({ internalDate }) => Number(internalDate)));
    const older = old.length > 0 ? await idsSince(anywhere, oldest).catch(() => undefined) : [];
    const matches = new Set([...recent, ...(older ?? [])]);
    return {
      mails: mails.filter(({ id }) => matches.has(id)),
      undecided: older ? [] : old.map(({ id }) => id),
    };
  };
}
