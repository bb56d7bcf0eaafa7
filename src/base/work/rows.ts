/** One running server process. */
export interface InstanceRow {
  id: string;
  /** Where other instances reach it. Null in a row that was restored from a backup, whose process is gone. */
  url: string | null;
  /** Processes with the same value can see each other's pids. */
  machine: string;
  pid: number;
  seen_at: number;
  /** The instance's `clock.elapsed()` at its last heartbeat. */
  elapsed_ms: number;
}

export interface Claimable {
  /** The server instance that is working on the row. */
  claimed_by: string | null;
}

declare module '../database/tables.ts' {
  interface Tables {
    instances: InstanceRow;
  }
}
