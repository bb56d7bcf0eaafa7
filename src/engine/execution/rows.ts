import type { OwnedRow, Row } from '../../base/database/row.ts';
import type { ChunkRow } from '../results/rows.ts';

/** A call that came with an Idempotency-Key. Its id is a hash of the key and the workspace. */
interface KeyedCallRow extends Row {
  request_hash: string;
  /** Null until the call has finished. */
  sealed_reply: string | null;
}

/** A file that tools take by its id, as `s3key`. */
interface UploadRow extends OwnedRow {
  /** Set if a workbench made it. */
  tool_session_id: string | null;
  name: string;
  sealed_base64: string | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    keyed_calls: KeyedCallRow;
    keyed_call_parts: ChunkRow;
    uploads: UploadRow;
  }
}
