import { z } from 'zod';
import { readJson } from '../../base/json.ts';
import { usdAmount } from '../../base/money.ts';
import { listOf, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { refuseIn } from '../../credentials/known-values/refuse.ts';
import { expireApprovals } from '../../engine/approvals/approvals.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import { idsOfPerson } from '../../tenancy/people/people.ts';
import { MEMBERS, route } from '../../tenancy/route.ts';
import { choiceSchema, chosenRecipe } from '../environments/choice.ts';
import { environmentConfigSchema } from '../environments/config.ts';
import { toolCallCap } from '../ledger/pricing.ts';
import { refusalOf, sessionsSeenBy } from './access/rights.ts';
import { shareRoutes } from './access/shares.ts';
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
import { type Session, sessionSchema, showSession, showSessions } from './wire.ts';
import { workRoutes } from './work-routes.ts';

type RouteParts = ProcessParts & LifecycleParts & Parts<'approvalJournal' | 'instance'>;

const allowanceSchema = z.strictObject({
  budget_usd: usdAmount.nullish().describe('For sandbox time. Null for no budget'),
  tool_call_cap: toolCallCap.optional(),
});

export function sessionRoutes(parts: RouteParts) {
  const { db, sessions } = parts;
  const show = (caller: Caller, id: string): Promise<Session> => showSession(parts, caller, id);

  /** Each action answers with the session as it is once the action has taken full effect. */
  const action = (
    verb: 'interrupt' | 'pause' | 'resume' | 'stop' | 'end',
    summary: string,
    act: (id: string, caller: Caller) => Promise<void>,
  ) =>
    route({
      method: 'POST',
      path: `/v1/sessions/{id}/${verb}`,
      name: `${verb}Session`,
      summary,
      keys: MEMBERS,
      reply: sessionSchema,
      async handle({ caller, params }) {
        await act(params.id, caller);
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
  const stop = (id: string, caller: Caller, work: (change: Change) => Promise<void>): Promise<void> =>
    whileLive(id, (change) => {
      markHeld(change, caller);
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
          .describe(
            "Whose name is on the session's commits, by default the key's person. The agent is then their co-author",
          ),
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
        person_id: z.string().optional().describe('Only those that this person made. An address will do'),
      }),
      reply: listOf(sessionSchema),
      async handle({ caller, query }) {
        const memberId = memberIdOf(caller);
        let all = db.selectFrom('sessions').selectAll().where('workspace_id', '=', caller.workspaceId);
        if (memberId) all = all.where('id', 'in', sessionsSeenBy(db, memberId));
        if (query.person_id)
          all = all.where('person_id', 'in', await idsOfPerson(db, caller.workspaceId, query.person_id));
        const list = await newestFirst(all, query);
        return { ...list, data: await showSessions(parts, caller, list.data) };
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
      summary:
        'Change the budget or the cap. Only an operator may raise the cap, but a member may undo their own change',
      keys: MEMBERS,
      body: allowanceSchema,
      reply: sessionSchema,
      async handle({ caller, params, body }) {
        await updateAllowance(parts, caller, params.id, body);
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
      (id, caller) => stop(id, caller, (change) => requestStop(change, ['run'], 'interrupted')),
    ),
    action('pause', 'Stop every process and pause the session. Its files stay', (id, caller) =>
      stop(id, caller, (change) => pause(change, 'session_paused')),
    ),
    action(
      'stop',
      'Stop the sandbox, with every process in it. The next run or command starts another',
      (id) => whileLive(id, (change) => requestStop(change, AGENT_WORK, 'sandbox_stopped')),
    ),
    action('resume', 'Wake a paused session. Its count of tool calls stays', async (id, caller) => {
      await untilStopped(parts, id);
      await whileLive(id, (change) => resume(change, caller));
    }),
    action('end', 'End the session, and delete its files and its tool session', async (id) => {
      await endSession(parts, id);
      await expireApprovals(parts);
    }),
    ...shareRoutes(parts),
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

/** Someone who may not work in the session can still lift an admin's hold. Its owner then wakes it. */
async function resume(change: Change, caller: Caller): Promise<void> {
  const refusal = await refusalOf(change.trx, caller, change.session, 'work');
  if (!refusal) return wake(change);
  if (memberIdOf(caller) || !change.session.is_held_by_admin) throw refusal;
  change.update({ is_held_by_admin: 0 });
}
