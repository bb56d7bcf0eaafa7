import type { Json, OwnedRow } from './row.ts';

export interface AccountRow extends OwnedRow {
  user_id: string;
  toolkit: string;
  alias: string | null;
  auth_scheme: 'BEARER_TOKEN';
  status: 'ACTIVE';
  sealed_credential: string | null;
  user_info: Json | null;
  updated_at: number;
}

export interface ToolSessionRow extends OwnedRow {
  user_id: string;
  /** The platform session that owns and meters it, if one does. */
  owner_id: string | null;
  config: Json;
  config_version: number;
}

export interface EngineTables {
  accounts: AccountRow;
  tool_sessions: ToolSessionRow;
}
