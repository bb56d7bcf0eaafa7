import { z } from 'zod';
import { isJsonObject } from '../../base/json.ts';
import type { App } from '../../engine/toolkit/app.ts';
import { pathSegment } from '../../engine/toolkit/path.ts';
import type { Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { invalidArguments } from '../builder/fields.ts';
import { hasStatus } from '../builder/replies.ts';
import { defineTool, getPage, ignoringOtherKind } from './api.ts';
import { toBlocks } from './content/block-arguments.ts';
import { readValue } from './databases/read-values.ts';
import { dataSourceId, dataSourceOf } from './databases/sources.ts';
import { changesTo, valuesArgument } from './databases/write-values.ts';
import { anyId, databaseId, flag, iconAndCover, markdown, pageId, paging } from './fields.ts';
import { createPage, titleProperty } from './new-page.ts';
import { pageSchema } from './schemas.ts';
import { pageView } from './views.ts';

/** An id does not say whether it is a page's or a database's. */
async function parentWith(app: App, id: string): Promise<ToolData> {
  if (await getPage(app, id).catch(ignoringOtherKind)) return { page_id: id };
  const source = await dataSourceOf(app, id).catch((error) => {
    if (!hasStatus(error, 400, 404)) throw error;
    throw invalidArguments(
      `This account sees no page or database ${id}. If it exists, a person must share it with the integration.`,
    );
  });
  return { data_source_id: source.id };
}

const create = defineTool({
  slug: 'NOTION_CREATE_NOTION_PAGE',
  description: 'Create a page under another page or in a database, with a title and a body in Markdown.',
  keywords: 'new make write up draft start save document doc note meeting notes wiki subpage',
  examples:
    'create a page; write a new doc; start a meeting notes page; add a subpage; save this as a note; ' +
    'write it up in the wiki; make a page under another; document this; jot down notes; ' +
    'save the summary; put this into a new doc; publish a guide to the wiki; draft a brief or spec; ' +
    'add a new page to the knowledge base',
  effect: 'create',
  input: () => ({
    parent_id: anyId.describe('The id or link of the page or database to put it in.'),
    title: z.string(),
    markdown: markdown.optional(),
    ...iconAndCover,
  }),
  output: () => pageSchema,
  async run({ parent_id, title, markdown, ...rest }, app) {
    const blocks = await toBlocks(markdown);
    return createPage(
      app,
      { parent: await parentWith(app, parent_id), properties: titleProperty(title), ...rest },
      blocks,
    );
  },
  forAgent: pageView,
});

const retrieve = defineTool({
  slug: 'NOTION_RETRIEVE_PAGE',
  description: "Get a page's title, properties, parent, link and last edit time, without its body.",
  keywords: 'show details info metadata when edited',
  examples: 'when was the page last edited; who created the page; get the properties of a page',
  request: 'GET /pages/{page_id}',
  input: () => ({ page_id: pageId }),
  output: () => pageSchema,
  forAgent: pageView,
});

const update = defineTool({
  slug: 'NOTION_UPDATE_PAGE',
  description: 'Rename a page, or change its icon, cover or properties. Its body is left alone.',
  keywords: 'edit set title retitle emoji banner image',
  examples:
    'rename the page; change the title of the doc; set the page icon; change the cover; ' +
    'update page properties; call the page something else; give the page a new name',
  tags: ['updateHint', 'idempotentHint', 'openWorldHint', 'destructiveHint'],
  request: 'PATCH /pages/{page_id}',
  input: () => ({
    page_id: pageId,
    properties: valuesArgument.optional().describe('New values by name, such as {"title": "New name"}.'),
    ...iconAndCover,
    archived: flag.describe('True moves it to the trash, and false restores it.'),
  }),
  output: () => pageSchema,
  resolve: async ({ properties, archived, ...args }, app) => ({
    properties: await changesTo(app, args.page_id, properties),
    in_trash: archived,
    ...args,
  }),
  forAgent: pageView,
});

const archive = defineTool({
  slug: 'NOTION_ARCHIVE_NOTION_PAGE',
  description: 'Move a page or a database row to the trash, or restore it from there.',
  keywords: 'delete remove discard get rid unarchive undelete recover doc entry',
  examples:
    'delete the page; archive an old doc; trash the page; delete a row from the database; ' +
    'remove an entry; restore a deleted page',
  effect: 'delete',
  request: 'PATCH /pages/{page_id}',
  input: () => ({ page_id: pageId, archive: z.boolean().default(true).describe('False restores it.') }),
  output: () => pageSchema,
  body: ({ archive }) => ({ in_trash: archive }),
  forAgent: pageView,
});

const move = defineTool({
  slug: 'NOTION_MOVE_PAGE',
  description: 'Move a page under another page or into a database.',
  keywords: 'relocate reparent reorganize nest put folder doc',
  examples: 'move the page under another; put the doc in a different section; change the parent of a page',
  effect: 'update',
  request: 'POST /pages/{page_id}/move',
  input: () => ({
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
  async resolve({ page_id, parent: { page_id: under, database_id, data_source_id } }, app) {
    if (under) return { page_id, parent: { type: 'page_id', page_id: under } };
    const source = database_id ? await dataSourceId(app, database_id) : data_source_id;
    return { page_id, parent: { type: 'data_source_id', data_source_id: source } };
  },
  forAgent: pageView,
});

const getProperty = defineTool({
  slug: 'NOTION_GET_PAGE_PROPERTY_ACTION',
  description:
    'Get one property of a page in full. Use it for a relation, rollup or list of people with more than 25 entries.',
  keywords: 'read field value cell linked related',
  request: 'GET /pages/{page_id}/properties/{property_id}',
  input: () => ({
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
  async resolve(args, app) {
    const { properties = {} } = await getPage(app, args.page_id);
    const found = Object.entries(properties).find(([name, { id }]) => [name, id].includes(args.property_id));
    // Notion gives ids that are already encoded for a URL.
    return found ? { ...args, property_id: decodeURIComponent(found[1].id) } : args;
  },
  forAgent({ results, next_cursor, property_item, ...single }) {
    if (!Array.isArray(results)) return { type: single.type, value: readValue(single) };
    const rollup = isJsonObject(property_item) &&
      property_item.type === 'rollup' && { value: readValue(property_item) };
    return { next_cursor, ...rollup, results: results.map(readValue) };
  },
});

export const pageTools: Tool[] = [create, retrieve, update, archive, move, getProperty];
