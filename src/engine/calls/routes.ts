import { z } from 'zod';
import { notFound } from '../../base/errors.ts';
import { listOf, newestFirst, pageLimit, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { PEOPLE, route } from '../../tenancy/route.ts';
import { POSITION, readFeed } from './finding/feed.ts';
import { newestCallIds } from './finding/newest.ts';
import { matches, searchFor } from './finding/search.ts';
import { callFilters, presentCalls, toolCallSchema } from './wire.ts';

const position = z
  .string()
  .regex(POSITION, 'must be the position of an earlier reply.')
  .optional()
  .describe('From the last reply. Without it, the reply has no calls and the present position');

export function callRoutes(parts: Parts<'db' | 'callRecord' | 'cipher'>) {
  const { db } = parts;
  const calls = db.selectFrom('tool_calls').selectAll();
  return [
    route({
      method: 'GET',
      path: '/v1/tool_calls',
      name: 'listToolCalls',
      summary: 'List calls of app tools, newest first. A member gets their own, and those in their sessions',
      keys: PEOPLE,
      query: callFilters.extend(pageQuery.shape),
      reply: listOf(toolCallSchema),
      async handle({ caller, query: { limit, after, ...filters } }) {
        const search = await searchFor(parts, caller, filters);
        const before = after && after < search.before ? after : search.before;
        const ids = await newestCallIds(db, { ...search, before }, limit + 1);
        if (ids.length === 0) return { object: 'list' as const, data: [], has_more: false };
        const page = await newestFirst(calls.where('id', 'in', ids), { limit });
        return { ...page, data: await presentCalls(parts, page.data) };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/tool_calls/feed',
      name: 'getToolCallFeed',
      summary: 'List the calls that have ended since a position, oldest first. None is missed',
      keys: PEOPLE,
      query: callFilters.extend({ limit: pageLimit, position }),
      reply: z.object({ data: z.array(toolCallSchema), has_more: z.boolean(), position: z.string() }),
      async handle({ caller, query: { limit, position, ...filters } }) {
        const search = await searchFor(parts, caller, filters);
        const page = await readFeed(db, caller.workspaceId, search, position, limit);
        return {
          data: await presentCalls(parts, page.rows),
          has_more: page.hasMore,
          position: page.position,
        };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/tool_calls/{id}',
      name: 'getToolCall',
      summary: 'Show one call of an app tool',
      keys: PEOPLE,
      reply: toolCallSchema,
      async handle({ caller, params: { id } }) {
        const visible = calls.where(matches(await searchFor(parts, caller, {})));
        const [call] = await presentCalls(parts, await visible.where('id', '=', id).execute());
        if (!call) throw notFound('tool call', id);
        return call;
      },
    }),
  ];
}
