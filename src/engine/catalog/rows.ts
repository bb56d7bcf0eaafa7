import type { Json, OwnedRow } from '../../base/database/row.ts';

/** A toolkit that a workspace imported. */
export interface ImportRow extends OwnedRow {
  slug: string;
  /** New with each import, so that a server can tell whether its copy is current. */
  revision: string;
  kind: 'openapi' | 'mcp';
  /** `needs_account`: the MCP server would not list its tools without one. */
  status: 'ready' | 'needs_account';
  /** Where it came from, without the query. Null for an upload. */
  url: string | null;
  /** The redirect URI with which Tollgate registered itself as an OAuth client, if it did. */
  registered_uri: string | null;
  tool_count: number;
  /** The characters of `tools` and `details`. */
  size: number;
  updated_at: number;
  about: Json;
  report: Json;
  /** What search and the filters need. */
  tools: Json;
  /** What running the tools needs. */
  details: Json;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    imports: ImportRow;
  }
}
