import type { Json, OwnedRow } from '../../base/database/row.ts';

/** A workspace's own skill. */
export interface SkillRow extends OwnedRow {
  name: string;
  version: number;
  /** As it was posted. */
  markdown: string;
  /** The small part, which every search reads. */
  card: Json;
  /** The part that is read once the skill matches. */
  plan: Json;
  updated_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    skills: SkillRow;
  }
}
