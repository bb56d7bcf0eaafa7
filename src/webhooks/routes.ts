import { z } from 'zod';
import { baseVersion } from '../base/conflicts.ts';
import { invalidField } from '../base/errors.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../base/paging.ts';
import type { Parts } from '../base/parts.ts';
import { deletedSchema } from '../base/wire.ts';
import { reveal } from '../credentials/reveal.ts';
import { ADMINS, route } from '../tenancy/route.ts';
import { deliveryRoutes } from './delivery-routes.ts';
import type { WebhookRow } from './rows.ts';
import { receiverUrl, Webhooks } from './store.ts';
import { eventTypes, presentWebhook, type Webhook, webhookSchema } from './wire.ts';

export function webhookRoutes(parts: Parts<'db' | 'cipher' | 'clock' | 'notifier' | 'vault'>) {
  const webhooks = new Webhooks(parts);
  const withSecret = (webhook: WebhookRow): Webhook => ({
    ...presentWebhook(webhook),
    secret: reveal(webhooks.secretsOf(webhook)[0]),
  });

  return [
    route({
      method: 'POST',
      path: '/v1/webhooks',
      name: 'createWebhook',
      summary: "Send the workspace's events to a URL, signed per Standard Webhooks. The secret is shown once",
      keys: ADMINS,
      body: z.strictObject({ url: receiverUrl, events: eventTypes.default(['*']) }),
      status: 201,
      reply: webhookSchema,
      handle: async ({ caller, body }) =>
        withSecret(await webhooks.add(caller.workspaceId, { ...body, format: 'standard' })),
    }),
    route({
      method: 'GET',
      path: '/v1/webhooks',
      name: 'listWebhooks',
      summary: "List webhooks, with Composio's subscriptions among them, newest first",
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(webhookSchema),
      async handle({ caller, query }) {
        const all = parts.db
          .selectFrom('webhooks')
          .selectAll()
          .where('workspace_id', '=', caller.workspaceId);
        return mapList(await newestFirst(all, query), presentWebhook);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/webhooks/{id}',
      name: 'getWebhook',
      summary: 'Show a webhook',
      keys: ADMINS,
      reply: webhookSchema,
      handle: async ({ caller, params }) => presentWebhook(await webhooks.get(caller.workspaceId, params.id)),
    }),
    route({
      method: 'PATCH',
      path: '/v1/webhooks/{id}',
      name: 'updateWebhook',
      summary: 'Change the URL or the events. Deliveries that are waiting go to the new URL',
      keys: ADMINS,
      body: z.strictObject({
        url: receiverUrl.optional(),
        events: eventTypes.optional(),
        base_version: baseVersion,
      }),
      reply: webhookSchema,
      async handle({ caller, params, body: { base_version, ...changes } }) {
        const webhook = await webhooks.get(caller.workspaceId, params.id);
        if (changes.events && webhook.format !== 'standard') {
          throw invalidField(
            'events',
            'of a Composio subscription are changed at /api/v3.1/webhook_subscriptions.',
          );
        }
        return presentWebhook(await webhooks.update(webhook, changes, base_version));
      },
    }),
    route({
      method: 'POST',
      path: '/v1/webhooks/{id}/rotate_secret',
      name: 'rotateWebhookSecret',
      summary: 'Make a new secret. The old one signs too for a day',
      keys: ADMINS,
      reply: webhookSchema,
      handle: async ({ caller, params }) =>
        withSecret(await webhooks.rotateSecret(await webhooks.get(caller.workspaceId, params.id))),
    }),
    route({
      method: 'DELETE',
      path: '/v1/webhooks/{id}',
      name: 'deleteWebhook',
      summary: 'Delete a webhook and its deliveries',
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params }) {
        await webhooks.delete(await webhooks.get(caller.workspaceId, params.id));
        return { id: params.id, deleted: true };
      },
    }),
    ...deliveryRoutes(parts, webhooks),
  ];
}
