import type { Database } from '../../base/database/database.ts';
import type { ApprovalEventType } from '../../webhooks/events.ts';
import type { ApprovalRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    approvalJournal: ApprovalJournal;
  }
}

/** Tells a tool session's owner, and the workspace's webhooks, about approvals. */
export interface ApprovalJournal {
  /** Runs `write` in a transaction, and in the same one announces the approval that it returns. */
  record(
    subject: Pick<ApprovalRow, 'workspace_id' | 'owner_id'>,
    type: ApprovalEventType,
    write: (trx: Database, runId: string | null) => Promise<ApprovalRow | undefined>,
  ): Promise<ApprovalRow | undefined>;
}
