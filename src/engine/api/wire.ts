import type { SelectQueryBuilder } from 'kysely';
import { z } from 'zod';
import { totalOf } from './totals.ts';

// What Composio's routes share.

const MAX_PAGE = 1000;

export const userId = z.string().min(1).max(256);

/** A list in a query: its values joined by commas. */
export const listParam = z
  .string()
  .transform((text) =>
    text
      .split(',')
      .map((each) => each.trim())
      .filter(Boolean),
  )
  .optional();

export const flagParam = z.stringbool().optional();

/** Not strict, since the SDKs send filters of many ages. A limit that is too high is lowered, as they expect. */
export const pageParams = z.object({
  limit: z.coerce.number().int().min(1).optional(),
  cursor: z
    .string()
    .transform((text) => Number(Buffer.from(text, 'base64url').toString()))
    .pipe(z.int('must be the next_cursor of an earlier page.').min(0))
    .optional(),
});

type PageParams = z.output<typeof pageParams>;

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
  total_pages: number;
  current_page: number;
  total_items: number;
}

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  const count = z.int();
  return z.object({
    items: z.array(item),
    next_cursor: z.string().nullable(),
    total_pages: count,
    current_page: count,
    total_items: count,
  });
}

/** Only the items of the page are presented, which may be costly. */
export function paged<Row, Item>(
  rows: Row[],
  params: PageParams,
  present: (row: Row) => Item,
  usualSize = 20,
): Page<Item> {
  const { offset, size } = windowOf(params, usualSize);
  return page(rows.slice(offset, offset + size).map(present), rows.length, offset, size);
}

export async function pagedRows<Tables, Table extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Table, Row>,
  params: PageParams,
): Promise<Page<Row>> {
  const { offset, size } = windowOf(params, 20);
  const rows = (await query
    .limit(size + 1)
    .offset(offset)
    .execute()) as Row[];
  // The rows decide whether there is a next page, since a large total may be a little old.
  const seen = offset + rows.length;
  if (rows.length > size)
    return page(rows.slice(0, size), Math.max(seen, await totalOf(query)), offset, size);
  const isPastTheEnd = rows.length === 0 && offset > 0;
  return page(rows, isPastTheEnd ? Math.min(seen, await totalOf(query)) : seen, offset, size);
}

/** Composio's Python client sends null for much that it leaves unset. */
export function withoutNulls(value: unknown, depth = 2): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) =>
      field === null || field === undefined ? [] : [[key, withoutNulls(field, depth - 1)]],
    ),
  );
}

export function nullsAllowed<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((body) => withoutNulls(body), schema);
}

function windowOf({ limit, cursor = 0 }: PageParams, usualSize: number): { offset: number; size: number } {
  return { offset: cursor, size: Math.min(limit ?? usualSize, MAX_PAGE) };
}

function page<Item>(items: Item[], total: number, offset: number, size: number): Page<Item> {
  return {
    items,
    next_cursor: offset + size < total ? Buffer.from(String(offset + size)).toString('base64url') : null,
    total_pages: Math.ceil(total / size),
    current_page: Math.floor(offset / size) + 1,
    total_items: total,
  };
}
