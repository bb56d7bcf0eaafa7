import type { Json, OwnedRow, Row } from '../../base/database/row.ts';
import type { ToolAccess } from '../integrations/tool-backend.ts';

export interface SessionRow extends OwnedRow, ToolAccess {
  /** Who made it. */
  person_id: string | null;
  /** Who last started work in it, and so answers for its tool calls. */
  acting_person_id: string | null;
  /** The ids of the people whose processes may still run in it, with spaces between. */
  sandbox_people: string;
  /** 1 if it acts through the personal accounts of `person_id`, so that nobody else may start work in it. */
  has_personal_accounts: 0 | 1;
  /** 1 once others could put files in it. From then on it has no part in its owner's setup results. */
  was_shared_to_work: 0 | 1;
  /** Null if it began with a file that is not what was saved. */
  environment_id: string | null;
  environment_version: number | null;
  /** The environment's config when the session began. */
  environment: Json;
  status: 'starting' | 'idle' | 'running' | 'paused' | 'ended' | 'failed';
  /** The status to take once the current run has stopped. */
  next_status: 'paused' | 'ended' | 'failed' | null;
  failure_code: string | null;
  /** When a person paused it or stopped its run. Null again once a person wakes it. */
  held_at: number | null;
  /** 1 while that hold is an admin's, which no member who is a person may lift. */
  is_held_by_admin: 0 | 1;
  /** The run in progress. */
  run_id: string | null;
  /** The UUID under which the harness keeps its conversation. */
  conversation_id: string;
  placeholders: Json;
  /** The user's own CLAUDE.md or AGENTS.md. Empty if there is one, but the environment does not take it. */
  user_instructions: string | null;
  /** Null without `tools.veri`. */
  sealed_session_key: string | null;
  tool_calls: number;
  /** Calls that were counted and then never sent. They are not in `tool_calls`. */
  tool_calls_taken_back: number;
  tool_call_cap: number;
  /** The cap before a member lowered it, to which they may raise it again. */
  cap_before_member: number | null;
  tool_call_micros_per_1k: number;
  sandbox_micros_per_hour: number;
  /** Sandbox time as of the last run or exec that ended. */
  sandbox_ms: number;
  /** Set while some run, exec or kept sandbox is going: the start of the time that `sandbox_ms` does not yet hold. */
  busy_since: number | null;
  /** The `instance_id` and `offset_ms` of one lease that is at work, so that this row alone gives the time so far. */
  busy_on: string | null;
  busy_offset_ms: number;
  /** Set while the ledger is behind `tool_calls` or `sandbox_ms`. */
  unbilled_since: number | null;
  budget_micros: number | null;
  /** The budget that an admin last set, past which no member who is a person may go. */
  admin_budget_micros: number | null;
  budget_reached_at: number | null;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  last_seq: number;
  updated_at: number;
  /** 0 for a session of 0.1.0, which kept no record of what was copied in. */
  has_baseline: 0 | 1;
  /** When its image, repositories and setup were in place. It stays null if the environment has none. */
  prepared_at: number | null;
  /** The lease under which that is being done. It means nothing once that lease is gone. */
  preparing_by: string | null;
  /** 1 if its folder came from its repositories, and was not copied in. */
  is_cloned: 0 | 1;
  /** The name and the address on its commits. */
  git_author: Json | null;
  /** 1 once a setup may have changed its files, unless that was undone. */
  has_begun_setup: 0 | 1;
  /** The result that it is making or copying, or whose changes to the image it runs on. */
  setup_result_id: string | null;
  /** When its kept sandbox began. Null while it has none. */
  kept_since: number | null;
  /** When its files, placeholders and tool session were deleted. */
  cleaned_at: number | null;
  /** When what was said in it passed its retention, and was deleted. */
  pruned_at: number | null;
}

/** Where a session's files came from, or where its work was taken. `files/wire.ts` describes the fields. */
interface ReceiptRow {
  id: string;
  session_id: string;
  /** Whose machine `place` is on. */
  person_id: string | null;
  kind: 'origin' | 'merge' | 'copy' | 'branch';
  place: string;
  snapshot: string | null;
  is_partial: 0 | 1;
  commits: Json;
  writing_times: Json;
  selection: Json | null;
}

export interface RunRow extends Row {
  session_id: string;
  status: 'running' | 'completed' | 'failed' | 'interrupted';
  prompt: string;
  /** Who started it. */
  person_id: string | null;
  output: string | null;
  error_code: string | null;
  error_message: string | null;
  finished_at: number | null;
}

export interface EventRow {
  session_id: string;
  seq: number;
  type: string;
  run_id: string | null;
  data: Json;
  created_at: number;
}

/** Work that one instance is doing for a session. It is over when that instance is gone. */
export interface LeaseRow extends Row {
  session_id: string;
  instance_id: string;
  kind: 'start' | 'run' | 'exec' | 'kept' | 'workbench' | 'files' | 'tool_calls';
  /** Of work that costs sandbox time: added to `elapsed` of its instance's clock, this gives the session's sandbox time. */
  offset_ms: number | null;
  /** Set by any instance, to ask the one that does the work to stop. */
  stop_reason: string | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    sessions: SessionRow;
    receipts: ReceiptRow;
    runs: RunRow;
    events: EventRow;
    leases: LeaseRow;
  }
}
