/** Ties a person to their account at a provider. It outlives their removal, which a new address must not undo. */
export interface IdentityRow {
  person_id: string;
  issuer: string;
  subject: string;
  /** 1 once the operator's domains or groups have let them in. From then on, they must qualify at each sign-in. */
  has_qualified: 0 | 1;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    identities: IdentityRow;
  }
}
