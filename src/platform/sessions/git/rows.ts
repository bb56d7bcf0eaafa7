/** A branch that a session made on a repository's host. */
export interface BranchRow {
  session_id: string;
  /** Such as "github.com/acme/shop". */
  repository: string;
  name: string;
  /** What Tollgate last made of the session's files for a pull request. The next such commit descends from it. */
  proposed_commit: string | null;
  pull_request_url: string | null;
  created_at: number;
}

declare module '../../../base/database/tables.ts' {
  interface Tables {
    session_branches: BranchRow;
  }
}
