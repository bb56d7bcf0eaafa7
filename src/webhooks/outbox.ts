import type { Cipher } from '../base/cipher.ts';
import { isoTime } from '../base/clock.ts';
import type { Database } from '../base/database/database.ts';
import { newId } from '../base/ids.ts';
import { readJson } from '../base/json.ts';
import type { Parts } from '../base/parts.ts';
import { type EventType, familyOf } from './events.ts';
import type { DeliveryRow, WebhookRow } from './rows.ts';

export interface Message {
  workspaceId: string;
  /** The same for every attempt, replay and webhook. */
  id: string;
  type: string;
  /** Undefined if the event has no form in this format. */
  bodyIn(format: WebhookRow['format']): object | undefined;
}

/**
 * Queues a message for each webhook that wants it. Call it in the transaction that makes the event true.
 * Pass `cipher` if the message's content is stored encrypted elsewhere, so that it is encrypted here too.
 */
export async function enqueue(trx: Database, message: Message, now: number, cipher?: Cipher): Promise<void> {
  const webhooks = await trx
    .selectFrom('webhooks')
    .select(['id', 'format', 'events'])
    .where('workspace_id', '=', message.workspaceId)
    // The lock keeps a webhook from being deleted meanwhile, which would fail the caller's transaction.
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

export interface WorkspaceEvent {
  workspaceId: string;
  type: EventType;
  data: object;
}

/** Queues an event in the standard format. See `enqueue` for the transaction and `cipher`. */
export function publish(
  trx: Database,
  { workspaceId, type, data }: WorkspaceEvent,
  now: number,
  cipher?: Cipher,
): Promise<void> {
  const id = newId('evt');
  const bodyIn = (format: string): object | undefined =>
    format === 'standard' ? { id, type, timestamp: isoTime(now), data } : undefined;
  return enqueue(trx, { workspaceId, id, type, bodyIn }, now, cipher);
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

type StoredPayload = Pick<DeliveryRow, 'id' | 'body' | 'is_sealed'>;

/** Encrypted if `cipher` is given. */
function storedPayload(id: string, payload: object, cipher: Cipher | undefined): StoredPayload {
  const json = JSON.stringify(payload);
  if (!cipher) return { id, body: json, is_sealed: 0 };
  return { id, body: cipher.seal(json, `deliveries/${id}`), is_sealed: 1 };
}

/** The JSON that is signed and sent. */
export function payloadOf(cipher: Cipher, { id, body, is_sealed }: StoredPayload): string {
  return is_sealed ? cipher.open(body, `deliveries/${id}`) : body;
}
