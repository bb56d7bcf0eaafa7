import type { Row } from '../../base/database/row.ts';

/** The whole of a result that an agent saw cut. */
interface ResultRow extends Row {
  tool_session_id: string;
  size: number;
  sealed_data: string;
}

/** One chunk of long JSON. The chunk at position 0 is in the owner's own row. */
export interface ChunkRow {
  owner_id: string;
  position: number;
  sealed_text: string;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    results: ResultRow;
    result_parts: ChunkRow;
  }
}
