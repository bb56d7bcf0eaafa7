/** A signed-in browser's answer to a `tollgate login`. Nothing is stored before that, so a stranger can store nothing. */
export interface LoginRow {
  id: string;
  /** The key that the browser was signed in with. It may be gone. */
  key_id: string;
  status: 'approved' | 'denied' | 'used';
  expires_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    logins: LoginRow;
  }
}
