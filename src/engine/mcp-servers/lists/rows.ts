import type { Flag, Json } from '../../../base/database/row.ts';

/** What a workspace's admins have decided about the changes of one toolkit's MCP server. */
export interface ServerReviewRow {
  workspace_id: string;
  slug: string;
  /** Its changes take effect without waiting. */
  is_followed: Flag;
  /** The fingerprints of the tools that were accepted, the latest last. Other accounts get the same change unasked. */
  accepted: Json;
}

declare module '../../../base/database/tables.ts' {
  interface Tables {
    server_reviews: ServerReviewRow;
  }
}
