import type { OwnedRow, Row } from '../base/database/row.ts';

/** A browser's cookie, or a one-time link that leads to a cookie. Its id is the hash of that token. */
export interface SignInRow {
  id: string;
  key_id: string;
  kind: 'link' | 'browser';
  /** 1 if each use moves `expires_at` on. */
  lasts_while_used: 0 | 1;
  expires_at: number;
}

export interface WorkspaceRow extends Row {
  name: string;
}

export interface ApiKeyRow extends OwnedRow {
  name: string;
  kind: 'operator' | 'admin' | 'member' | 'session_key' | 'tool_session' | 'mcp_client';
  hash: string;
  /** The session, tool session or environment that the key was made for. Null for a key that a person made. */
  subject_id: string | null;
  /** The ids of the key that issued it, the key that issued that one, and so on, with spaces between. */
  issuers: string;
  /** The ids of the people whose keys those were, in the same way. */
  issuing_people: string;
  /** 1 if only the proxy holds the key, for a session. A busy workspace has many such keys, so they are listed apart. */
  is_of_session: 0 | 1;
  expires_at: number | null;
  /** Null if it belongs to nobody. */
  person_id: string | null;
  /**
   * Of a person's key. It is their `own` if it comes from their own sign-in, and `given` if someone else made it, who may
   * still know it. A `barred` one is such a key that does not open their personal accounts.
   */
  standing: 'own' | 'given' | 'barred' | null;
  /** The key behind a person's browsers, one from `tollgate login`, or one that was asked for. */
  origin: 'sign_in' | 'login' | 'made';
}

declare module '../base/database/tables.ts' {
  interface Tables {
    sign_ins: SignInRow;
    workspaces: WorkspaceRow;
    api_keys: ApiKeyRow;
  }
}
