import { z } from 'zod';
import type { App } from '../../../engine/toolkit/app.ts';
import { path } from '../../../engine/toolkit/path.ts';
import { defineTool, type Tool, type ToolData } from '../../../engine/toolkit/tool.ts';
import { READS } from '../../shared/tags.ts';
import { type List, send } from '../api.ts';
import { anyObject, databaseId, flag, paging, text, unused } from '../fields.ts';
import { listOf, pageSchema } from '../shapes.ts';
import { listView, rowView } from '../views.ts';
import { columnIn, dataSourceId, dataSourceOf } from './sources.ts';

const TIMES = ['created_time', 'last_edited_time'];

const sorts = z
  .array(
    z
      .strictObject({
        property: text,
        direction: z.enum(['ascending', 'descending']),
        timestamp: z.enum(TIMES).describe('Instead of property.'),
        property_name: text.describe('The same as property.'),
        ascending: flag.describe('Instead of direction.'),
      })
      .partial()
      .refine((sort) => sort.property ?? sort.property_name ?? sort.timestamp, 'must have a property.')
      .transform(({ property, property_name, timestamp, ascending, direction }) => {
        const by = timestamp ?? property ?? property_name ?? '';
        const key = !property && TIMES.includes(by) ? 'timestamp' : 'property';
        return { [key]: by, direction: direction ?? (ascending === false ? 'descending' : 'ascending') };
      }),
  )
  .optional();

const filter = anyObject
  .transform((given) => (Object.keys(given).length > 0 ? given : undefined))
  .optional()
  .describe(
    'As in Notion\'s API, keyed by the column\'s type: {"property": "Status", "status": {"equals": "Done"}}, {"property": "Due", "date": {"before": "2026-01-31"}}, or {"and": [...]}, {"or": [...]}.',
  );

const querying = { tags: READS, scopes: [], output: () => listOf(pageSchema), forAgent: listView(rowView) };

export function queryRows(
  app: App,
  source: string,
  body: ToolData,
  filter_properties?: string[],
): Promise<List> {
  return send(app, {
    method: 'POST',
    path: path`/v1/data_sources/${source}/query`,
    query: { filter_properties },
    body,
  });
}

const queryDatabase = defineTool({
  ...querying,
  slug: 'NOTION_QUERY_DATABASE',
  description: 'List the rows of a database with their values, sorted if you like.',
  keywords: 'read show get all entries records items tasks table tracker board export',
  input: () => z.strictObject({ database_id: databaseId, sorts, ...paging(100) }),
  run: async ({ database_id, ...body }, app) => queryRows(app, await dataSourceId(app, database_id), body),
});

const queryWithFilter = defineTool({
  ...querying,
  slug: 'NOTION_QUERY_DATABASE_WITH_FILTER',
  description:
    "Find the rows of a database that match conditions on their columns. NOTION_FETCH_DATABASE gives the columns' types.",
  keywords:
    'search which where only status overdue due assigned open entries records items tasks table tracker',
  input: () =>
    z.strictObject({
      database_id: databaseId,
      filter,
      sorts,
      ...paging(100),
      composio_execution_message: unused,
    }),
  run: async ({ database_id, composio_execution_message: _, ...body }, app) =>
    queryRows(app, await dataSourceId(app, database_id), body),
});

const queryDataSource = defineTool({
  ...querying,
  slug: 'NOTION_QUERY_DATA_SOURCE',
  description: 'Query one data source of a database, and return only some of its columns if you like.',
  keywords: 'datasource select fields',
  input: () =>
    z.strictObject({
      data_source_id: databaseId,
      filter,
      sorts,
      filter_properties: z.array(text).optional().describe('The names or ids of the columns to return.'),
      ...paging(100),
    }),
  async run({ data_source_id, filter_properties, ...body }, app) {
    const { id, properties = {} } = await dataSourceOf(app, data_source_id);
    const wanted = filter_properties?.map((name) => decodeURIComponent(columnIn(properties, name)[1].id));
    return queryRows(app, id, body, wanted);
  },
});

export const queryTools: Tool[] = [queryDatabase, queryWithFilter, queryDataSource];
