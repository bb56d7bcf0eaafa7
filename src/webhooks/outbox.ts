import type { Cipher } from '../base/cipher.ts';
import type { Database } from '../base/database/database.ts';
import { newId } from '../base/ids.ts';
import { readJson } from '../base/json.ts';
import type { Parts } from '../base/parts.ts';
import { familyOf } from './events.ts';
import { storedPayload } from './payload.ts';
import type { DeliveryRow, WebhookRow } from './rows.ts';

export interface Message {
  workspaceId: string;
  /** Every attempt, replay and webhook gets the same one. */
  id: string;
  type: string;
  /** Undefined if the event has no form in this format. */
  bodyIn(format: WebhookRow['format']): object | undefined;
}

/**
 * Queues a message for each webhook that wants it. Call it in the transaction that makes the event true.
 * Give `cipher` for a message whose content is kept encrypted elsewhere, so that it is here too.
 */
export async function enqueue(trx: Database, message: Message, now: number, cipher?: Cipher): Promise<void> {
  const webhooks = await trx
    .selectFrom('webhooks')
    .select(['id', 'format', 'events'])
    .where('workspace_id', '=', message.workspaceId)
    // One that is deleted meanwhile must not fail the caller's transaction.
    .forKeyShare()
    .execute();
  const names = [message.type, familyOf(message.type), '*'];
  for (const { id, format, events } of webhooks) {
    const isWanted = (readJson(events) as string[]).some((name) => names.includes(name));
    const body = isWanted && message.bodyIn(format);
    if (!body) continue;
    await trx
      .insertInto('deliveries')
      .values({
        ...storedPayload(newId('del'), body, cipher),
        webhook_id: id,
        event_id: message.id,
        type: message.type,
        status: 'pending',
        failures: 0,
        attempts: '[]',
        next_attempt_at: now,
        created_at: now,
      })
      .execute();
  }
}

/** Sends these deliveries again now, each with a full set of retries. Returns how many there are. */
export async function replay(
  { db, clock, notifier }: Parts<'db' | 'clock' | 'notifier'>,
  which: Pick<DeliveryRow, 'webhook_id'> & Partial<DeliveryRow>,
): Promise<number> {
  const { numUpdatedRows } = await db
    .updateTable('deliveries')
    .set({ status: 'pending', failures: 0, next_attempt_at: clock.now() })
    .where((row) => row.and(which))
    .executeTakeFirst();
  notifier.notify('webhooks');
  return Number(numUpdatedRows);
}
