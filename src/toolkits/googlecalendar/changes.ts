import { MINUTE, SECOND } from '../../base/clock.ts';
import type { AppRequest } from '../../engine/toolkit/app.ts';
import { ignoring } from '../builder/replies.ts';
import { allPages, type GoogleClient } from '../shared/google-client.ts';
import { type CalendarEvent, type EventPage, MAX_PAGE } from './api.ts';

/** A search by time reaches back this far, for changes that were slow to show. Repeats are dropped by their key. */
const OVERLAP_MS = 10 * MINUTE;
/** Google goes on changing a new event for a moment, such as to add its Meet link. That does not count as an edit. */
const CREATION_MS = 3 * SECOND;

export interface Cursor {
  startedAt: number;
  /** Where the changes were last read to, and when. */
  syncToken: string | undefined;
  readAt: number;
}

export interface Change {
  event: CalendarEvent;
  /** The likeliest first: an event may have been made and then changed between two polls. */
  kinds: ('created' | 'updated' | 'deleted')[];
}

export async function startCursor(calendar: GoogleClient, now: number): Promise<Cursor> {
  // Google gives a first sync token only on the last page of a full list, so that list is read, without its events.
  const { syncToken } = await readAll(calendar, { fields: 'nextPageToken,nextSyncToken' });
  return { startedAt: now, syncToken, readAt: now };
}

/** What changed since `last`, oldest first. */
export async function changesSince(
  calendar: GoogleClient,
  last: Cursor,
  now: number,
): Promise<{ changes: Change[]; cursor: Cursor }> {
  const since = Math.max(last.startedAt, last.readAt - OVERLAP_MS);
  const { events, syncToken } =
    (last.syncToken && (await readAll(calendar, { syncToken: last.syncToken }).catch(ignoring(410)))) ||
    (await readWithoutToken(calendar, since, now));
  const changes = events
    .sort((a, b) => (a.updated ?? '').localeCompare(b.updated ?? ''))
    .map((event) => ({ event, kinds: kindsOf(event, since, last.readAt) }));
  return { changes, cursor: { ...last, syncToken, readAt: now } };
}

type Listing = { events: CalendarEvent[]; syncToken: string | undefined };

async function readAll(calendar: GoogleClient, filter: AppRequest['query']): Promise<Listing> {
  const query = { ...filter, showDeleted: true, maxResults: MAX_PAGE };
  const pages = await allPages((pageToken) =>
    calendar<EventPage>('GET', '/events', { query: { ...query, pageToken } }),
  );
  return { events: pages.flatMap(({ items }) => items ?? []), syncToken: pages.at(-1)?.nextSyncToken };
}

/** For when Google has forgotten the token. The new one is taken first, so that no change falls between the two. */
async function readWithoutToken(calendar: GoogleClient, since: number, now: number): Promise<Listing> {
  const { syncToken } = await startCursor(calendar, now);
  const recent = await readAll(calendar, { updatedMin: new Date(since).toISOString() }).catch(ignoring(410));
  // Google also refuses an `updatedMin` that is weeks past. Then every event is read, and those with no `updated` are
  // dropped, since they may be old.
  const { events } = recent ?? (await readAll(calendar, {}));
  return {
    syncToken,
    events: events.filter(({ updated }) => (updated ? Date.parse(updated) >= since : recent)),
  };
}

export function isUnedited({ created = '', updated = '' }: CalendarEvent): boolean {
  return Date.parse(updated) - Date.parse(created) <= CREATION_MS;
}

function kindsOf(event: CalendarEvent, since: number, readAt: number): Change['kinds'] {
  const { status, created = '', recurringEventId } = event;
  if (status === 'cancelled') return ['deleted'];
  // An occurrence is listed only once it differs from its series.
  if (recurringEventId) return ['updated'];
  if (isUnedited(event)) return ['created'];
  // Google dates a creation to the whole second.
  const createdBy = Date.parse(created) + SECOND;
  if (createdBy >= readAt) return ['created', 'updated'];
  return createdBy >= since ? ['updated', 'created'] : ['updated'];
}
