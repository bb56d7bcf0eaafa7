import type { OwnedRow } from '../../base/database/row.ts';

/** A request for a person to approve one call. */
export interface ApprovalRow extends OwnedRow {
  tool_session_id: string;
  /** The platform session in which the call was made. */
  owner_id: string | null;
  /** The run that made the call. Null if none did, or if no new run may tell its agent of the decision. */
  run_id: string | null;
  /** For whom the call was made. */
  person_id: string | null;
  /** Of a call to an environment's MCP endpoint: that environment, and the client that called. */
  environment_name: string | null;
  client_name: string | null;
  /** A hash of the tool session, tool, account and arguments, while a repeat of the call would meet this approval. */
  open_for: string | null;
  tool: string;
  account_id: string | null;
  /** Its alias, or whose it is in the app. */
  account_name: string | null;
  sealed_arguments: string;
  status: 'pending' | 'approved' | 'denied' | 'expired';
  reason: string | null;
  /** The name of the key that decided. */
  decided_by: string | null;
  decided_by_person_id: string | null;
  decided_at: number | null;
  used_at: number | null;
  /** What has become of an approved call. */
  outcome: 'waiting' | 'running' | 'succeeded' | 'failed' | 'not_run' | 'unknown' | null;
  /** Why it waits, failed or never ran, as `storedProblem` writes it. */
  problem: string | null;
  follow_up_run_id: string | null;
  expires_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    approvals: ApprovalRow;
  }
}
