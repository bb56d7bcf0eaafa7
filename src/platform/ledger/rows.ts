import type { OwnedRow } from '../../base/database/row.ts';

/** Rows are only ever added. */
export interface LedgerRow extends OwnedRow {
  kind: 'credit' | 'sandbox' | 'tool_calls' | 'training_job' | 'deployment' | 'correction';
  /** The session, job, deployment or day at an endpoint that was charged for. For a correction, the entry that it corrects. */
  subject_id: string | null;
  /** Positive for a credit, negative for a charge. */
  amount_micros: number;
  /** The workspace's balance after this row. */
  balance_micros: number;
  description: string;
  /** Of a credit: the hash of the Idempotency-Key that it came with. */
  idempotency_hash: string | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    ledger: LedgerRow;
    balances: { workspace_id: string; balance_micros: number };
  }
}
