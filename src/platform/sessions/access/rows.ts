/** In place of a person's id: all the people of the workspace. */
export const EVERYONE = 'everyone';

/** Opens a session to members other than its owner. */
export interface ShareRow {
  session_id: string;
  /** A person's id, or `EVERYONE`. */
  shared_with: string;
  access: 'view' | 'work';
  created_at: number;
}

declare module '../../../base/database/tables.ts' {
  interface Tables {
    session_shares: ShareRow;
  }
}
