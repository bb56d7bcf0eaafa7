import { z } from 'zod';
import { isoTime } from '../../../base/clock.ts';
import type { App } from '../../../engine/toolkit/app.ts';
import { path } from '../../../engine/toolkit/path.ts';
import { defineTrigger, type Poll, type Trigger } from '../../../engine/toolkit/trigger.ts';
import { childrenOf, everyItem, type Item, send } from '../api.ts';
import { commentSchema } from '../comments.ts';
import { dataSourceId } from '../databases/sources.ts';
import { blockId, databaseId, pageId } from '../fields.ts';
import { blockSchema, pageSchema } from '../schemas.ts';
import { commentTextOf } from './authorship.ts';
import { type MinuteWindow, windowStart } from './window.ts';

interface Additions<Config extends z.ZodObject> extends Pick<Trigger, 'slug' | 'description'> {
  config(): Config;
  event_type: string;
  /** The field of the payload that holds the new item, and its schema. */
  item: [string, z.ZodType];
  /** At least the items that were created at `since` or later. */
  list(config: z.output<Config>, app: App, since: number): Promise<Item[]>;
}

function additionTrigger<Config extends z.ZodObject>(definition: Additions<Config>): Trigger {
  const {
    event_type,
    item: [field, schema],
    list,
    ...facts
  } = definition;

  async function poll(
    config: z.output<Config>,
    app: App,
    { since, seen }: MinuteWindow,
    now: number,
  ): Promise<Poll<MinuteWindow>> {
    const recent = (await list(config, app, since))
      .filter(({ created_time }) => Date.parse(created_time) >= since)
      .sort((a, b) => a.created_time.localeCompare(b.created_time));
    const old = new Set(seen);
    return {
      events: recent
        .filter(({ id }) => !old.has(id))
        .map((item) => ({
          key: item.id,
          data: { event_type, [field]: item },
          text: commentTextOf(item.rich_text),
        })),
      cursor: { since: windowStart(now, since), seen: recent.map(({ id }) => id) },
    };
  }

  return defineTrigger({
    ...facts,
    scopes: [],
    payload: () => z.looseObject({ event_type: z.literal(event_type), [field]: schema }),
    start: async (config, app, now) =>
      (await poll(config, app, { since: windowStart(now), seen: [] }, now)).cursor,
    poll,
  });
}

export const additionTriggers: Trigger[] = [
  additionTrigger({
    slug: 'NOTION_PAGE_ADDED_TO_DATABASE',
    description: 'A row is created in a database.',
    config: () => z.strictObject({ database_id: databaseId }),
    event_type: 'page_added',
    item: ['page', pageSchema],
    async list({ database_id }, app, since) {
      const source = await dataSourceId(app, database_id);
      const filter = { timestamp: 'created_time', created_time: { on_or_after: isoTime(since) } };
      const sorts = [{ timestamp: 'created_time', direction: 'ascending' }];
      const query = { method: 'POST', path: path`/v1/data_sources/${source}/query` } as const;
      return Array.fromAsync(
        everyItem((paging) => send(app, { ...query, body: { filter, sorts, ...paging } })),
      );
    },
  }),
  additionTrigger({
    slug: 'NOTION_PAGE_ADDED_TRIGGER',
    description: 'A subpage is created directly under a page.',
    config: () => z.strictObject({ parent_page_id: pageId }),
    event_type: 'page_added',
    item: ['block', blockSchema],
    list: async ({ parent_page_id }, app) =>
      (await Array.fromAsync(childrenOf(app, parent_page_id))).filter(({ type }) => type === 'child_page'),
  }),
  additionTrigger({
    slug: 'NOTION_COMMENTS_ADDED_TRIGGER',
    description: 'Someone comments on a page or on a block. Comments on the blocks inside it are not seen.',
    config: () => z.strictObject({ block_id: blockId }),
    event_type: 'comment_added',
    item: ['comment', commentSchema],
    list: ({ block_id }, app) =>
      Array.fromAsync(
        everyItem((paging) =>
          send(app, { method: 'GET', path: '/v1/comments', query: { block_id, ...paging } }),
        ),
      ),
  }),
];
