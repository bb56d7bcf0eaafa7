import type { Json, OwnedRow } from '../../base/database/row.ts';

export const SUBJECT_TYPES = [
  'environment',
  'secret',
  'account',
  'auth_config',
  'key',
  'client',
  'person',
] as const;
export const ACTIONS = ['created', 'changed', 'deleted'] as const;

/** One change to a workspace's settings. It holds names as well as ids, since it outlives what it names. */
export interface HistoryRow extends OwnedRow {
  subject_type: (typeof SUBJECT_TYPES)[number];
  subject_id: string;
  subject_name: string;
  action: (typeof ACTIONS)[number];
  /** A list of lines. */
  details: Json;
  /** Who made the change, and with which key. All three are null if no key did. */
  person_id: string | null;
  key_id: string | null;
  key_name: string | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    history: HistoryRow;
  }
}
