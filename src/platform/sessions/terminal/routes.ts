import { z } from 'zod';
import { MEMBERS, route } from '../../../tenancy/route.ts';
import { Processes, type ProcessParts } from './processes.ts';
import { processInputSchema, processRequestSchema } from './wire.ts';

export function terminalRoutes(parts: ProcessParts) {
  const { sessions } = parts;
  const processes = new Processes(parts);
  return [
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/processes',
      name: 'startProcess',
      summary:
        "Run a command or a terminal in the agent's sandbox, and stream its output. Hanging up stops it",
      keys: MEMBERS,
      body: processRequestSchema,
      watchesKey: true,
      reply: {
        mediaType: 'text/event-stream',
        description:
          '`started` with the id; `stdout` and `stderr` with base64 data; `exited` with exit_code and error',
      },
      handle: async ({ caller, params, body, request }) =>
        processes.start(caller, await sessions.get(caller.workspaceId, params.id), body, request.signal),
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/processes/{process_id}/input',
      name: 'sendProcessInput',
      summary:
        'Send input or a new size to a process that this key started. Wait for each answer, to keep the order',
      keys: MEMBERS,
      body: processInputSchema,
      reply: z.object({ id: z.string() }),
      async handle({ caller, params: { id, process_id }, body }) {
        await processes.input(caller, (await sessions.get(caller.workspaceId, id)).id, process_id, body);
        return { id: process_id };
      },
    }),
  ];
}
