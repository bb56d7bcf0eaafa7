import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { nested, type View, view } from '../builder/views.ts';
import { type Connection, fetchPage, type Paging } from './graphql.ts';

/** What is asked of one kind of Linear's objects. */
export interface Shape {
  /** A GraphQL selection. */
  fields: string;
  schema(): z.ZodObject;
  /** Default: an agent sees every field. */
  forAgent?: View;
}

/** The keys of a tool's definition that describe its result. */
interface Result {
  output(): z.ZodObject;
  forAgent?: View;
}

/** The resolved arguments of a list tool. `field` defaults to the key that the result's list goes under. */
type PageRequest = Paging & Partial<Connection> & { moreFields?: string };

/** The result has one object, under `key`. */
export function one(key: string, { schema, forAgent }: Shape): Result {
  return {
    output: () => z.looseObject({ [key]: schema() }),
    forAgent: forAgent && view([], { [key]: nested(forAgent) }),
  };
}

/** The tool reads one page of a list, which goes under `key`. */
export function page(
  key: string,
  { fields, schema, forAgent }: Shape,
): Result & { effect: 'read'; run(request: PageRequest, app: App): Promise<ToolData> } {
  return {
    effect: 'read',
    output: () =>
      z.looseObject({
        page_info: z.looseObject({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
        [key]: z.array(schema()),
      }),
    async run({ first, after, moreFields = '', ...connection }, app) {
      const list = { field: key, ...connection };
      const { pageInfo, nodes } = await fetchPage(app, list, `${fields} ${moreFields}`, { first, after });
      // The cursor goes first, so that it survives when a long result is cut short.
      return { page_info: pageInfo, [key]: nodes };
    },
    forAgent: forAgent && view(['page_info'], { [key]: nested(forAgent) }),
  };
}
