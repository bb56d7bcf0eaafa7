import type { Json, OwnedRow, Row } from '../../base/database/row.ts';
import type { Claimable } from '../../base/work/rows.ts';

/** One trigger type, watched with one config on one account. It outlives the account, to say what is wrong. */
export interface TriggerInstanceRow extends OwnedRow, Claimable {
  user_id: string;
  account_id: string;
  auth_config_id: string;
  slug: string;
  config: Json;
  /** The same for the same request, which makes an upsert find it. */
  fingerprint: string;
  /** The platform trigger that owns it, if one does. */
  owner_id: string | null;
  poll_cursor: Json;
  /** Goes up with each change, so that a slow poll cannot overwrite a newer one. */
  version: number;
  polled_at: number;
  /** Null while it is disabled. */
  next_poll_at: number | null;
  disabled_at: number | null;
  /** How many polls in a row have failed, and why the last did. */
  failures: number;
  problem: Json | null;
  /** Why an event was last dropped. */
  last_dropped: Json | null;
  updated_at: number;
}

export interface TriggerEventRow extends OwnedRow {
  /** Its place among the workspace's events, in the order of their commits. */
  seq: number;
  instance_id: string;
  key_hash: string;
  sealed_data: string;
  /** Why it was dropped. Its data is then empty. */
  problem: Json | null;
}

/** A request that writes to an app, from just before it is sent until its reply has said what it did. */
interface OpenWriteRow extends OwnedRow {
  toolkit: string;
  /** The server instance that waits for the reply. Null once it is known that no reply will say. */
  server_id: string | null;
  /** Of the texts that it sent. */
  text_hashes: Json;
}

/** A change that Tollgate made in an app. Its id is a hash of the workspace, the toolkit and the change's name. */
export interface OwnChangeRow extends Row {
  /** Someone else's change that it replaced, which a poll can no longer see: as an id here, and as an event's key. */
  hidden_id: string | null;
  hidden_key_hash: string | null;
  hidden_at: number | null;
}

/** An event that arrived while writes were open, one of which may have caused it. */
interface HeldEventRow extends OwnedRow {
  instance_id: string;
  toolkit: string;
  sealed_data: string;
  /** The ids of those writes. */
  waits_for: Json;
}

/** Where an app sends the webhooks of one account. */
export interface InboundWebhookRow extends OwnedRow {
  account_id: string;
  sealed_secret: string;
  /** The account's name in deliveries, for an app that sends those of several to one URL. */
  installation: string | null;
  identified_at: number;
  delivered_at: number | null;
  /** Why a delivery was last refused. */
  problem: Json | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    trigger_instances: TriggerInstanceRow;
    trigger_counters: { workspace_id: string; last_seq: number };
    trigger_events: TriggerEventRow;
    open_writes: OpenWriteRow;
    own_changes: OwnChangeRow;
    held_events: HeldEventRow;
    inbound_webhooks: InboundWebhookRow;
  }
}
