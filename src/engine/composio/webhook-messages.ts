import type { Cipher } from '../../base/cipher.ts';
import { isoTime } from '../../base/clock.ts';
import { newId } from '../../base/ids.ts';
import type { Message } from '../../webhooks/outbox.ts';
import type { LinkParts } from '../accounts/links/links.ts';
import type { AccountRow } from '../accounts/rows.ts';
import { openEventData } from '../triggers/event-data.ts';
import type { TriggerEventRow, TriggerInstanceRow } from '../triggers/rows.ts';
import { presentAccounts } from './account-wire.ts';

// Events in the forms that Composio's webhooks have.

export const TRIGGER_MESSAGE = 'composio.trigger.message';
export const ACCOUNT_EXPIRED = 'composio.connected_account.expired';

export type Source = Pick<TriggerInstanceRow, 'slug' | 'user_id' | 'account_id' | 'auth_config_id'>;

export function triggerMessage(cipher: Cipher, event: TriggerEventRow, source: Source): Message {
  const { id, instance_id: trigger_id } = event;
  const { slug, user_id, account_id: connection_id, auth_config_id } = source;
  const timestamp = isoTime(event.created_at);
  const data = openEventData(cipher, event.workspace_id, event.sealed_data);
  const ids = {
    connection_id,
    connection_nano_id: connection_id,
    trigger_id,
    trigger_nano_id: trigger_id,
    user_id,
  };
  const metadata = {
    log_id: id,
    trigger_slug: slug,
    trigger_id,
    connected_account_id: connection_id,
    auth_config_id,
    user_id,
  };
  const bodies = {
    standard: undefined,
    V1: { trigger_name: slug, connection_id, trigger_id, payload: data, log_id: id },
    // The ids come last, so that a field of the event cannot pass it off as another user's.
    V2: { type: slug.toLowerCase(), timestamp, log_id: id, data: { ...data, ...ids } },
    V3: { id, timestamp, type: TRIGGER_MESSAGE, metadata, data },
  };
  return { workspaceId: event.workspace_id, id, type: TRIGGER_MESSAGE, bodyIn: (format) => bodies[format] };
}

export async function accountExpiredMessage(parts: LinkParts, account: AccountRow): Promise<Message> {
  const { workspace_id: workspaceId, updated_at } = account;
  const [data] = await presentAccounts(parts, [account]);
  const id = newId('evt');
  const metadata = { project_id: workspaceId, org_id: workspaceId };
  const body = { id, timestamp: isoTime(updated_at), type: ACCOUNT_EXPIRED, metadata, data };
  return { workspaceId, id, type: ACCOUNT_EXPIRED, bodyIn: (format) => (format === 'V3' ? body : undefined) };
}
