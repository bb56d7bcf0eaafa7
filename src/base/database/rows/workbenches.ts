import type { OwnedRow, Row } from './row.ts';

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

/** A file that tools take by its id, as `s3key`. */
interface UploadRow extends OwnedRow {
  /** Set if a workbench made it. */
  tool_session_id: string | null;
  name: string;
  sealed_base64: string | null;
}

export interface WorkbenchTables {
  uploads: UploadRow;
  workbenches: WorkbenchRow;
  late_cells: LateCellRow;
  /** Results that become files when their workbench is next used. */
  offloads: { result_id: string };
}
