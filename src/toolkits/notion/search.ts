import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { type List, send } from './api.ts';
import { paging, unused } from './fields.ts';
import { listOf, pageSchema } from './shapes.ts';
import { foundView, listView } from './views.ts';

const query = z.string().optional().describe('Words of the title. Without it, everything is listed.');

/** Search knows a database by its data sources, whose ids every database tool takes. */
export function search(app: App, kind: 'page' | 'database' | undefined, options: ToolData): Promise<List> {
  const filter = kind && { property: 'object', value: kind === 'page' ? 'page' : 'data_source' };
  return send(app, { method: 'POST', path: '/v1/search', body: { filter, ...options } });
}

const searchPages = defineTool({
  slug: 'NOTION_SEARCH_NOTION_PAGE',
  description:
    'Search pages or databases by title, to get their ids. Only those shared with this account are found, and their text is not searched.',
  keywords: 'find look up locate where doc document note wiki named called about recently edited',
  tags: READS,
  scopes: [],
  input: () =>
    z.strictObject({
      query,
      filter_value: z.enum(['page', 'database']).default('page'),
      direction: z
        .enum(['ascending', 'descending'])
        .optional()
        .describe('Sort by last edit instead of relevance.'),
      timestamp: z.literal('last_edited_time').optional(),
      filter_property: z.literal('object').optional(),
      filter_properties: z.array(z.string()).optional().describe('Return only these properties of a page.'),
      ...paging(25),
    }),
  output: () => listOf(pageSchema),
  async run(
    { filter_value, direction, timestamp, filter_property: _, filter_properties: wanted, ...options },
    app,
  ) {
    const sort = (direction ?? timestamp) && {
      timestamp: 'last_edited_time',
      direction: direction ?? 'descending',
    };
    const found = await search(app, filter_value, { sort, ...options });
    if (!wanted?.length) return found;
    const results = found.results.map(({ properties = {}, ...page }) => {
      const kept = Object.entries(properties).filter(
        ([name, { id }]) => id === 'title' || wanted.includes(name) || wanted.includes(id),
      );
      return { ...page, properties: Object.fromEntries(kept) };
    });
    return { ...found, results };
  },
  forAgent: listView(foundView),
});

const fetchData = defineTool({
  slug: 'NOTION_FETCH_DATA',
  description: 'List the databases, the pages, or both, that are shared with this account.',
  keywords: 'show browse all everything workspace available access which tables have',
  tags: READS,
  scopes: [],
  input: () =>
    z.strictObject({
      fetch_type: z.enum(['pages', 'databases', 'all']).default('all'),
      query,
      ...paging(100),
      original_page_size: unused,
      page_size_was_capped: unused,
    }),
  output: () => listOf(pageSchema),
  run: ({ fetch_type, query, page_size, start_cursor }, app) =>
    search(app, ({ pages: 'page', databases: 'database', all: undefined } as const)[fetch_type], {
      query,
      page_size,
      start_cursor,
    }),
  forAgent: listView(foundView),
});

export const searchTools: Tool[] = [searchPages, fetchData];
