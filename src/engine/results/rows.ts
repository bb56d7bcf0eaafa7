import type { Row } from '../../base/database/row.ts';

/** The whole of a result that an agent saw cut. */
interface ResultRow extends Row {
  tool_session_id: string;
  size: number;
  sealed_data: string;
}

/** Long JSON goes on here from its owner's row, which has the part at position 0. */
export interface PartRow {
  owner_id: string;
  position: number;
  sealed_text: string;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    results: ResultRow;
    result_parts: PartRow;
  }
}
