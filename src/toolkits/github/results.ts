import { z } from 'zod';
import type { AppReply } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { nested, type View, view } from '../builder/views.ts';
import { listFrom, nextPageOf, objectFrom } from './api.ts';

/** One kind of GitHub's objects. */
export interface Resource {
  schema(): z.ZodObject;
  /** What an agent sees of each object in a list. */
  brief: View;
  /** What an agent sees of a single object. Default: `brief`. */
  full?: View;
}

/** The keys of a tool's definition that say how a reply becomes its result. */
export interface Result {
  output(): z.ZodObject;
  readReply(reply: AppReply): ToolData;
  forAgent?: View;
}

const nextPage = z.int().optional().describe('Absent on the last page.');

/** The reply is one object. The result has `next_page` if a list in it, such as a commit's files, has more pages. */
export function one({ schema, brief, full = brief }: Resource): Result {
  return {
    output: schema,
    readReply: (reply) => ({ ...nextPageOf(reply), ...objectFrom(reply) }),
    forAgent: full,
  };
}

/** The reply is a list, which goes under `key`. */
export function page(key: string, { schema, brief }: Resource): Result {
  return {
    output: () => z.looseObject({ next_page: nextPage, [key]: z.array(schema()) }),
    readReply: (reply) => listFrom(reply, key),
    forAgent: view(['next_page'], { [key]: nested(brief) }),
  };
}

/** The reply has its list under `key` already, beside a count. */
export function countedPage(key: string, { schema, brief }: Resource): Result {
  return one({
    schema: () => z.looseObject({ next_page: nextPage, total_count: z.int(), [key]: z.array(schema()) }),
    brief: view(['next_page', 'total_count', 'incomplete_results'], { [key]: nested(brief) }),
  });
}

/** The reply says nothing but that it worked. */
export const done: Result = {
  output: () => z.looseObject({ success: z.literal(true) }),
  readReply: () => ({ success: true }),
};

export const loginOnly = nested(view(['login']));
export const nameOnly = nested(view(['name']));
export const fullNameOnly = nested(view(['full_name']));
export const shaOnly = nested(view(['sha']));
export const milestoneInBrief = nested(view(['number', 'title']));

/** Keeps a long text whole. `view` puts such a field after the plain ones, so those survive if the result is cut short. */
export function whole(value: unknown): unknown {
  return value;
}
