import { z } from 'zod';
import { SECOND } from '../../../base/clock.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Stopwatches } from '../../../base/work/instance.ts';
import { eventStream, lastEventId, streamPosition } from '../../../tenancy/event-stream.ts';
import type { KeyKind } from '../../../tenancy/keys.ts';
import { ADMINS, type Media, route } from '../../../tenancy/route.ts';
import { egressEntrySchema, presentEgress } from '../../audit/wire.ts';
import { ADMINS_AND_AGENTS } from '../access.ts';
import type { WorkloadRow, WorkloadStatus } from '../rows.ts';
import { awaitPage, type LogPage, type LogReaderParts, logLength, streamLog } from './log.ts';
import { getWorkload, NOUNS, selectWorkloads } from './store.ts';

const logQuery = z.strictObject({
  follow: z
    .enum(['true', 'false'])
    .default('true')
    .describe('With false, the reply is one page of JSON: {text, next, has_more, done, status}'),
  after: streamPosition.default(0).describe('Where to go on from: the `next` of the previous page'),
  tail: streamPosition.optional().describe('Skip all but this many characters at the end'),
  wait_seconds: z.coerce
    .number()
    .min(0)
    .max(50)
    .default(0)
    .describe('Wait up to this long for the page to fill or the work to end'),
});

const logReply: Media<LogPage> = {
  mediaType: 'text/event-stream',
  description: '"log" events with {text}, then a "done" event with {status}. Last-Event-ID resumes it',
};

/** The routes that read jobs, or deployments. */
export function readRoutes<Kind extends WorkloadRow['kind'], Wire>(
  parts: LogReaderParts & Parts<'audit' | 'instance'>,
  kind: Kind,
  title: string,
  schema: z.ZodType<Wire> & { shape: { status: z.ZodType<WorkloadStatus, WorkloadStatus> } },
  present: (row: WorkloadRow, stopwatches: Stopwatches) => Wire,
  logKeys: readonly KeyKind[],
) {
  const { audit, db, instance } = parts;
  const noun = NOUNS[kind];
  return [
    route({
      method: 'GET',
      path: `/v1/${kind}s`,
      name: `list${title}s`,
      summary: `List ${noun}s, newest first`,
      keys: ADMINS_AND_AGENTS,
      query: pageQuery.extend({ status: schema.shape.status.optional() }),
      reply: listOf(schema),
      async handle({ caller, query: { status, ...page } }) {
        const which = { workspace_id: caller.workspaceId, kind, ...(status && { status }) };
        return mapList(await newestFirst(selectWorkloads(db, which), page), (row) => present(row, instance));
      },
    }),
    route({
      method: 'GET',
      path: `/v1/${kind}s/{id}`,
      name: `get${title}`,
      summary: `Show a ${noun}: its status, its cost so far and, if it failed, why`,
      keys: ADMINS_AND_AGENTS,
      reply: schema,
      handle: async ({ caller, params }) =>
        present(await getWorkload(db, caller.workspaceId, kind, params.id), instance),
    }),
    route({
      method: 'GET',
      path: `/v1/${kind}s/{id}/egress`,
      name: `list${title}Egress`,
      summary: `Read the audit log of a ${noun}'s requests, oldest first`,
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(egressEntrySchema),
      async handle({ caller, params, query }) {
        const { id } = await getWorkload(db, caller.workspaceId, kind, params.id);
        return mapList(await audit.list(id, query), presentEgress);
      },
    }),
    route({
      method: 'GET',
      path: `/v1/${kind}s/{id}/logs`,
      name: `get${title}Logs`,
      summary: `Follow a ${noun}'s log until it ends, or read one page of it`,
      keys: logKeys,
      query: logQuery,
      reply: logReply,
      async handle({ caller, params, query, request }) {
        const { id } = await getWorkload(db, caller.workspaceId, kind, params.id);
        const after =
          lastEventId(request) ??
          Math.max(query.after, query.tail === undefined ? 0 : (await logLength(db, id)) - query.tail);
        if (query.follow === 'true') return eventStream(streamLog(parts, id, after, request.signal));
        const timeout = AbortSignal.timeout(Math.round(query.wait_seconds * SECOND));
        return awaitPage(parts, id, after, AbortSignal.any([timeout, request.signal]));
      },
    }),
  ];
}
