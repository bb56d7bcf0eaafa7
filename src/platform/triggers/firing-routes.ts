import { z } from 'zod';
import { invalidField, notFound, TollgateError } from '../../base/errors.ts';
import { tooLarge } from '../../base/limits.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { openEventData, sealEventData } from '../../engine/triggers/event-data.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import { addFiring, tickData } from './queue.ts';
import type { TriggerRow } from './rows.ts';
import { getTrigger } from './triggers.ts';
import { type Firing, firingSchema, firingStatus, jsonObject, presentFiring } from './wire.ts';

const fireSchema = z.strictObject({
  data: jsonObject.optional().describe('An event to try the trigger with'),
  firing_id: z.string().optional().describe('Or an earlier firing, to run its event again'),
});

type FireRequest = z.output<typeof fireSchema>;

export function firingRoutes(parts: Parts<'db' | 'cipher' | 'clock' | 'limits' | 'notifier'>) {
  const { db, clock, limits, notifier, cipher } = parts;
  const firings = db
    .selectFrom('firings')
    .select(['id', 'status', 'problem', 'session_id', 'run_id', 'created_at', 'started_at'])
    .select(({ selectFrom }) =>
      selectFrom('runs').select('runs.status').whereRef('runs.id', '=', 'firings.run_id').as('run_status'),
    );

  async function show({ id: trigger_id, workspace_id }: TriggerRow, id: string): Promise<Firing> {
    const firing = await firings
      .select('sealed_data')
      .where((row) => row.and({ id, trigger_id }))
      .executeTakeFirst();
    if (!firing) throw notFound('firing', id);
    return { ...presentFiring(firing), data: openEventData(cipher, workspace_id, firing.sealed_data) };
  }

  async function dataFor(trigger: TriggerRow, { data, firing_id }: FireRequest): Promise<unknown> {
    if (data && (firing_id || trigger.cron)) {
      throw invalidField('data', "is only for a trigger on an app's event, and without firing_id.");
    }
    if (firing_id) {
      const earlier = await show(trigger, firing_id);
      if (earlier.status === 'started') return earlier.data;
      throw new TollgateError(
        'wrong_status',
        `${firing_id} is ${earlier.status}. Only one that started a run can run again.`,
      );
    }
    if (trigger.cron) return tickData(clock.now());
    if (!data)
      throw invalidField('data', 'is missing. Give an event to try, or the firing_id of one to run again.');
    if (Buffer.byteLength(JSON.stringify(data)) <= limits.event_bytes) return data;
    throw tooLarge('The event', limits, 'event_bytes');
  }

  return [
    route({
      method: 'GET',
      path: '/v1/triggers/{id}/firings',
      name: 'listFirings',
      summary: "List a trigger's events or ticks, and the run of each, newest first",
      keys: ADMINS,
      query: pageQuery.extend({ status: firingStatus.optional() }),
      reply: listOf(firingSchema),
      async handle({ caller, params, query: { status, ...page } }) {
        const { id } = await getTrigger(parts, caller.workspaceId, params.id);
        const own = firings.where((row) => row.and({ trigger_id: id, ...(status && { status }) }));
        return mapList(await newestFirst(own, page), presentFiring);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/triggers/{id}/firings/{firing_id}',
      name: 'getFiring',
      summary: 'Show a firing with its event',
      keys: ADMINS,
      reply: firingSchema,
      handle: async ({ caller, params }) =>
        show(await getTrigger(parts, caller.workspaceId, params.id), params.firing_id),
    }),
    route({
      method: 'POST',
      path: '/v1/triggers/{id}/firings',
      name: 'fireTrigger',
      idempotency: 'for a day',
      summary: "Queue a run by hand, within the trigger's limits",
      keys: ADMINS,
      body: fireSchema,
      status: 201,
      reply: firingSchema,
      async handle({ caller, params, body }) {
        const trigger = await getTrigger(parts, caller.workspaceId, params.id);
        if (trigger.paused_at !== null) {
          throw new TollgateError(
            'wrong_status',
            `The trigger is paused. Resume it with: tollgate triggers resume ${trigger.name}`,
          );
        }
        const id = await addFiring(db, {
          trigger_id: trigger.id,
          sealed_data: sealEventData(cipher, trigger.workspace_id, await dataFor(trigger, body)),
          problem: null,
          created_at: clock.now(),
        });
        notifier.notify('triggers');
        return show(trigger, id);
      },
    }),
  ];
}
