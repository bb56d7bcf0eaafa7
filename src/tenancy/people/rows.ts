import type { Flag, OwnedRow } from '../../base/database/row.ts';

/** Someone who signs in to one workspace. */
export interface PersonRow extends OwnedRow {
  /** In lower case. */
  email: string;
  name: string | null;
  role: 'admin' | 'member';
  /** Null until they first sign in. */
  signed_in_at: number | null;
  /** When their keys stop working, unless they sign in at the provider first. Null without a provider. */
  access_ends_at: number | null;
  /** Set when they first connect one. It outlasts a disconnection, and is cleared only when all that they had is ended. */
  has_personal_accounts: Flag;
  /** The row stays, so that the record can still say who did what. */
  removed_at: number | null;
}

/** A link that signs a person in once. Its id is the hash of its token. */
interface InvitationRow {
  id: string;
  person_id: string;
  /** The key that made it, with which it ends. */
  key_id: string;
  expires_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    people: PersonRow;
    invitations: InvitationRow;
  }
}
