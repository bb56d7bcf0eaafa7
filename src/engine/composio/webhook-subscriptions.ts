import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { invalidField, notFound } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { reveal } from '../../credentials/reveal.ts';
import type { WebhookRow } from '../../webhooks/rows.ts';
import { receiverUrl, Webhooks } from '../../webhooks/store.ts';
import { pagedRows, pageOf, pageParams } from './pages.ts';
import { ACCOUNT_EXPIRED, TRIGGER_MESSAGE } from './webhook-messages.ts';
import { adminRoute, nullsAllowed } from './wire.ts';

const VERSIONS = ['V1', 'V2', 'V3'] as const;

const EVENT_TYPES = [
  {
    event_type: TRIGGER_MESSAGE,
    description: 'A trigger instance saw an event.',
    supported_versions: [...VERSIONS],
  },
  {
    event_type: ACCOUNT_EXPIRED,
    description: 'An account must be connected again.',
    supported_versions: ['V3'],
  },
];

const subscriptionSchema = z
  .object({
    id: z.string(),
    webhook_url: z.string(),
    version: z.string(),
    enabled_events: z.array(z.string()),
    secret: z.string().optional().describe('Left out of lists'),
    created_at: z.string(),
    updated_at: z.string(),
  })
  .meta({ id: 'WebhookSubscription' });

type Subscription = z.infer<typeof subscriptionSchema>;

const changesSchema = z.object({
  webhook_url: receiverUrl.optional(),
  enabled_events: z
    .array(z.enum([TRIGGER_MESSAGE, ACCOUNT_EXPIRED]))
    .min(1)
    .optional(),
  version: z.enum(VERSIONS).optional(),
});

export function subscriptionRoutes(parts: Parts<'db' | 'clock' | 'vault'>) {
  const webhooks = new Webhooks(parts);
  const withSecret = (row: WebhookRow): Subscription => ({
    ...present(row),
    secret: reveal(webhooks.secretsOf(row)[0]),
  });

  async function get(workspaceId: string, id: string): Promise<WebhookRow> {
    const webhook = await webhooks.get(workspaceId, id);
    if (webhook.format === 'standard') throw notFound('webhook subscription', id);
    return webhook;
  }

  return [
    adminRoute({
      method: 'POST',
      path: '/webhook_subscriptions',
      name: 'createWebhookSubscription',
      summary: "Send trigger and account events to a URL, in Composio's form",
      body: nullsAllowed(changesSchema.extend({ webhook_url: receiverUrl })),
      status: 201,
      reply: subscriptionSchema,
      async handle({ caller, body }) {
        const { webhook_url: url, enabled_events: events = [TRIGGER_MESSAGE], version: format = 'V3' } = body;
        checkVersion(format, events);
        return withSecret(await webhooks.add(caller.workspaceId, { format, url, events }));
      },
    }),
    adminRoute({
      method: 'GET',
      path: '/webhook_subscriptions',
      name: 'listWebhookSubscriptions',
      summary: 'List webhook subscriptions, oldest first',
      query: pageParams,
      reply: pageOf(subscriptionSchema),
      async handle({ caller, query }) {
        const own = parts.db
          .selectFrom('webhooks')
          .selectAll()
          .where('workspace_id', '=', caller.workspaceId)
          .where('format', '!=', 'standard');
        const page = await pagedRows(own, { columns: ['id'], direction: 'asc' }, query);
        return { ...page, items: page.items.map(present) };
      },
    }),
    adminRoute({
      method: 'GET',
      path: '/webhook_subscriptions/event_types',
      name: 'listWebhookEventTypes',
      summary: 'List the events that a subscription can have',
      reply: z.object({
        items: z.array(
          z.object({
            event_type: z.string(),
            description: z.string(),
            supported_versions: z.array(z.string()),
          }),
        ),
      }),
      handle: async () => ({ items: EVENT_TYPES }),
    }),
    adminRoute({
      method: 'GET',
      path: '/webhook_subscriptions/{id}',
      name: 'getWebhookSubscription',
      summary: 'Show a webhook subscription',
      reply: subscriptionSchema,
      handle: async ({ caller, params }) => withSecret(await get(caller.workspaceId, params.id)),
    }),
    adminRoute({
      method: 'PATCH',
      path: '/webhook_subscriptions/{id}',
      name: 'updateWebhookSubscription',
      summary: 'Change the URL, the events or the version',
      body: nullsAllowed(changesSchema),
      reply: subscriptionSchema,
      async handle({ caller, params, body }) {
        const webhook = await get(caller.workspaceId, params.id);
        const { webhook_url: url = webhook.url, version: format = webhook.format } = body;
        const events = body.enabled_events ?? present(webhook).enabled_events;
        checkVersion(format, events);
        return withSecret(await webhooks.update(webhook, { format, url, events }));
      },
    }),
    adminRoute({
      method: 'POST',
      path: '/webhook_subscriptions/{id}/rotate_secret',
      name: 'rotateWebhookSubscriptionSecret',
      summary: 'Make a new secret. The old one signs too for a day',
      reply: subscriptionSchema,
      handle: async ({ caller, params }) =>
        withSecret(await webhooks.rotateSecret(await get(caller.workspaceId, params.id))),
    }),
    adminRoute({
      method: 'DELETE',
      path: '/webhook_subscriptions/{id}',
      name: 'deleteWebhookSubscription',
      summary: 'Delete a webhook subscription and its deliveries',
      reply: z.object({ success: z.boolean() }),
      async handle({ caller, params }) {
        await webhooks.delete(await get(caller.workspaceId, params.id));
        return { success: true };
      },
    }),
  ];
}

function checkVersion(version: string, events: string[]): void {
  if (version === 'V3' || !events.includes(ACCOUNT_EXPIRED)) return;
  throw invalidField('version', `must be V3 for ${ACCOUNT_EXPIRED}, which has no older form.`);
}

function present({ id, url, format, events, created_at, updated_at }: WebhookRow): Subscription {
  return {
    id,
    webhook_url: url,
    version: format,
    enabled_events: readJson(events),
    created_at: isoTime(created_at),
    updated_at: isoTime(updated_at),
  };
}
