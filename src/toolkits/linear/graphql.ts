import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { type App, AppRefusal } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { pagesOf } from '../shared/pages.ts';
import { isObject } from '../shared/views.ts';
import { unexpectedReply } from './errors.ts';

// Documents are built only from this toolkit's own text. Every value goes in a variable.

const OPTIONAL_MARK = '#optional';
const LARGEST_PAGE = 250;

/** A field's arguments by name, each with its GraphQL type. One whose value is undefined is left out. */
type Arguments = Record<string, [type: string, value: unknown]>;

/** A list of Linear's: at the top of the API, or within one team or issue. */
export interface Connection {
  within?: { kind: 'team' | 'issue' | 'project'; id: string } | undefined;
  field: string;
  arguments?: Arguments;
}

export interface Paging {
  first: number;
  after?: string | undefined;
}

const pageSchema = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(z.record(z.string(), z.unknown())),
});

export async function send(app: App, query: string, variables: ToolData = {}): Promise<ToolData> {
  const { body } = await app({ method: 'POST', path: '/graphql', body: { query, variables } });
  if (!isObject(body) || !isObject(body.data)) throw unexpectedReply();
  return body.data;
}

/**
 * Marks fields that a result can do without. One unknown field fails a whole request, before any of it runs. Linear's
 * schema has no versions and its emulator has only a part, so a request that fails this way is sent again without them.
 */
export function optional(fields: string): string {
  return `\n${fields} ${OPTIONAL_MARK}\n`;
}

export function isOutsideSchema(error: unknown): boolean {
  const complaint =
    /answered 400: (Cannot query field|Unknown (argument|type)|Variable .* is not defined by type)/;
  return error instanceof AppRefusal && complaint.test(error.message);
}

export async function fetchOne(app: App, kind: string, id: string, fields: string): Promise<ToolData> {
  const data = await operate(app, 'query', { id: ['String!', id] }, `${kind}(id: $id) { ${fields} }`);
  return found(data, kind, id);
}

export async function fetchViewer(app: App, fields: string): Promise<ToolData> {
  return found(await send(app, `{ viewer { ${fields} } }`), 'viewer', 'me');
}

export async function fetchPage(
  app: App,
  { within, field, arguments: more }: Connection,
  fields: string,
  { first, after }: Paging,
): Promise<z.output<typeof pageSchema>> {
  const args: Arguments = { ...more, first: ['Int', first], after: ['String', after] };
  const list = `${call(field, args)} { pageInfo { hasNextPage endCursor } nodes { ${fields} } }`;
  const selection = within ? `${within.kind}(id: $id) { ${list} }` : list;
  const data = await operate(app, 'query', { ...args, id: ['String!', within?.id] }, selection);
  const page = pageSchema.safeParse((within ? found(data, within.kind, within.id) : data)[field]);
  if (!page.success) throw unexpectedReply();
  return page.data;
}

export async function fetchAll(
  app: App,
  connection: Connection,
  fields: string,
  first = LARGEST_PAGE,
): Promise<ToolData[]> {
  const pages = pagesOf(
    'Linear',
    (after) => fetchPage(app, connection, fields, { first, after }),
    ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
  );
  return (await Array.fromAsync(pages)).flatMap(({ nodes }) => nodes);
}

/** Returns the mutation's payload: `success`, and the `fields` that were asked for. */
export async function mutate(app: App, name: string, args: Arguments, fields = ''): Promise<ToolData> {
  const payload = (await operate(app, 'mutation', args, `${call(name, args)} { success ${fields} }`))[name];
  if (isObject(payload) && payload.success === true) return payload;
  throw new TollgateError('app_error', `Linear did not carry out ${name}, and gave no reason.`);
}

async function operate(
  app: App,
  kind: 'query' | 'mutation',
  args: Arguments,
  selection: string,
): Promise<ToolData> {
  const declarations = given(args).map(([name, [type]]) => `$${name}: ${type}`);
  const document = `${kind}(${declarations.join(', ')}) { ${selection} }`;
  const variables = Object.fromEntries(given(args).map(([name, [, value]]) => [name, value]));
  try {
    return await send(app, document, variables);
  } catch (error) {
    const required = document.split('\n').filter((line) => !line.endsWith(OPTIONAL_MARK));
    if (!isOutsideSchema(error) || !document.includes(OPTIONAL_MARK)) throw error;
    return send(app, required.join('\n'), variables);
  }
}

function call(field: string, args: Arguments): string {
  const passed = given(args).map(([name]) => `${name}: $${name}`);
  return `${field}(${passed.join(', ')})`;
}

function given(args: Arguments): [string, Arguments[string]][] {
  return Object.entries(args).filter(([, [, value]]) => value !== undefined);
}

function found(data: ToolData, kind: string, id: string): ToolData {
  const entity = data[kind];
  if (isObject(entity)) return entity;
  throw new TollgateError('app_error', `Linear has no ${kind} "${id}" that this account can see.`);
}
