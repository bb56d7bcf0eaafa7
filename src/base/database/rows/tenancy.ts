import type { OwnedRow, Row } from './row.ts';

/** One running server process. */
export interface InstanceRow {
  id: string;
  /** Processes with the same value can see each other's pids. */
  machine: string;
  pid: number;
  seen_at: number;
}

export interface WorkspaceRow extends Row {
  name: string;
}

export interface ApiKeyRow extends OwnedRow {
  name: string;
  kind: 'operator' | 'admin' | 'member' | 'session_key' | 'tool_session';
  hash: string;
  /** The session or tool session that the key was made for. Null for a key that a person made. */
  subject_id: string | null;
  expires_at: number | null;
}

export interface TenancyTables {
  instances: InstanceRow;
  workspaces: WorkspaceRow;
  api_keys: ApiKeyRow;
}
