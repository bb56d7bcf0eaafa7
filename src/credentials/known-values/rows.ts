import type { OwnedRow } from '../../base/database/row.ts';

/** Says that a row has a new credential, which every server must now keep out of sandboxes. */
export interface ValueChangeRow {
  workspace_id: string;
  /** Counts from 1 in each workspace, in the order of the commits. */
  seq: number;
  source: 'accounts' | 'auth_configs' | 'inbound_webhooks' | 'secrets' | 'webhooks';
  source_id: string;
}

/** A value of a secret that was deleted. It is kept for a while, only to be scrubbed. */
interface DeletedSecretRow extends OwnedRow {
  name: string;
  sealed_value: string;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    value_changes: ValueChangeRow;
    deleted_secrets: DeletedSecretRow;
  }
}
