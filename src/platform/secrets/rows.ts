import type { Json, OwnedRow, Row } from '../../base/database/row.ts';

export interface SecretRow extends OwnedRow {
  name: string;
  /** Goes up each time that it is set. */
  version: number;
  sealed_value: string;
  bindings: Json;
  /** The shape of its placeholders. */
  placeholder: Json;
  updated_at: number;
}

/** A value that a rotation replaced. */
export interface RetiredSecretRow extends Row {
  secret_id: string;
  sealed_value: string;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    secrets: SecretRow;
    retired_secrets: RetiredSecretRow;
  }
}
