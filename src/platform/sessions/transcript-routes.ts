import { z } from 'zod';
import { listOf, mapList, pageLimit, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { timestamp } from '../../base/wire.ts';
import { eventStream, lastEventId, streamPosition } from '../../tenancy/event-stream.ts';
import { MEMBERS, route } from '../../tenancy/route.ts';
import { egressEntrySchema, presentEgress } from '../audit/wire.ts';
import type { SessionEvent } from './events.ts';
import { readEvents, streamEvents } from './transcript.ts';

const eventSchema = z
  .object({
    seq: z.int(),
    type: z.string(),
    run_id: z.string().nullable(),
    created_at: timestamp,
    data: z.unknown(),
  })
  .meta({ id: 'Event' }) as z.ZodType<SessionEvent>;

const after = streamPosition.default(0).describe('The seq of the last event already seen');

export function transcriptRoutes(parts: Parts<'db' | 'audit' | 'notifier' | 'sessions'>) {
  const { audit, db, sessions } = parts;
  return [
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/events',
      name: 'listEvents',
      summary: 'Read the transcript, oldest event first',
      keys: MEMBERS,
      query: z.strictObject({ limit: pageLimit, after }),
      reply: listOf(eventSchema),
      async handle({ caller, params, query }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        return readEvents(db, id, query);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/events/stream',
      name: 'streamEvents',
      summary: 'Follow the transcript until the session ends. Last-Event-ID resumes it',
      keys: MEMBERS,
      query: z.strictObject({ after }),
      reply: { mediaType: 'text/event-stream', description: 'Each event as JSON, with its seq as the id' },
      async handle({ caller, params, query, request }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        return eventStream(streamEvents(parts, id, lastEventId(request) ?? query.after, request.signal));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/egress',
      name: 'listEgress',
      summary: 'Read the audit log of the requests of a session and of what it launched, oldest first',
      keys: MEMBERS,
      query: pageQuery,
      reply: listOf(egressEntrySchema),
      async handle({ caller, params, query }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        return mapList(await audit.list(id, query), presentEgress);
      },
    }),
  ];
}
