import { z } from 'zod';
import { isoTime } from '../base/clock.ts';
import { readJson } from '../base/json.ts';
import { timestamp } from '../base/wire.ts';
import { attemptSchema } from './deliver.ts';
import { EVENT_TYPES, familyOf } from './events.ts';
import type { DeliveryRow, WebhookRow } from './rows.ts';

export const eventTypes = z
  .array(z.enum(['*', ...new Set(EVENT_TYPES.map(familyOf)), ...EVENT_TYPES]))
  .min(1);

export const webhookSchema = z
  .object({
    id: z.string(),
    object: z.literal('webhook'),
    version: z.int(),
    url: z.string(),
    events: z.array(z.string()),
    format: z.string().describe('"standard", or the payload version of a Composio subscription'),
    secret: z.string().optional().describe('Shown only when it is new'),
    created_at: timestamp,
  })
  .meta({ id: 'Webhook' });

export const deliveryStatus = z.enum(['pending', 'delivered', 'failed']);

export const deliverySchema = z
  .object({
    id: z.string(),
    object: z.literal('delivery'),
    event_id: z.string().describe('The webhook-id header of each attempt'),
    type: z.string(),
    status: deliveryStatus,
    attempts: z.array(attemptSchema),
    next_attempt_at: timestamp.nullable(),
    payload: z.unknown().optional().describe('Left out of lists'),
    created_at: timestamp,
  })
  .meta({ id: 'Delivery' });

export type Webhook = z.infer<typeof webhookSchema>;
export type Delivery = z.infer<typeof deliverySchema>;

export function presentWebhook({ id, version, url, events, format, created_at }: WebhookRow): Webhook {
  return {
    id,
    object: 'webhook',
    version,
    url,
    events: readJson(events),
    format,
    created_at: isoTime(created_at),
  };
}

export function presentDelivery(
  row: Omit<DeliveryRow, 'webhook_id' | 'body' | 'is_sealed' | 'failures'>,
): Delivery {
  const { id, event_id, type, status } = row;
  return {
    id,
    object: 'delivery',
    event_id,
    type,
    status,
    attempts: readJson(row.attempts),
    next_attempt_at: isoTime(row.next_attempt_at),
    created_at: isoTime(row.created_at),
  };
}
