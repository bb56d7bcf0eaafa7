import { z } from 'zod';
import { notFound } from '../../base/errors.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { MEMBERS, route } from '../../tenancy/route.ts';
import { exec, execRequestSchema, execResultSchema, holdExecLease } from './exec.ts';
import { cleanCommand } from './input.ts';
import { prepared } from './preparation/prepare.ts';
import { isPrepared } from './preparation/turns.ts';
import { type RunParts, startRun } from './runs.ts';
import { presentRun, presentSession, runSchema, sessionSchema } from './wire.ts';

/** The routes that put a session's sandbox to work. */
export function workRoutes(parts: RunParts & Parts<'instance'>) {
  const { db, sessions } = parts;
  const runs = db.selectFrom('runs').selectAll();
  return [
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/runs',
      name: 'createRun',
      idempotency: 'for a day',
      summary: 'Give the harness a prompt. One run at a time; a run wakes a paused session',
      keys: MEMBERS,
      body: z.strictObject({ prompt: z.string().regex(/\S/, 'must not be empty.') }),
      status: 201,
      reply: runSchema,
      handle: async ({ caller, params, body }) =>
        presentRun(
          await startRun(
            parts,
            await sessions.get(caller.workspaceId, params.id),
            caller.personId,
            body.prompt,
          ),
        ),
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/runs',
      name: 'listRuns',
      summary: "List a session's runs, newest first",
      keys: MEMBERS,
      query: pageQuery,
      reply: listOf(runSchema),
      async handle({ caller, params, query }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        return mapList(await newestFirst(runs.where('session_id', '=', id), query), presentRun);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/runs/{run_id}',
      name: 'getRun',
      summary: 'Show a run',
      keys: MEMBERS,
      reply: runSchema,
      async handle({ caller, params }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        const run = runs.where('session_id', '=', id).where('id', '=', params.run_id);
        return presentRun(await run.executeTakeFirstOrThrow(() => notFound('run', params.run_id)));
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/prepare',
      name: 'prepareSession',
      summary:
        'Pull the image, clone the repositories and run the setup now, rather than with the first run or command',
      keys: MEMBERS,
      reply: sessionSchema,
      async handle({ caller, params, request }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        if (!isPrepared(session)) {
          await using lease = await holdExecLease(parts, session, caller.personId);
          await prepared(parts, lease.session, lease, request.signal);
        }
        return presentSession(await sessions.get(caller.workspaceId, session.id), parts.instance);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/exec',
      name: 'exec',
      summary: "Run a command with the agent's files, variables and network, and wait for it",
      keys: MEMBERS,
      body: execRequestSchema,
      reply: execResultSchema,
      async handle({ caller, params, body, request }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        const { clean, notice } = await cleanCommand(parts, session, body);
        return { ...(await exec(parts, session, caller.personId, clean, request.signal)), notice };
      },
    }),
  ];
}
