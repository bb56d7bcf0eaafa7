import type { Json, OwnedRow, Row } from '../base/database/row.ts';
import type { Claimable } from '../base/work/rows.ts';

/** A receiver of events: one of `/v1/webhooks`, or a Composio subscription with its payload version. */
export interface WebhookRow extends OwnedRow, Claimable {
  /** Goes up with each change of its URL, its events or its format. */
  version: number;
  format: 'standard' | 'V1' | 'V2' | 'V3';
  url: string;
  events: Json;
  sealed_secret: string;
  /** The old secret signs too, for a while after `rotated_at`. */
  sealed_old_secret: string | null;
  rotated_at: number | null;
  updated_at: number;
}

/** One event on its way to one webhook. */
export interface DeliveryRow extends Row {
  webhook_id: string;
  event_id: string;
  type: string;
  /** JSON, which is encrypted if `is_sealed`. */
  body: string;
  is_sealed: 0 | 1;
  status: 'pending' | 'delivered' | 'failed';
  /** Counted since the delivery was queued or replayed. */
  failures: number;
  attempts: Json;
  /** Null unless it is pending. */
  next_attempt_at: number | null;
}

declare module '../base/database/tables.ts' {
  interface Tables {
    webhooks: WebhookRow;
    deliveries: DeliveryRow;
  }
}
