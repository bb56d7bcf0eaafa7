import { z } from 'zod';
import { path } from '../../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../../engine/toolkit/tool.ts';
import { CREATES, READS, UPDATES } from '../../shared/tags.ts';
import { getPage, send } from '../api.ts';
import { blockArgument, toBlocks } from '../content/block-arguments.ts';
import { databaseId, flag, looks, markdown, pageId } from '../fields.ts';
import { createPage } from '../new-page.ts';
import { pageSchema } from '../shapes.ts';
import { rowView } from '../views.ts';
import { dataSourceOf } from './sources.ts';
import { changesTo, toProperties, valuesArgument } from './write-values.ts';

const rowId = pageId.describe("The row's id or link.");

const insertRow = defineTool({
  slug: 'NOTION_INSERT_ROW_DATABASE',
  description: 'Add a row to a database, with plain values for its columns and an optional body in Markdown.',
  keywords: 'create new log record entry item task card lead contact table tracker board list crm',
  tags: CREATES,
  scopes: [],
  input: () =>
    z.strictObject({
      database_id: databaseId,
      properties: valuesArgument.optional(),
      markdown: markdown.optional(),
      child_blocks: z.array(blockArgument).optional().describe('Instead of markdown, or to follow it.'),
      ...looks,
    }),
  output: () => pageSchema,
  async run({ database_id, properties: values = [], markdown, child_blocks, ...rest }, app) {
    const blocks = await toBlocks(markdown, child_blocks);
    const source = await dataSourceOf(app, database_id);
    const properties = await toProperties(app, source.properties ?? {}, values);
    return createPage(app, { parent: { data_source_id: source.id }, properties, ...rest }, blocks);
  },
  forAgent: rowView,
});

const fetchRow = defineTool({
  slug: 'NOTION_FETCH_ROW',
  description: 'Get the values of one database row.',
  keywords: 'read show record entry item task card fields',
  tags: READS,
  scopes: [],
  input: () => z.strictObject({ page_id: rowId }),
  output: () => pageSchema,
  run: ({ page_id }, app) => getPage(app, page_id),
  forAgent: rowView,
});

const updateRow = defineTool({
  slug: 'NOTION_UPDATE_ROW_DATABASE',
  description:
    'Change values of a database row, such as its status, owner or due date. Only the columns given change.',
  keywords:
    'edit set mark done complete assign move priority record entry item task card field table tracker',
  tags: [...UPDATES, 'destructiveHint'],
  scopes: [],
  input: () =>
    z.strictObject({
      row_id: rowId,
      properties: valuesArgument.optional(),
      ...looks,
      delete_row: flag.describe('Move it to the trash.'),
    }),
  output: () => pageSchema,
  async run({ row_id, properties, delete_row, ...rest }, app) {
    const body = {
      properties: await changesTo(app, row_id, properties),
      ...rest,
      in_trash: delete_row || undefined,
    };
    return send(app, { method: 'PATCH', path: path`/v1/pages/${row_id}`, body });
  },
  forAgent: rowView,
});

export const rowTools: Tool[] = [insertRow, fetchRow, updateRow];
