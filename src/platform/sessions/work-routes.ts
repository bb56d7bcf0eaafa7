import { z } from 'zod';
import { notFound } from '../../base/errors.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { emailsOf } from '../../tenancy/people/people.ts';
import { MEMBERS, route } from '../../tenancy/route.ts';
import { exec, execRequestSchema, execResultSchema, holdExecLease } from './exec.ts';
import { cleanCommand } from './input.ts';
import { prepared } from './preparation/prepare.ts';
import { isPrepared } from './preparation/turns.ts';
import type { RunRow } from './rows.ts';
import { type RunParts, startRun } from './runs.ts';
import { presentRun, type Run, runSchema, sessionSchema, showSession } from './wire.ts';

/** The routes that put a session's sandbox to work. */
export function workRoutes(parts: RunParts & Parts<'instance'>) {
  const { db, sessions } = parts;
  const runs = db.selectFrom('runs').selectAll();
  const show = async (run: RunRow): Promise<Run> => presentRun(run, await emailsOf(db, [run.person_id]));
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
      async handle({ caller, params, body }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        return show(await startRun(parts, session, body.prompt, caller));
      },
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
        const list = await newestFirst(runs.where('session_id', '=', id), query);
        const emails = await emailsOf(
          db,
          list.data.map(({ person_id }) => person_id),
        );
        return mapList(list, (run) => presentRun(run, emails));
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
        return show(await run.executeTakeFirstOrThrow(() => notFound('run', params.run_id)));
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
          await using lease = await holdExecLease(parts, session, caller);
          await prepared(parts, lease.session, lease, request.signal);
        }
        return showSession(parts, caller, session.id);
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
        return { ...(await exec(parts, session, caller, clean, request.signal)), notice };
      },
    }),
  ];
}
