import type { Row } from '../../base/database/row.ts';

/** Its id is its tool session's. It outlives that until its volumes are deleted. */
interface WorkbenchRow extends Row {
  /** Null once that is deleted. */
  tool_session_id: string | null;
  /** The server that runs its cells. */
  instance_id: string | null;
  /** The kernel that ran the last cell. Any other is out of date. */
  kernel_id: string | null;
  /** The day, counted from the epoch, that `llm_calls` is for. */
  llm_day: number;
  llm_calls: number;
}

/** A cell that was still running when its caller had to be answered. */
interface LateCellRow extends Row {
  tool_session_id: string;
  instance_id: string;
  sealed_reply: string | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    workbenches: WorkbenchRow;
    late_cells: LateCellRow;
    /** Results that become files when their workbench is next used. */
    offloads: { result_id: string };
  }
}
