import { type SelectQueryBuilder, sql } from 'kysely';
import { z } from 'zod';

export const pageLimit = z.coerce.number().int().min(1).max(1000).default(100);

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

/** Makes a page from up to `limit + 1` rows; the extra row shows that there are more. */
export function toList<Item>(rows: Item[], limit: number): List<Item> {
  return { object: 'list', data: rows.slice(0, limit), has_more: rows.length > limit };
}

export function mapList<Row, Item>(list: List<Row>, present: (row: Row) => Item): List<Item> {
  return { ...list, data: list.data.map(present) };
}

export async function newestFirst<Tables, Table extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Table, Row>,
  { limit, after }: PageQuery,
): Promise<List<Row>> {
  const id = sql.ref<string>('id');
  const remaining = after === undefined ? query : query.where(id, '<', after);
  const rows = await remaining
    .orderBy(id, 'desc')
    .limit(limit + 1)
    .execute();
  return toList(rows as Row[], limit);
}
