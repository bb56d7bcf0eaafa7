import type { Json, OwnedRow } from '../../base/database/row.ts';

export interface EnvironmentRow extends OwnedRow {
  name: string;
  version: number;
  config: Json;
  updated_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    environments: EnvironmentRow;
  }
}
