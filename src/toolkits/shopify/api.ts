import type { z } from 'zod';
import { type App, AppRefusal } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { id, pageSize, text } from '../builder/fields.ts';
import type { Outline } from '../builder/outline.ts';
import { at } from '../builder/replies.ts';
import { toolDefiner } from '../builder/tool.ts';

export const defineTool = toolDefiner({ sendGraphql });

/** Shopify answers 200 for a missing object, and for a refused change. So each mutation selects `userErrors`. */
async function sendGraphql(app: App, query: string, variables: ToolData, field: string): Promise<ToolData> {
  const reply = await app({ method: 'POST', path: '/graphql.json', body: { query, variables } });
  const value = at(reply.body, 'data', field);
  if (!value) throw new AppRefusal(`Shopify has no such ${field}, or the app may not see it.`, reply);
  const problems = at(value, 'userErrors');
  if (Array.isArray(problems) && problems.length > 0) {
    throw new AppRefusal(`Shopify refused the change: ${JSON.stringify(problems)}`, reply);
  }
  return { [field]: value };
}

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
