import { isoTime } from '../../base/clock.ts';
import { listOf, newestFirst, pageQuery } from '../../base/paging.ts';
import { deletedSchema } from '../../base/wire.ts';
import { emailsOf } from '../../tenancy/people/people.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import { firingRoutes } from './firing-routes.ts';
import { type HealthParts, obstacleTo } from './health.ts';
import type { TriggerRow } from './rows.ts';
import {
  createTrigger,
  deleteTrigger,
  getTrigger,
  instanceOf,
  pauseTrigger,
  resumeTrigger,
  type TriggerParts,
  updateTrigger,
} from './triggers.ts';
import { definitionSchema, presentTrigger, type Trigger, triggerSchema, updateSchema } from './wire.ts';

const ACTIONS = [
  ['pause', 'Stop watching, and start no more runs. Those in progress go on', pauseTrigger],
  ['resume', 'Watch again from now on, and start the runs that were waiting', resumeTrigger],
] as const;

export function triggerRoutes(parts: HealthParts & TriggerParts) {
  const { db, clock } = parts;
  async function present(trigger: TriggerRow): Promise<Trigger> {
    const instance = await instanceOf(parts, trigger);
    const error = await obstacleTo(parts, trigger, instance);
    const at = isoTime(clock.now());
    const obstacle = error && { code: error.code, message: error.message, at };
    return presentTrigger(trigger, instance, obstacle, await emailsOf(db, [trigger.person_id]));
  }
  const show = async (workspaceId: string, id: string): Promise<Trigger> =>
    present(await getTrigger(parts, workspaceId, id));

  return [
    route({
      method: 'POST',
      path: '/v1/triggers',
      name: 'createTrigger',
      summary: "Start a run, in a new session, for each of an app's events or each tick of a schedule",
      keys: ADMINS,
      body: definitionSchema,
      status: 201,
      reply: triggerSchema,
      handle: async ({ caller, body }) => show(caller.workspaceId, await createTrigger(parts, caller, body)),
    }),
    route({
      method: 'GET',
      path: '/v1/triggers',
      name: 'listTriggers',
      summary: 'List triggers, newest first',
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(triggerSchema),
      async handle({ caller, query }) {
        const all = db.selectFrom('triggers').selectAll().where('workspace_id', '=', caller.workspaceId);
        const list = await newestFirst(all, query);
        return { ...list, data: await Promise.all(list.data.map(present)) };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/triggers/{id}',
      name: 'getTrigger',
      summary: 'Show a trigger, by its id or name',
      keys: ADMINS,
      reply: triggerSchema,
      handle: ({ caller, params }) => show(caller.workspaceId, params.id),
    }),
    route({
      method: 'PATCH',
      path: '/v1/triggers/{id}',
      name: 'updateTrigger',
      summary: 'Change a trigger. The runs that are waiting get the change too',
      keys: ADMINS,
      body: updateSchema,
      reply: triggerSchema,
      async handle({ caller: { workspaceId }, params, body }) {
        await updateTrigger(parts, await getTrigger(parts, workspaceId, params.id), body);
        return show(workspaceId, params.id);
      },
    }),
    ...ACTIONS.map(([verb, summary, act]) =>
      route({
        method: 'POST',
        path: `/v1/triggers/{id}/${verb}` as const,
        name: `${verb}Trigger`,
        summary,
        keys: ADMINS,
        reply: triggerSchema,
        async handle({ caller, params }) {
          await act(parts, await getTrigger(parts, caller.workspaceId, params.id), caller);
          return show(caller.workspaceId, params.id);
        },
      }),
    ),
    route({
      method: 'DELETE',
      path: '/v1/triggers/{id}',
      name: 'deleteTrigger',
      summary: 'Delete a trigger, its history and the runs that are waiting. Those in progress go on',
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params }) {
        const trigger = await getTrigger(parts, caller.workspaceId, params.id);
        await deleteTrigger(parts, trigger);
        return { id: trigger.id, deleted: true };
      },
    }),
    ...firingRoutes(parts),
  ];
}
