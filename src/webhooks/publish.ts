import type { Cipher } from '../base/cipher.ts';
import { isoTime } from '../base/clock.ts';
import type { Database } from '../base/database/database.ts';
import { newId } from '../base/ids.ts';
import type { EventType } from './events.ts';
import { enqueue } from './outbox.ts';

export interface WorkspaceEvent {
  workspaceId: string;
  type: EventType;
  data: object;
}

/** Queues an event for the workspace's webhooks, on the terms of `enqueue`. */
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
