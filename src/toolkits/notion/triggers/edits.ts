// Notion gives two edits in one minute the same time. So edits are reported only once their minute is over, or the
// second would be missed.

import { hash } from 'node:crypto';
import { z } from 'zod';
import type { App } from '../../../engine/toolkit/app.ts';
import { defineTrigger, type Poll, type Trigger } from '../../../engine/toolkit/trigger.ts';
import { hasStatus } from '../../builder/replies.ts';
import { everyItem, getBlock, getMarkdown, getPage, type Item, send } from '../api.ts';
import { pageId } from '../fields.ts';
import { blockSchema, pageSchema } from '../schemas.ts';
import { onlyOfKind } from '../search.ts';
import { versionOf } from './authorship.ts';
import { type MinuteWindow, SETTLED_MS, windowStart } from './window.ts';

interface EditWindow extends MinuteWindow {
  /** By key, the state of the pages that were edited in the minute when the trigger began. */
  atStart: Record<string, string>;
}

const keyOf = ({ id, last_edited_time }: Item): string => `${id}:${last_edited_time}`;
const editedAt = ({ last_edited_time }: Item): number => Date.parse(last_edited_time);
const isSettled = (page: Item, now: number): boolean => editedAt(page) + SETTLED_MS <= now;

async function stateOf(app: App, id: string): Promise<string> {
  try {
    const { properties, icon, cover } = await getPage(app, id);
    const { markdown } = await getMarkdown(app, id);
    // The links to files are signed anew for each read.
    return hash(
      'sha256',
      JSON.stringify([properties, icon, cover, markdown]).replace(
        /\?X-Amz-[^"\s)]*|"expiry_time":"[^"]*"/g,
        '',
      ),
    );
  } catch (error) {
    if (hasStatus(error, 404)) return 'gone';
    throw error;
  }
}

async function begin(app: App, pages: Item[], now: number): Promise<EditWindow> {
  const atStart: EditWindow['atStart'] = {};
  for (const page of pages) {
    if (!isSettled(page, now)) atStart[keyOf(page)] = await stateOf(app, page.id);
  }
  return { since: windowStart(now), seen: pages.filter((page) => isSettled(page, now)).map(keyOf), atStart };
}

async function edits(
  app: App,
  pages: Item[],
  window: EditWindow,
  now: number,
  dataOf: (page: Item) => Record<string, unknown>,
): Promise<Poll<EditWindow>> {
  const settled = pages
    .filter((page) => editedAt(page) >= window.since && isSettled(page, now))
    .sort((a, b) => editedAt(a) - editedAt(b));
  const old = new Set(window.seen);
  const events = [];
  for (const page of settled.filter((each) => !old.has(keyOf(each)))) {
    const before = window.atStart[keyOf(page)];
    if (before && before === (await stateOf(app, page.id))) continue;
    const data = dataOf(page);
    const changes = [versionOf(page).name, ...(data.event_type === 'page_added' ? [page.id] : [])];
    events.push({ key: keyOf(page), data, changes });
  }
  // A page whose newest edit is not yet reported stays in `seen`. Otherwise that edit would be reported as a new page.
  const waiting = new Set(pages.filter((page) => !isSettled(page, now)).map(({ id }) => id));
  const seen = [...window.seen.filter((key) => waiting.has(key.split(':')[0] ?? '')), ...settled.map(keyOf)];
  return { events, cursor: { ...window, since: windowStart(now, window.since), seen } };
}

async function editedSince(app: App, since: number): Promise<Item[]> {
  const sort = { timestamp: 'last_edited_time', direction: 'descending' };
  const pages = [];
  const found = everyItem((paging) =>
    send(app, { method: 'POST', path: '/v1/search', body: { filter: onlyOfKind('page'), sort, ...paging } }),
  );
  for await (const page of found) {
    if (editedAt(page) < since) break;
    pages.push(page);
  }
  return pages;
}

const pageUpdated = defineTrigger({
  slug: 'NOTION_PAGE_UPDATED_TRIGGER',
  description:
    "A page's content or properties are edited. It fires once the minute of the last edit is over.",
  scopes: [],
  config: () => z.strictObject({ page_id: pageId }),
  payload: () => z.looseObject({ event_type: z.literal('page_updated'), block: blockSchema }),
  start: async ({ page_id }, app, now) => begin(app, [await getBlock(app, page_id)], now),
  poll: async ({ page_id }, app, window, now) =>
    edits(app, [await getBlock(app, page_id)], window, now, (block) => ({
      event_type: 'page_updated',
      block,
    })),
});

const anyPageEvent = defineTrigger({
  slug: 'NOTION_ALL_PAGE_EVENTS_TRIGGER',
  description:
    'Any page that is shared with the account is created or edited. It fires once the minute of the last edit is over.',
  scopes: [],
  config: () => z.strictObject({}),
  payload: () => z.looseObject({ event_type: z.enum(['page_added', 'page_updated']), page: pageSchema }),
  start: async (_config, app, now) => begin(app, await editedSince(app, windowStart(now)), now),
  async poll(_config, app, window, now) {
    const known = new Set([...window.seen, ...Object.keys(window.atStart)].map((key) => key.split(':')[0]));
    const isNew = ({ id, created_time }: Item): boolean =>
      Date.parse(created_time) >= window.since && !known.has(id);
    return edits(app, await editedSince(app, window.since), window, now, (page) => ({
      event_type: isNew(page) ? 'page_added' : 'page_updated',
      page,
    }));
  },
});

export const editTriggers: Trigger[] = [pageUpdated, anyPageEvent];
