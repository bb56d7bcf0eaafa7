import type { OwnedRow } from './row.ts';

/** A workspace's own skill. */
export interface SkillRow extends OwnedRow {
  name: string;
  markdown: string;
  updated_at: number;
}

export interface SkillTables {
  skills: SkillRow;
}
