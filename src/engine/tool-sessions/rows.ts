import type { Json, OwnedRow } from '../../base/database/row.ts';

interface ToolSessionRow extends OwnedRow {
  user_id: string;
  /** The platform session that owns and meters it, if one does. */
  owner_id: string | null;
  /** Who made it. */
  person_id: string | null;
  /** Set if it is at an environment's MCP endpoint. Its settings are then that environment's, and `config` is empty. */
  environment_id: string | null;
  /** Whose it is at that endpoint, if not a person's. */
  key_id: string | null;
  config: Json;
  config_version: number;
}

export interface ToolSessionVersionRow {
  tool_session_id: string;
  version: number;
  config: Json;
  created_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    tool_sessions: ToolSessionRow;
    tool_session_versions: ToolSessionVersionRow;
  }
}
