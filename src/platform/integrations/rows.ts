/** A session at hosted Composio, by its id there, that is still to be deleted. */
export interface HostedDeletionRow {
  id: string;
  origin: string;
  attempts: number;
  due_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    /** When an account at Composio was made, as ISO text, for a list that goes on after it is deleted. */
    hosted_account_dates: { workspace_id: string; account_id: string; created_at: string };
    hosted_deletions: HostedDeletionRow;
  }
}
