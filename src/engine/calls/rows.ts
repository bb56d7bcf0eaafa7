import type { Flag, OwnedRow } from '../../base/database/row.ts';
import type { Filed, InBatch } from './finding/rows.ts';

/** One call of an app tool. It names other rows without foreign keys, since it outlives them. */
export interface ToolCallRow extends OwnedRow {
  tool: string;
  /** Null if no toolkit has such a tool. */
  toolkit: string | null;
  /** 0 only if the tool is known to do nothing but read. */
  is_write: Flag;
  /** The way by which the call came. */
  via: 'sandbox' | 'workbench' | 'mcp' | 'api' | 'hosted' | 'mcp_server' | 'git';
  account_id: string | null;
  person_id: string | null;
  user_id: string | null;
  session_id: string | null;
  /** Whose the session is, if that is someone other than `person_id`. */
  session_owner_id: string | null;
  run_id: string | null;
  tool_session_id: string | null;
  key_id: string | null;
  approval_id: string | null;
  /** Null once they have passed their retention. */
  sealed_arguments: string | null;
  /** Where a write went. Null if it names no target. `targetsOf` opens them. */
  sealed_targets: string | null;
  /** 1 for a write that may have gone somewhere that its targets do not name, such as raw GraphQL. */
  has_unknown_target: Flag;
  /** A call is stored as `unknown` before it is sent, and stays so if its server dies or a write gets no answer. */
  outcome: 'succeeded' | 'failed' | 'refused' | 'unknown';
  /** The code of the error, if it failed or was refused. */
  code: string | null;
  /** Null if it was never sent, or has not ended. */
  duration_ms: number | null;
  /** How many later calls of the same caller were refused with the same code, and were too many to get rows. */
  later_refusals: number;
}

/** Finds a write by one name of one of its targets. `TargetDigests` makes the digest, which differs by workspace. */
interface ToolCallTargetRow {
  digest: string;
  call_id: string;
}

interface TargetKeyRow {
  workspace_id: string;
  sealed_key: string;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    tool_calls: ToolCallRow & Filed & InBatch;
    tool_call_targets: ToolCallTargetRow & Filed & Pick<ToolCallRow, 'person_id' | 'session_owner_id'>;
    target_keys: TargetKeyRow;
  }
}
