import type { Json, OwnedRow } from '../../base/database/row.ts';

/** A toolkit's tools, as they are stored. The columns that can be null are for an MCP server's. */
export interface ToolsRow extends OwnedRow {
  /** The toolkit's. */
  slug: string;
  /** Changes with the tools, so that a server can tell whether its copy is current. */
  revision: string;
  tool_count: number;
  /** The characters of `tools` and `details`. */
  size: number;
  /** What was skipped, and why. */
  report: Json;
  /** What search and the filters need. */
  tools: Json;
  /** What running the tools needs. */
  details: Json;
  /** The tools that are new or have changed, and wait for an admin. */
  waiting: Json | null;
  /** Accepted tools that the server no longer lists. One that comes back unchanged needs no admin. */
  gone: Json | null;
  /** When the server last listed its tools, and when it is next asked. */
  listed_at: number | null;
  refresh_at: number | null;
  /** Why the last refresh failed. */
  problem: string | null;
}

export const IMPORT_KINDS = ['openapi', 'graphql', 'mcp', 'mcp_package'] as const;

/** A toolkit that a workspace imported. */
export interface ImportRow extends ToolsRow {
  kind: (typeof IMPORT_KINDS)[number];
  /** `needs_account`: its source would not list its tools without one. */
  status: 'ready' | 'needs_account';
  /** Where it came from, without the query. Null for an upload. */
  url: string | null;
  /** The redirect URI with which Tollgate registered itself as an OAuth client, if it did. */
  registered_uri: string | null;
  /** The account that listed its tools. */
  listed_by: string | null;
  /** The request that imported it, whose URL may hold a key. Null if release 0.1.0 imported it. */
  sealed_options: string | null;
  updated_at: number;
  about: Json;
}

/** The tools that a vendor's MCP server shows to one account. Its id is the account's. */
export interface ToolListRow extends ToolsRow {
  user_id: string;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    imports: ImportRow;
    tool_lists: ToolListRow;
  }
}
