import { z } from 'zod';
import { findRow } from '../base/database/queries.ts';
import { notFound } from '../base/errors.ts';
import { readJson } from '../base/json.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../base/paging.ts';
import type { Parts } from '../base/parts.ts';
import { ADMINS, route } from '../tenancy/route.ts';
import { payloadOf, replay } from './outbox.ts';
import type { Webhooks } from './store.ts';
import { type Delivery, deliverySchema, deliveryStatus, presentDelivery } from './wire.ts';

export function deliveryRoutes(parts: Parts<'db' | 'cipher' | 'clock' | 'notifier'>, webhooks: Webhooks) {
  const { db, cipher } = parts;

  async function show(webhook_id: string, id: string): Promise<Delivery> {
    const delivery = await findRow(db, 'deliveries', { id, webhook_id });
    if (!delivery) throw notFound('delivery', id);
    return { ...presentDelivery(delivery), payload: readJson(payloadOf(cipher, delivery)) };
  }

  return [
    route({
      method: 'GET',
      path: '/v1/webhooks/{id}/deliveries',
      name: 'listDeliveries',
      summary: "List a webhook's deliveries with their attempts, newest first",
      keys: ADMINS,
      query: pageQuery.extend({ status: deliveryStatus.optional() }),
      reply: listOf(deliverySchema),
      async handle({ caller, params, query: { status, ...page } }) {
        const { id } = await webhooks.get(caller.workspaceId, params.id);
        const deliveries = db
          .selectFrom('deliveries')
          .select(['id', 'event_id', 'type', 'status', 'attempts', 'next_attempt_at', 'created_at'])
          .where((row) => row.and({ webhook_id: id, ...(status && { status }) }));
        return mapList(await newestFirst(deliveries, page), presentDelivery);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/webhooks/{id}/deliveries/{delivery_id}',
      name: 'getDelivery',
      summary: 'Show a delivery with its payload',
      keys: ADMINS,
      reply: deliverySchema,
      handle: async ({ caller, params }) =>
        show((await webhooks.get(caller.workspaceId, params.id)).id, params.delivery_id),
    }),
    route({
      method: 'POST',
      path: '/v1/webhooks/{id}/deliveries/{delivery_id}/replay',
      name: 'replayDelivery',
      summary: 'Send a delivery again now, with the same id and payload',
      keys: ADMINS,
      reply: deliverySchema,
      async handle({ caller, params }) {
        const { id } = await webhooks.get(caller.workspaceId, params.id);
        await replay(parts, { webhook_id: id, id: params.delivery_id });
        return show(id, params.delivery_id);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/webhooks/{id}/replay',
      name: 'replayDeliveries',
      summary: 'Send now every delivery that has not arrived',
      keys: ADMINS,
      reply: z.object({ replayed: z.int() }),
      async handle({ caller, params }) {
        const { id: webhook_id } = await webhooks.get(caller.workspaceId, params.id);
        const pending = await replay(parts, { webhook_id, status: 'pending' });
        return { replayed: pending + (await replay(parts, { webhook_id, status: 'failed' })) };
      },
    }),
  ];
}
