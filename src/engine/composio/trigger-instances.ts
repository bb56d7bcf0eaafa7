import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { invalidField, TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { problemIn, problemSchema } from '../../base/problem.ts';
import { accountFor, type TriggerAccountParts } from '../triggers/account.ts';
import {
  changeInstance,
  disabled,
  enableInstance,
  getInstance,
  upsertInstance,
} from '../triggers/instances.ts';
import type { TriggerInstanceRow } from '../triggers/rows.ts';
import { triggerType } from '../triggers/types.ts';
import { pagedRows, pageOf, pageParams } from './pages.ts';
import { adminRoute, flagParam, jsonObject, listParam, nullsAllowed, userId } from './wire.ts';

const instanceSchema = z
  .object({
    id: z.string(),
    trigger_name: z.string(),
    user_id: z.string(),
    connected_account_id: z.string(),
    trigger_config: jsonObject,
    state: z.object({
      last_polled_at: z.string(),
      next_poll_at: z.string().nullable(),
      error: problemSchema.nullable().describe('Why the last poll failed, if it did'),
      last_dropped_event: problemSchema.nullable(),
    }),
    disabled_at: z.string().nullable(),
    updated_at: z.string(),
  })
  .meta({ id: 'TriggerInstance' });

const upsertSchema = z.object({
  user_id: userId.optional(),
  connected_account_id: z.string().optional(),
  trigger_config: jsonObject.default({}),
});

const listParams = pageParams.extend({
  show_disabled: flagParam,
  trigger_ids: listParam,
  trigger_names: listParam,
  user_ids: listParam,
  connected_account_ids: listParam,
  auth_config_ids: listParam,
});

const idSchema = z.object({ trigger_id: z.string() });

export function instanceRoutes(parts: TriggerAccountParts) {
  const { db, clock, accounts, catalogs } = parts;

  async function unowned(workspaceId: string, id: string): Promise<TriggerInstanceRow> {
    const instance = await getInstance(parts, workspaceId, id);
    if (instance.owner_id === null) return instance;
    const message = `${id} belongs to the trigger ${instance.owner_id}. Change that with "tollgate triggers", or at /v1/triggers.`;
    throw new TollgateError('in_use', message);
  }

  return [
    adminRoute({
      method: 'POST',
      path: '/trigger_instances/{slug}/upsert',
      name: 'upsertTriggerInstance',
      summary: 'Watch an account from now on. The same type, account and config give the same instance',
      body: nullsAllowed(upsertSchema),
      reply: idSchema,
      async handle({ caller: { workspaceId }, params, body }) {
        const { user_id, connected_account_id: accountId, trigger_config: config } = body;
        const type = triggerType(await catalogs.of(workspaceId), params.slug);
        const watcher = type.trigger.prepare(config);
        const owner = user_id ?? (accountId && (await accounts.get({ workspaceId }, accountId)).user_id);
        if (!owner) throw invalidField('user_id', 'is missing. Add it, or connected_account_id.');
        const account = await accountFor(parts, { workspaceId, userId: owner }, type.toolkit, accountId);
        return { trigger_id: await upsertInstance(parts, { ...type, account, config, watcher }) };
      },
    }),
    adminRoute({
      method: 'GET',
      path: '/trigger_instances/active',
      name: 'listTriggerInstances',
      summary: 'List trigger instances, newest first',
      query: listParams,
      reply: pageOf(instanceSchema),
      async handle({ caller, query }) {
        const filters = [
          ['id', query.trigger_ids],
          ['slug', query.trigger_names?.map((name) => name.toUpperCase())],
          ['user_id', query.user_ids],
          ['account_id', query.connected_account_ids],
          ['auth_config_id', query.auth_config_ids],
        ] as const;
        let found = db
          .selectFrom('trigger_instances')
          .selectAll()
          .where('workspace_id', '=', caller.workspaceId);
        for (const [column, values] of filters) if (values?.length) found = found.where(column, 'in', values);
        if (!query.show_disabled) found = found.where('disabled_at', 'is', null);
        const page = await pagedRows(found, { columns: ['id'], direction: 'desc' }, query);
        return { ...page, items: page.items.map(present) };
      },
    }),
    adminRoute({
      method: 'PATCH',
      path: '/trigger_instances/manage/{id}',
      name: 'switchTriggerInstance',
      summary: 'Enable or disable a trigger instance. What happens while it is disabled is never reported',
      body: z.object({ status: z.enum(['enable', 'disable']) }),
      reply: z.object({ status: z.string() }),
      async handle({ caller, params, body }) {
        const instance = await unowned(caller.workspaceId, params.id);
        if (body.status === 'enable') await enableInstance(parts, instance);
        else await changeInstance(db, instance.id, disabled(clock.now()), clock.now());
        return { status: 'success' };
      },
    }),
    adminRoute({
      method: 'DELETE',
      path: '/trigger_instances/manage/{id}',
      name: 'deleteTriggerInstance',
      summary: 'Delete a trigger instance and its events',
      reply: idSchema,
      async handle({ caller, params }) {
        const { id } = await unowned(caller.workspaceId, params.id);
        await db.deleteFrom('trigger_instances').where('id', '=', id).execute();
        return { trigger_id: id };
      },
    }),
  ];
}

function present(instance: TriggerInstanceRow): z.infer<typeof instanceSchema> {
  return {
    id: instance.id,
    trigger_name: instance.slug,
    user_id: instance.user_id,
    connected_account_id: instance.account_id,
    trigger_config: readJson(instance.config),
    state: {
      last_polled_at: isoTime(instance.polled_at),
      next_poll_at: isoTime(instance.next_poll_at),
      error: problemIn(instance.problem),
      last_dropped_event: problemIn(instance.last_dropped),
    },
    disabled_at: isoTime(instance.disabled_at),
    updated_at: isoTime(instance.updated_at),
  };
}
