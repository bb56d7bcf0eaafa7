import type { Flag } from '../../../base/database/row.ts';

/** What filing adds to a call's row, and to those of its targets. */
export interface Filed {
  /** The id of the call's kind, followed by its own. Null until it is filed. */
  filed_as: string | null;
}

export interface InBatch {
  /** The number of the batch that filed the call. Null while it waits to be filed, or to be filed again. */
  batch: number | null;
}

/** Calls of one workspace that are alike in all of these. Its id is a hash of them. */
export interface CallKindRow {
  id: string;
  workspace_id: string;
  toolkit: string | null;
  tool: string;
  is_write: Flag;
  has_unknown_target: Flag;
  outcome: 'succeeded' | 'failed' | 'refused' | 'unknown';
}

/** How many such calls were sent on one day. It is never pruned. A key cannot hold null, so "" stands for none. */
export interface CallCountRow {
  workspace_id: string;
  /** The time at which it began, in UTC. */
  day: number;
  toolkit: string;
  person_id: string;
  /** 1 if a session's meter has counted them too. */
  is_metered: Flag;
  /** Set only for a session's calls that its meter does not count, such as those to its own MCP servers. */
  session_id: string;
  /** Set only for calls to an environment's MCP URL. */
  environment_name: string;
  calls: number;
}

/** Kept apart from the calls, since those of the newest batch may be filed again, or pruned. */
interface NewestBatchRow {
  workspace_id: string;
  newest: number;
}

declare module '../../../base/database/tables.ts' {
  interface Tables {
    tool_call_kinds: CallKindRow;
    tool_call_batches: NewestBatchRow;
    tool_call_counts: CallCountRow;
  }
}
