import type { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import { id, pageSize, text } from '../builder/fields.ts';
import type { Outline } from '../builder/outline.ts';

export const MONEY = { amount: String, currencyCode: String };

export const connectionOf = (node: Outline): Outline => ({
  nodes: [node],
  pageInfo: { hasNextPage: Boolean, endCursor: String },
});

export const paging = lazily(() => ({
  limit: pageSize(250).default(25),
  page_info: text("The last result's pageInfo.endCursor.").optional(),
}));

/** The API takes only global ids, but people see bare numbers in the addresses of Shopify's admin pages. */
export function globalId(type: string): z.ZodType<string, string | number> {
  return id(`The ${type.toLowerCase()}'s id: a number, or gid://shopify/${type}/NUMBER.`).transform(
    (given) => (given.startsWith('gid://') ? given : `gid://shopify/${type}/${given}`),
  );
}

/** Joins the caller's search, in Shopify's syntax, with conditions such as `['vendor:', 'Acme']`. */
export function searchOf(query: string | undefined, ...conditions: [string, string | undefined][]): string {
  const terms = conditions.flatMap(([field, value]) =>
    value ? `${field}"${value.replace(/["\\]/g, '\\$&')}"` : [],
  );
  return [...(query ? [`(${query})`] : []), ...terms].join(' AND ');
}
