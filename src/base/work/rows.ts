/** One running server process. */
export interface InstanceRow {
  id: string;
  /** Where the others reach it. Null once it is restored from a backup, and so known to be gone. */
  url: string | null;
  /** Processes with the same value can see each other's pids. */
  machine: string;
  pid: number;
  seen_at: number;
  /** Its clock's `elapsed` at that heartbeat. */
  elapsed_ms: number;
}

export interface Claimable {
  /** The server instance that is working on it. */
  claimed_by: string | null;
}

declare module '../database/tables.ts' {
  interface Tables {
    instances: InstanceRow;
  }
}
