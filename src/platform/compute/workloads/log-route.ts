import { z } from 'zod';
import { SECOND } from '../../../base/clock.ts';
import type { Parts } from '../../../base/parts.ts';
import { validate } from '../../../base/validation.ts';
import { eventStream } from '../../../tenancy/event-stream.ts';
import type { KeyKind } from '../../../tenancy/keys.ts';
import type { Media } from '../../../tenancy/route.ts';
import { route } from '../../../tenancy/route.ts';
import type { WorkloadRow } from '../rows.ts';
import type { LogPage } from './log-reader.ts';
import { awaitPage, logLength, streamLog } from './log-reader.ts';
import { getWorkload, KINDS } from './store.ts';

const position = z.coerce.number().int().min(0);
const resumption = z.object({ 'Last-Event-ID': position });

const logQuery = z.strictObject({
  follow: z
    .enum(['true', 'false'])
    .default('true')
    .describe('With false, the reply is one page of JSON: {text, next, has_more, done, status}'),
  after: position.default(0).describe('Where to go on from: the `next` of the previous page'),
  tail: position.optional().describe('Skip all but this many characters at the end'),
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

export function logRoute<Kind extends WorkloadRow['kind']>(
  parts: Parts<'db' | 'limits' | 'notifier'>,
  kind: Kind,
  name: string,
  keys: readonly KeyKind[],
) {
  const { db } = parts;
  return route({
    method: 'GET',
    path: `/v1/${kind}s/{id}/logs`,
    name,
    summary: `Follow a ${KINDS[kind].noun}'s log until it ends, or read one page of it`,
    keys,
    query: logQuery,
    reply: logReply,
    async handle({ caller, params, query, request }) {
      const { id } = await getWorkload(db, { workspace_id: caller.workspaceId, kind }, params.id);
      const header = request.headers.get('last-event-id');
      const after = header
        ? validate(resumption, { 'Last-Event-ID': header })['Last-Event-ID']
        : Math.max(query.after, query.tail === undefined ? 0 : (await logLength(db, id)) - query.tail);
      if (query.follow === 'false') {
        const patience = AbortSignal.timeout(Math.round(query.wait_seconds * SECOND));
        return awaitPage(parts, id, after, AbortSignal.any([patience, request.signal]));
      }
      return eventStream(streamLog(parts, id, after, request.signal));
    },
  });
}
