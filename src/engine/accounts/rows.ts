import type { Flag, Json, OwnedRow } from '../../base/database/row.ts';

/** One way for a workspace's users to connect a toolkit. */
export interface AuthConfigRow extends OwnedRow {
  toolkit: string;
  name: string;
  auth_scheme: string;
  /** It uses the operator's OAuth app, if there is one, and takes any other method of the toolkit too. */
  is_managed: Flag;
  is_enabled: Flag;
  /** Tool sessions may choose it by themselves. */
  is_for_sessions: Flag;
  /** Null for the operator's, or else the toolkit's. */
  scopes: Json | null;
  /** The workspace's own OAuth app. */
  sealed_client: string | null;
  updated_at: number;
}

export interface AccountRow extends OwnedRow {
  user_id: string;
  /** Set for a personal account, whose `user_id` is the same. */
  person_id: string | null;
  toolkit: string;
  alias: string | null;
  auth_config_id: string;
  auth_scheme: string;
  status: 'INITIATED' | 'ACTIVE' | 'FAILED' | 'EXPIRED' | 'INACTIVE' | 'REVOKED';
  status_reason: string | null;
  sealed_credential: string | null;
  /** Goes up with each new credential, so that a slow refresh cannot overwrite a newer one. */
  credential_version: number;
  /** When the access token should be replaced. */
  refresh_at: number | null;
  /** Until then, some server is refreshing it. */
  refreshing_until: number | null;
  /** The instance id of the refreshing server. */
  refreshing_by: string | null;
  /** When the refresh token was first sent. Null once the provider's answer is stored. */
  refresh_sent_at: number | null;
  /** The user's calls to the toolkit use this account unless they name another. */
  is_default: Flag;
  /** The default among the user's accounts of the same auth config. */
  is_config_default: Flag;
  /** Null unless the account's link named other scopes than its auth config has. */
  scopes: Json | null;
  user_info: Json | null;
  /** Null if it has never had a credential. */
  connected_at: number | null;
  updated_at: number;
}

/** A Connect Link. Its id is the hash of its token. */
export interface LinkRow extends OwnedRow {
  account_id: string;
  sealed_token: string;
  /** The tool session whose agent asked for it, if one did. */
  agent_id: string | null;
  /** Who asked for the link, as the page shows it. */
  asker: string;
  /** The person whose key asked for it. It ends when they are removed. */
  made_by: string | null;
  needs_sign_in: Flag;
  callback_url: string | null;
  scopes: Json | null;
  /** The hash of the `state` of the OAuth flow in progress. */
  state_hash: string | null;
  sealed_flow: string | null;
  /** Once it is used: a hash of the browser and the form that did it, so that a repeat gets the same answer. */
  used_by: string | null;
  /** Why its last use connected nothing. */
  problem: string | null;
  expires_at: number;
}

/** The tokens of a deleted account, until its app has revoked them. Its id is the account's. */
export interface RevocationRow {
  id: string;
  /** The account's other columns. */
  account: Json;
  sealed_credential: string;
  attempts: number;
  due_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    auth_configs: AuthConfigRow;
    accounts: AccountRow;
    links: LinkRow;
    revocations: RevocationRow;
  }
}
