import type { z } from 'zod';
import { AppRefusal } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { id, pageSize, text } from '../shared/rest/fields.ts';
import type { Outline } from '../shared/rest/outline.ts';
import { at } from '../shared/rest/replies.ts';
import { type Arguments, type InputFor, type RestTool, restTool } from '../shared/rest/tool.ts';
import { isObject } from '../shared/views.ts';

const ENDPOINT = 'POST /graphql.json';

type Endpoint = typeof ENDPOINT;

interface GraphTool<Input extends InputFor<Endpoint>>
  extends Pick<
    RestTool<Endpoint, Input>,
    'slug' | 'description' | 'keywords' | 'scopes' | 'effect' | 'input'
  > {
  /** The operation up to the field that it asks for, such as `query($id: ID!) { product(id: $id)`. */
  operation: string;
  variables?(args: Arguments<Input>): object;
  /** That field, and what to select of it. */
  output: Outline;
}

/** Lists inside a result hold at most this many, and their `pageInfo` says if there are more. */
const INNER_PAGE = '(first: 100)';

export const MONEY = { amount: String, currencyCode: String };

export const pageOf = (node: Outline): Outline => ({
  nodes: [node],
  pageInfo: { hasNextPage: Boolean, endCursor: String },
});

export const paging = lazily(() => ({
  limit: pageSize(250).default(25),
  page_info: text("The last result's pageInfo.endCursor.").optional(),
}));

/** The admin's addresses show a bare number, and the API wants it as a global id. */
export function globalId(type: string): z.ZodType<string, string | number> {
  return id(`The ${type.toLowerCase()}'s id: a number, or gid://shopify/${type}/NUMBER.`).transform(
    (given) => (given.startsWith('gid://') ? given : `gid://shopify/${type}/${given}`),
  );
}

/** A search in Shopify's syntax, from the caller's own and conditions such as `['vendor:', 'Acme']`. */
export function searchOf(query: string | undefined, ...conditions: [string, string | undefined][]): string {
  const terms = conditions.flatMap(([field, value]) =>
    value ? `${field}"${value.replace(/["\\]/g, '\\$&')}"` : [],
  );
  return [...(query ? [`(${query})`] : []), ...terms].join(' AND ');
}

/** A tool that is one GraphQL operation. It selects what its output outlines, so the two cannot drift apart. */
export function graphTool<Input extends InputFor<Endpoint>>({
  operation,
  variables,
  effect = 'read',
  ...tool
}: GraphTool<Input>): Tool {
  const [[field, selected]] = Object.entries(tool.output) as [[string, Outline]];
  const wanted =
    effect === 'read' ? selected : { ...selected, userErrors: [{ field: [String], message: String }] };
  return restTool<Endpoint, Input>({
    ...tool,
    request: ENDPOINT,
    effect,
    body: (_rest, args) => ({ query: `${operation} ${selectionOf(wanted)} }`, variables: variables?.(args) }),
    result(body, reply) {
      const value = at(body, 'data', field);
      if (!value) throw new AppRefusal(`Shopify has no such ${field}, or the app may not see it.`, reply);
      const problems = at(value, 'userErrors');
      if (Array.isArray(problems) && problems.length > 0) {
        throw new AppRefusal(`Shopify refused the change: ${JSON.stringify(problems)}`, reply);
      }
      return { [field]: value };
    },
  });
}

function selectionOf(outline: Outline): string {
  const fields = Object.entries(outline).map(([name, part]) => {
    const inner = Array.isArray(part) ? part[0] : part;
    if (!isObject(inner)) return name;
    return `${name}${'nodes' in inner ? INNER_PAGE : ''} ${selectionOf(inner as Outline)}`;
  });
  return `{ ${fields.join(' ')} }`;
}
