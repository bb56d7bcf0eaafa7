import type { OwnedRow } from '../../../../base/database/row.ts';

/** What one run of an environment's `setup` made. Its files are in two volumes. */
export interface SetupResultRow extends OwnedRow {
  /** By which sessions find it. Null until it is whole, and again once it is given up. It goes when no session uses it. */
  key: string | null;
  /** The owner of the session that made it. */
  person_id: string | null;
  /** A `clone` is a repository as it was cloned, before any setup. */
  kind: 'setup' | 'clone';
  environment_name: string;
  /** Of its files in the working folder and the home folder. */
  file_bytes: number;
  file_count: number;
  /** With its spare copy and its changes to the image. */
  disk_bytes: number;
  /** 1 until a server has begun to make its next spare copy. */
  needs_spare: 0 | 1;
  used_at: number;
}

declare module '../../../../base/database/tables.ts' {
  interface Tables {
    setup_results: SetupResultRow;
  }
}

/** `files` has what setup made in a session's own folders, and `system` what it changed in the image. */
export function volumesOfResult(id: string): Record<'files' | 'system', string> {
  return { files: `${id}-files`, system: `${id}-system` };
}
