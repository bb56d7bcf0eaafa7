import { z } from 'zod';
import { TAKES_NEW_SESSION, TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { MEMBERS, route } from '../../../tenancy/route.ts';
import { leasesOf } from '../leases.ts';
import { environmentOf } from '../placeholders.ts';
import type { LeaseRow, SessionRow } from '../rows.ts';
import { requireAwake } from '../status.ts';
import { EventStream } from '../terminal/event-stream.ts';
import { processInputSchema } from '../terminal/wire.ts';

const CUT = { code: 'upstream_unreachable', message: 'The connection was cut in the sandbox.' };

/**
 * The routes that reach a port of a kept sandbox. They carry a connection as those of a process do, in base64, so
 * nothing that the agent sends can be taken for a page of this server.
 */
export function connectionRoutes({
  db,
  keptSandboxes,
  sessions,
}: Parts<'db' | 'keptSandboxes' | 'sessions'>) {
  async function requireKept(session: SessionRow): Promise<LeaseRow> {
    const [lease] = await leasesOf(db, session.id, ['kept']);
    if (lease) return lease;
    requireAwake(session);
    throw new TollgateError(
      'wrong_status',
      environmentOf(session).keep_alive_minutes
        ? `The session has no sandbox now. Start your server in one with: tollgate exec --session ${session.id} -- COMMAND`
        : `The session keeps no sandbox. Set keep_alive_minutes in its environment. ${TAKES_NEW_SESSION}`,
    );
  }

  return [
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/connections',
      name: 'openConnection',
      summary:
        "Connect to a TCP port of the session's kept sandbox, and stream what it sends. Hanging up closes it",
      keys: MEMBERS,
      body: z.strictObject({ port: z.int().min(1).max(65_535) }),
      reply: {
        mediaType: 'text/event-stream',
        description: '`started` with the id; `stdout` with base64 data; `exited` with an error if it was cut',
      },
      async handle({ caller: { workspaceId, keyId }, params, body, request }) {
        const lease = await requireKept(await sessions.get(workspaceId, params.id));
        const connection = await keptSandboxes.open(lease, `/port/${body.port}`, { workspaceId, keyId });
        const events = new EventStream(request.signal);
        events.hungUp.addEventListener('abort', () => connection.destroy());
        events.send({ type: 'started', id: connection.id });
        events
          .relay('stdout', connection, events.hungUp)
          .then(
            () => events.send({ type: 'exited', exit_code: 0, error: null }),
            () => events.send({ type: 'exited', exit_code: 1, error: CUT }),
          )
          .finally(() => events.end());
        return events.toResponse();
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/connections/{connection_id}/input',
      name: 'sendConnectionInput',
      summary: 'Send on a connection that this key opened. Wait for each answer, to keep the order',
      keys: MEMBERS,
      body: processInputSchema.omit({ size: true }),
      reply: z.object({ id: z.string() }),
      async handle({ caller: { workspaceId, keyId }, params: { id: sessionId, connection_id: id }, body }) {
        const [lease] = await leasesOf(db, (await sessions.get(workspaceId, sessionId)).id, ['kept']);
        if (lease && (await keptSandboxes.write(lease, { ...body, id, keyId }))) return { id };
        throw new TollgateError('not_found', 'This key has no such connection. It may have closed.');
      },
    }),
  ];
}
