import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { path, pathSegment } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { CREATES, READS, UPDATES } from '../shared/tags.ts';
import { isObject } from '../shared/views.ts';
import { getPage, hasStatus, send, unlessOtherKind } from './api.ts';
import { toBlocks } from './content/block-arguments.ts';
import { readValue } from './databases/read-values.ts';
import { dataSourceId, dataSourceOf } from './databases/sources.ts';
import { changesTo, valuesArgument } from './databases/write-values.ts';
import { invalid } from './errors.ts';
import { anyId, databaseId, flag, looks, markdown, pageId, paging } from './fields.ts';
import { createPage, titled } from './new-page.ts';
import { pageSchema } from './shapes.ts';
import { pageView } from './views.ts';

/** An id does not say whether it is a page's or a database's. */
async function parentWith(app: App, id: string): Promise<ToolData> {
  if (await getPage(app, id).catch(unlessOtherKind)) return { page_id: id };
  const source = await dataSourceOf(app, id).catch((error) => {
    if (!hasStatus(error, 400, 404)) throw error;
    throw invalid(
      `This account sees no page or database ${id}. If it exists, a person must share it with the integration.`,
    );
  });
  return { data_source_id: source.id };
}

const create = defineTool({
  slug: 'NOTION_CREATE_NOTION_PAGE',
  description: 'Create a page under another page or in a database, with a title and a body in Markdown.',
  keywords: 'new make write up draft start save document doc note meeting notes wiki subpage',
  tags: CREATES,
  scopes: [],
  input: () =>
    z.strictObject({
      parent_id: anyId.describe('The id or link of the page or database to put it in.'),
      title: z.string(),
      markdown: markdown.optional(),
      ...looks,
    }),
  output: () => pageSchema,
  async run({ parent_id, title, markdown, ...rest }, app) {
    const blocks = await toBlocks(markdown);
    return createPage(
      app,
      { parent: await parentWith(app, parent_id), properties: titled(title), ...rest },
      blocks,
    );
  },
  forAgent: pageView,
});

const retrieve = defineTool({
  slug: 'NOTION_RETRIEVE_PAGE',
  description: "Get a page's title, properties, parent, link and last edit time, without its body.",
  keywords: 'show details info metadata when edited',
  tags: READS,
  scopes: [],
  input: () => z.strictObject({ page_id: pageId }),
  output: () => pageSchema,
  run: ({ page_id }, app) => getPage(app, page_id),
  forAgent: pageView,
});

const update = defineTool({
  slug: 'NOTION_UPDATE_PAGE',
  description: 'Rename a page, or change its icon, cover or properties. Its body is left alone.',
  keywords: 'edit set title retitle emoji banner image',
  tags: [...UPDATES, 'destructiveHint'],
  scopes: [],
  input: () =>
    z.strictObject({
      page_id: pageId,
      properties: valuesArgument.optional().describe('New values by name, such as {"title": "New name"}.'),
      ...looks,
      archived: flag.describe('True moves it to the trash, and false restores it.'),
    }),
  output: () => pageSchema,
  async run({ page_id, properties, archived, ...rest }, app) {
    const body = { properties: await changesTo(app, page_id, properties), in_trash: archived, ...rest };
    return send(app, { method: 'PATCH', path: path`/v1/pages/${page_id}`, body });
  },
  forAgent: pageView,
});

const archive = defineTool({
  slug: 'NOTION_ARCHIVE_NOTION_PAGE',
  description: 'Move a page or a database row to the trash, or restore it from there.',
  keywords: 'delete remove discard get rid unarchive undelete recover doc entry',
  tags: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  scopes: [],
  input: () =>
    z.strictObject({ page_id: pageId, archive: z.boolean().default(true).describe('False restores it.') }),
  output: () => pageSchema,
  run: ({ page_id, archive }, app) =>
    send(app, { method: 'PATCH', path: path`/v1/pages/${page_id}`, body: { in_trash: archive } }),
  forAgent: pageView,
});

const move = defineTool({
  slug: 'NOTION_MOVE_PAGE',
  description: 'Move a page under another page or into a database.',
  keywords: 'relocate reparent reorganize nest put folder doc',
  tags: UPDATES,
  scopes: [],
  input: () =>
    z.strictObject({
      page_id: pageId,
      parent: z
        .strictObject({
          type: z.string(),
          page_id: pageId,
          database_id: databaseId,
          data_source_id: databaseId,
        })
        .partial()
        .refine(
          ({ page_id, database_id, data_source_id }) =>
            [page_id, database_id, data_source_id].filter(Boolean).length === 1,
          'must have one of page_id, database_id and data_source_id.',
        ),
    }),
  output: () => pageSchema,
  async run({ page_id, parent: { page_id: under, database_id, data_source_id } }, app) {
    const parent = under
      ? { type: 'page_id', page_id: under }
      : {
          type: 'data_source_id',
          data_source_id: database_id ? await dataSourceId(app, database_id) : data_source_id,
        };
    return send(app, { method: 'POST', path: path`/v1/pages/${page_id}/move`, body: { parent } });
  },
  forAgent: pageView,
});

const getProperty = defineTool({
  slug: 'NOTION_GET_PAGE_PROPERTY_ACTION',
  description:
    'Get one property of a page in full. Use it for a relation, rollup or list of people with more than 25 entries.',
  keywords: 'read field value cell linked related',
  tags: READS,
  scopes: [],
  input: () =>
    z.strictObject({
      page_id: pageId,
      property_id: pathSegment.describe("The property's name or id."),
      ...paging(100),
    }),
  output: () =>
    z.looseObject({
      type: z.string(),
      results: z.array(z.looseObject({})).optional(),
      next_cursor: z.string().nullish(),
    }),
  async run({ page_id, property_id, ...query }, app) {
    const { properties = {} } = await getPage(app, page_id);
    const found = Object.entries(properties).find(([name, { id }]) => [name, id].includes(property_id));
    // Notion gives ids that are already encoded for a URL.
    const id = found ? decodeURIComponent(found[1].id) : property_id;
    return send(app, { method: 'GET', path: path`/v1/pages/${page_id}/properties/${id}`, query });
  },
  forAgent({ results, next_cursor, property_item, ...single }) {
    if (!Array.isArray(results)) return { type: single.type, value: readValue(single) };
    const rollup = isObject(property_item) &&
      property_item.type === 'rollup' && { value: readValue(property_item) };
    return { next_cursor, ...rollup, results: results.map(readValue) };
  },
});

export const pageTools: Tool[] = [create, retrieve, update, archive, move, getProperty];
