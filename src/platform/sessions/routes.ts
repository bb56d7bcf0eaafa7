import { z } from 'zod';
import { readJson } from '../../base/json.ts';
import { usdAmount } from '../../base/money.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { refuseIn } from '../../credentials/known-values/refuse.ts';
import { expireApprovals } from '../../engine/approvals/approvals.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import { MEMBERS, route } from '../../tenancy/route.ts';
import { choiceSchema, chosenRecipe } from '../environments/choice.ts';
import { environmentConfigSchema } from '../environments/config.ts';
import { toolCallCap } from '../ledger/pricing.ts';
import { sessionsSeenBy } from './access/rights.ts';
import { usageSchema } from './cost/usage.ts';
import { changeRoutes } from './files/change-routes.ts';
import { fileRoutes } from './files/routes.ts';
import { gitAuthorSchema } from './git/identity.ts';
import { gitRoutes } from './git/routes.ts';
import { connectionRoutes } from './kept/routes.ts';
import { AGENT_WORK, requestStop, untilStopped } from './leases.ts';
import { createSession, endSession, type LifecycleParts, updateAllowance } from './lifecycle.ts';
import { setupRoutes } from './preparation/setup/routes.ts';
import { markHeld, pause, requireLive, wake } from './status.ts';
import type { Change } from './store.ts';
import type { ProcessParts } from './terminal/processes.ts';
import { terminalRoutes } from './terminal/routes.ts';
import { transcriptRoutes } from './transcript-routes.ts';
import { keepUserInstructions, userInstructions } from './user-instructions.ts';
import { presentSession, type Session, sessionSchema } from './wire.ts';
import { workRoutes } from './work-routes.ts';

type RouteParts = ProcessParts & LifecycleParts & Parts<'approvalJournal' | 'instance'>;

const allowanceSchema = z.strictObject({
  budget_usd: usdAmount.nullish().describe('For sandbox time. Null for no budget'),
  tool_call_cap: toolCallCap.optional(),
});

export function sessionRoutes(parts: RouteParts) {
  const { db, instance, sessions } = parts;
  const show = async (caller: Caller, id: string): Promise<Session> =>
    presentSession(await sessions.get(caller.workspaceId, id), instance);

  /** Each action answers with the session as it is once the action has taken full effect. */
  const action = (
    verb: 'interrupt' | 'pause' | 'resume' | 'stop' | 'end',
    summary: string,
    act: (id: string) => Promise<void>,
  ) =>
    route({
      method: 'POST',
      path: `/v1/sessions/{id}/${verb}`,
      name: `${verb}Session`,
      summary,
      keys: MEMBERS,
      reply: sessionSchema,
      async handle({ caller, params }) {
        await act((await show(caller, params.id)).id);
        return show(caller, params.id);
      },
    });

  async function whileLive(id: string, work: (change: Change) => void | Promise<void>): Promise<void> {
    await sessions.change(id, (change) => {
      requireLive(change.session);
      return work(change);
    });
    await untilStopped(parts, id);
  }

  /** A person's stop, which holds until a person resumes. */
  const stop = (id: string, work: (change: Change) => Promise<void>): Promise<void> =>
    whileLive(id, (change) => {
      markHeld(change);
      return work(change);
    });

  return [
    route({
      method: 'POST',
      path: '/v1/sessions',
      name: 'createSession',
      idempotency: 'for a day',
      summary:
        'Make a session from a saved environment, or from one given here. Answers when the session is idle',
      keys: MEMBERS,
      body: allowanceSchema.extend(choiceSchema.shape).extend({
        user_instructions: userInstructions,
        git_author: gitAuthorSchema
          .optional()
          .describe("Whose name is on the session's commits. The agent is then their co-author"),
      }),
      hasVariables: true,
      status: 201,
      reply: sessionSchema,
      async handle({ caller, body }) {
        const recipe = await chosenRecipe(db, caller, body);
        const known = await parts.knownValues.of(caller.workspaceId);
        refuseIn(known, { git_author: body.git_author }, 'Take it out.');
        return show(
          caller,
          await createSession(parts, caller, recipe, body, (change) =>
            keepUserInstructions(change, known, body.user_instructions),
          ),
        );
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions',
      name: 'listSessions',
      summary: 'List sessions, newest first',
      keys: MEMBERS,
      query: pageQuery.extend({
        person_id: z.string().optional().describe('Only those that this person made'),
      }),
      reply: listOf(sessionSchema),
      async handle({ caller, query }) {
        const memberId = memberIdOf(caller);
        let all = db.selectFrom('sessions').selectAll().where('workspace_id', '=', caller.workspaceId);
        if (memberId) all = all.where('id', 'in', sessionsSeenBy(db, memberId));
        if (query.person_id) all = all.where('person_id', '=', query.person_id);
        return mapList(await newestFirst(all, query), (session) => presentSession(session, instance));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}',
      name: 'getSession',
      summary: 'Show a session',
      keys: MEMBERS,
      reply: sessionSchema,
      handle: ({ caller, params }) => show(caller, params.id),
    }),
    route({
      method: 'PATCH',
      path: '/v1/sessions/{id}',
      name: 'updateSession',
      summary: 'Change the budget or the cap. Only an operator may raise the cap',
      keys: MEMBERS,
      body: allowanceSchema,
      reply: sessionSchema,
      async handle({ caller, params, body }) {
        await updateAllowance(parts, caller, (await show(caller, params.id)).id, body);
        return show(caller, params.id);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/usage',
      name: 'getSessionUsage',
      summary: 'Show what a session has used, to the present moment',
      keys: MEMBERS,
      reply: usageSchema,
      handle: async ({ caller, params }) => (await show(caller, params.id)).usage,
    }),
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/environment',
      name: 'getSessionEnvironment',
      summary: 'Show the environment that a session began with, and keeps',
      keys: MEMBERS,
      reply: environmentConfigSchema,
      handle: async ({ caller, params }) =>
        readJson((await sessions.get(caller.workspaceId, params.id)).environment),
    }),
    action(
      'interrupt',
      'Stop the run in progress, if there is one. None starts by itself until a resume',
      (id) => stop(id, (change) => requestStop(change, ['run'], 'interrupted')),
    ),
    action('pause', 'Stop every process and pause the session. Its files stay', (id) =>
      stop(id, (change) => pause(change, 'session_paused')),
    ),
    action(
      'stop',
      'Stop the sandbox, with every process in it. The next run or command starts another',
      (id) => whileLive(id, (change) => requestStop(change, AGENT_WORK, 'sandbox_stopped')),
    ),
    action('resume', 'Wake a paused session. Its count of tool calls stays', async (id) => {
      await untilStopped(parts, id);
      await whileLive(id, wake);
    }),
    action('end', 'End the session, and delete its files and its tool session', async (id) => {
      await endSession(parts, id);
      await expireApprovals(parts);
    }),
    ...workRoutes(parts),
    ...setupRoutes(parts),
    ...fileRoutes(parts),
    ...changeRoutes(parts),
    ...gitRoutes(parts),
    ...terminalRoutes(parts),
    ...connectionRoutes(parts),
    ...transcriptRoutes(parts),
  ];
}
