import pMap from 'p-map';
import { z } from 'zod';
import { codeOf, TollgateError } from '../../base/errors.ts';
import type { AppRequest } from '../../engine/toolkit/app.ts';
import { AppRefusal, waitAfter } from '../../engine/toolkit/app.ts';
import { ignoring } from '../builder/replies.ts';
import type { GooglePage } from '../shared/google-client.ts';
import type { Mailbox } from './mailbox.ts';
import { FEW_AT_ONCE } from './mailbox.ts';

// Gmail lists only ids, and each item then takes a request and a share of the quota.

/** More failures than this in one batch mean that Gmail itself is failing, so reading stops. */
const MAX_FAILURES = 10;
/** Our own page token, to resume within a page: the page's size, the first unread id, and Gmail's token for the page. */
const PLACE_IN_PAGE = /^rest:(\d{1,3}):([^:]+):(.*)$/;

type Identified = { id: string };

interface ReadOutcome<Item> {
  /** In order, without any that was deleted since it was listed. */
  items: Item[];
  failures: { id: string; error: unknown }[];
  /** Where reading had to stop, such as when the quota ran out. `items` and `failures` hold nothing from there on. */
  stop?: { at: number; error: unknown };
}

export async function readEach<Listed extends Identified, Item>(
  listed: Listed[],
  read: (each: Listed) => Promise<Item>,
): Promise<ReadOutcome<Item>> {
  const failures = new Map<number, unknown>();
  let stop: ReadOutcome<Item>['stop'];
  async function attempt(each: Listed, at: number): Promise<Item | undefined> {
    if (stop) return undefined;
    return read(each)
      .catch(ignoring(404))
      .catch((error) => {
        if (concernsOneItem(error) && failures.size < MAX_FAILURES) failures.set(at, error);
        else if (!stop || at < stop.at) stop = { at, error };
        return undefined;
      });
  }
  const found = await pMap(listed, attempt, FEW_AT_ONCE);
  const reached = listed.slice(0, stop?.at);
  return {
    items: found.slice(0, reached.length).filter((item) => item !== undefined),
    failures: reached.flatMap(({ id }, at) => (failures.has(at) ? { id, error: failures.get(at) } : [])),
    stop,
  };
}

export function concernsOneItem(error: unknown): boolean {
  if (error instanceof AppRefusal) return error.waitMs === undefined && error.reply.status !== 401;
  return waitAfter(error) === undefined && codeOf(error) !== 'no_connected_account';
}

/** What a page that was read in part has beside its items. */
export const partialFields = {
  note: z.string().optional().describe('Why the page ends early. nextPageToken goes on from there.'),
  unreadable: z.array(z.object({ id: z.string(), error: z.string() })).optional(),
};

/** These fields go first in an agent's view, so that they survive when a long result is cut short. */
export const PAGE_FIELDS = ['nextPageToken', ...Object.keys(partialFields)];

type Paging = { max_results: number; page_token?: string | undefined };

export type ListedPage<Listed> = GooglePage & { listed: Listed[] };

export async function listPage<Listed>(
  mailbox: Mailbox,
  kind: 'messages' | 'threads' | 'drafts',
  query: AppRequest['query'],
): Promise<ListedPage<Listed>> {
  const { [kind]: listed = [], ...page } = await mailbox('GET', `/${kind}`, { query });
  return { ...page, listed: listed as Listed[] };
}

/** Lists a page and reads its items. What was read is kept if the rest cannot be. */
export async function readPage<Listed extends Identified, Item>(
  { max_results, page_token }: Paging,
  list: (paging: Paging) => Promise<ListedPage<Listed>>,
  read: (each: Listed) => Promise<Item>,
): Promise<GooglePage & { items: Item[] }> {
  const { listed, size, token, ...page } = await listFrom({ max_results, page_token }, list);
  const { items, failures, stop } = await readEach(listed.slice(0, max_results), read);
  const failure = stop ?? failures[0];
  // A single item that always fails must not bar the way to the next page.
  if (failure && items.length === 0 && (stop || failures.length > 1)) throw failure.error;
  const next = listed[stop?.at ?? max_results]?.id;
  return {
    ...page,
    ...(next && { nextPageToken: `rest:${size}:${next}:${token}` }),
    ...(stop && {
      note: `Only part of the page was read. ${describeFailure(stop.error)} Then go on with nextPageToken.`,
    }),
    ...(failures.length > 0 && {
      unreadable: failures.map(({ id, error }) => ({ id, error: describeFailure(error) })),
    }),
    items,
  };
}

/** Lists the page that a token of Gmail's, or of ours, leads to. */
async function listFrom<Listed extends Identified>(
  { max_results, page_token = '' }: Paging,
  list: (paging: Paging) => Promise<ListedPage<Listed>>,
): Promise<ListedPage<Listed> & { size: number; token: string }> {
  const [, size = max_results, first, token = page_token] = PLACE_IN_PAGE.exec(page_token) ?? [];
  const { listed, ...page } = await list({ max_results: Number(size), page_token: token || undefined });
  // If the first unread item was deleted, the page starts again from its top: some items repeat, but none is missed.
  const start = Math.max(
    0,
    listed.findIndex(({ id }) => id === first),
  );
  return { ...page, listed: listed.slice(start), size: Number(size), token };
}

export function describeFailure(error: unknown): string {
  return error instanceof TollgateError ? error.message : 'It could not be parsed.';
}
