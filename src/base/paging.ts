import type { SelectQueryBuilder } from 'kysely';
import { z } from 'zod';
import { type Order, readPage } from './database/pages.ts';

export const pageLimit = z.coerce
  .number()
  .int()
  .min(1)
  .max(1000)
  .default(100)
  .describe('The most items. A page of large ones has fewer, so follow has_more');

export const pageQuery = z.strictObject({
  limit: pageLimit,
  after: z.string().optional().describe('The id of the last item of the previous page'),
});

export type PageQuery = z.output<typeof pageQuery>;

export interface List<Item> {
  object: 'list';
  data: Item[];
  has_more: boolean;
}

export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<List<Item>> {
  return z.object({ object: z.literal('list'), data: z.array(item), has_more: z.boolean() });
}

/** The first page of a list that is in memory. */
export function toList<Item>(rows: Item[], limit: number): List<Item> {
  return { object: 'list', data: rows.slice(0, limit), has_more: rows.length > limit };
}

export function mapList<Row, Item>(list: List<Row>, present: (row: Row) => Item): List<Item> {
  return { ...list, data: list.data.map(present) };
}

export function newestFirst<Tables, Table extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Table, Row>,
  page: PageQuery,
): Promise<List<Row>> {
  return listBy(query, 'id', 'desc', page);
}

/** A page in the order of one unique column. `after` is a value of that column. */
export async function listBy<Tables, Table extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Table, Row>,
  column: string,
  direction: Order['direction'],
  { limit, after }: { limit: number; after?: string | number | undefined },
): Promise<List<Row>> {
  const page = { limit, after: after === undefined ? undefined : [after] };
  const { rows, hasMore } = await readPage(query, { columns: [column], direction }, page);
  return { object: 'list', data: rows, has_more: hasMore };
}
