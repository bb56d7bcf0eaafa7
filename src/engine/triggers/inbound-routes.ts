import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { deleteRows } from '../../base/database/queries.ts';
import { notFound } from '../../base/errors.ts';
import { randomHex } from '../../base/ids.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { problemIn, problemSchema } from '../../base/problem.ts';
import { deletedSchema, timestamp } from '../../base/wire.ts';
import { hide } from '../../credentials/secret.ts';
import { ADMINS, publicRoute, route } from '../../tenancy/route.ts';
import { type InboundParts, receive, saveInboundWebhook, senderOf } from './inbound.ts';
import type { InboundWebhookRow } from './rows.ts';

type InboundRouteParts = InboundParts & Parts<'publicUrl'>;

const inboundSchema = z
  .object({
    id: z.string(),
    object: z.literal('inbound_webhook'),
    account_id: z.string(),
    url: z.string(),
    last_delivery_at: timestamp.nullable(),
    last_refusal: problemSchema.nullable(),
    created_at: timestamp,
  })
  .meta({ id: 'InboundWebhook' });

const savedSchema = inboundSchema.extend({
  directions: z.string(),
  secret: z.string().optional().describe('Only if Tollgate made it'),
});

export type InboundWebhook = z.infer<typeof inboundSchema>;

const saveSchema = z.strictObject({
  account_id: z.string(),
  secret: z
    .string()
    .trim()
    .min(16)
    .max(1000)
    .transform(hide)
    .optional()
    .describe('What the app signs with. Omit it to have one made'),
});

export function inboundRoutes(parts: InboundRouteParts) {
  const { db, publicUrl } = parts;
  const present = (row: InboundWebhookRow): InboundWebhook => ({
    id: row.id,
    object: 'inbound_webhook',
    account_id: row.account_id,
    url: `${publicUrl}/hooks/${row.id}`,
    last_delivery_at: isoTime(row.delivered_at),
    last_refusal: problemIn(row.problem),
    created_at: isoTime(row.created_at),
  });

  return [
    route({
      method: 'POST',
      path: '/v1/inbound_webhooks',
      name: 'saveInboundWebhook',
      summary:
        "Get the URL for an account's webhooks from its app. Posting the account again replaces the secret",
      keys: ADMINS,
      body: saveSchema,
      status: 201,
      reply: savedSchema,
      async handle({ caller, body }) {
        const sender = await senderOf(parts, caller.workspaceId, body.account_id);
        const made = randomHex(64);
        const saved = present(await saveInboundWebhook(parts, sender, body.secret ?? hide(made)));
        return { ...saved, directions: sender.webhooks.directions, ...(!body.secret && { secret: made }) };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/inbound_webhooks',
      name: 'listInboundWebhooks',
      summary: 'List the URLs that apps send webhooks to, newest first',
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(inboundSchema),
      async handle({ caller, query }) {
        const all = db
          .selectFrom('inbound_webhooks')
          .selectAll()
          .where('workspace_id', '=', caller.workspaceId);
        return mapList(await newestFirst(all, query), present);
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/inbound_webhooks/{id}',
      name: 'deleteInboundWebhook',
      summary: "Stop taking an account's webhooks. Its triggers go on polling",
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params: { id } }) {
        const isDeleted = await deleteRows(db, 'inbound_webhooks', { id, workspace_id: caller.workspaceId });
        if (!isDeleted) throw notFound('inbound webhook', id);
        return { id, deleted: true };
      },
    }),
    publicRoute({
      method: 'POST',
      path: '/hooks/{hook}',
      name: 'receiveWebhook',
      summary: "Take a webhook from an app. The app's signature stands in for a key",
      body: { mediaType: 'application/json', description: 'As the app sends it' },
      reply: z.unknown(),
      handle: ({ params, request }) => receive(parts, params.hook, request),
    }),
  ];
}
