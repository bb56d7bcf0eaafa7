import type { Database } from '../../base/database/database.ts';
import type { ApprovalEventType } from '../../webhooks/events.ts';
import type { ApprovalRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    approvalJournal: ApprovalJournal;
  }
}

/** What the session that owns a tool session is doing, and for whom. */
interface OwnerAtWork {
  run_id: string | null;
  acting_person_id: string | null;
}

/** Tells a tool session's owner, and the workspace's webhooks, about approvals. */
export interface ApprovalJournal {
  /** Runs `write` in a transaction, and in the same one announces the approval that it returns. */
  record(
    subject: Pick<ApprovalRow, 'workspace_id' | 'owner_id'>,
    type: ApprovalEventType,
    write: (trx: Database, owner?: OwnerAtWork) => Promise<ApprovalRow | undefined>,
  ): Promise<ApprovalRow | undefined>;
}
