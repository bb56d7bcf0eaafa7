import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import type { Tag } from '../../engine/toolkit/tool.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import type { View } from '../shared/views.ts';
import { isObject, nested, view } from '../shared/views.ts';
import type { Connection, Paging } from './graphql.ts';
import { fetchPage } from './graphql.ts';

/** What is asked of one kind of Linear's objects. */
export interface Shape {
  /** A GraphQL selection. */
  fields: string;
  schema(): z.ZodObject;
  /** All of it if omitted. */
  forAgent?: View;
}

interface Definition<Input extends z.ZodObject> extends Pick<Tool, 'slug' | 'description'> {
  keywords: string;
  input(): Input;
  /** The name that the result goes under, and its shape. */
  result: [key: string, shape: Shape];
}

/** A tool that returns one page of a list. */
export function listTool<Input extends z.ZodObject & z.ZodType<Paging>>(
  definition: Definition<Input> & {
    list(
      args: z.output<Input>,
      app: App,
    ): Promise<Connection & { moreFields?: string; largestPage?: number }>;
  },
): Tool {
  const { result, list, ...facts } = definition;
  const [key, shape] = result;
  return defineTool({
    ...facts,
    tags: READS,
    scopes: ['read'],
    output: () =>
      z.looseObject({
        page_info: z.looseObject({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
        [key]: z.array(shape.schema()),
      }),
    async run(args, app) {
      const { moreFields = '', largestPage = Infinity, ...connection } = await list(args, app);
      const wanted = { first: Math.min(args.first, largestPage), after: args.after };
      const { pageInfo, nodes } = await fetchPage(app, connection, `${shape.fields} ${moreFields}`, wanted);
      // The cursor goes first, so that it survives when a long result is cut short.
      return { page_info: pageInfo, [key]: nodes };
    },
    forAgent: shape.forAgent && view(['page_info'], { [key]: nested(shape.forAgent) }),
  });
}

/** A tool that returns one object. `run` gives it under the result's key. */
export function objectTool<Input extends z.ZodObject>(
  definition: Definition<Input> & {
    tags: Tag[];
    run(args: z.output<Input>, app: App): Promise<ToolData>;
  },
): Tool {
  const { result, ...facts } = definition;
  const [key, shape] = result;
  return defineTool({
    ...facts,
    scopes: facts.tags.includes('readOnlyHint') ? ['read'] : ['read', 'write'],
    output: () => z.looseObject({ [key]: shape.schema() }),
    forAgent: shape.forAgent && view([], { [key]: nested(shape.forAgent) }),
  });
}

/** Composio has renamed some tools, and code that was written for it may use either name. */
export function olderName(slug: string, tool: Tool): Tool {
  return { ...tool, slug, description: `An older name of ${tool.slug}.`, keywords: undefined };
}

/** Composio has also moved some arguments from `issue_id` to `issueId`. */
export function acceptingCamelCase(tool: Tool): Tool {
  function rename(args: ToolData): ToolData {
    const known = tool.inputSchema().properties as ToolData;
    return Object.fromEntries(
      Object.entries(args).map(([name, value]) => {
        const snake = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
        return [Object.hasOwn(known, snake) && !Object.hasOwn(args, snake) ? snake : name, value];
      }),
    );
  }
  return { ...tool, prepare: (args) => tool.prepare(isObject(args) ? rename(args) : args) };
}
