import type { OwnedRow } from '../../base/database/row.ts';

/** Someone who signs in to one workspace. */
export interface PersonRow extends OwnedRow {
  /** In lower case. */
  email: string;
  name: string | null;
  role: 'admin' | 'member';
  /** Null until they first sign in. */
  signed_in_at: number | null;
  /** The row stays, so that the record can still say who did what. */
  removed_at: number | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    people: PersonRow;
  }
}
