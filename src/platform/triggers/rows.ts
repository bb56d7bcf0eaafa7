import type { Json, OwnedRow, Row } from '../../base/database/row.ts';
import type { Claimable } from '../../base/work/rows.ts';

/** Starts runs: on the events of its instance, or else at the ticks of its cron schedule. */
export interface TriggerRow extends OwnedRow, Claimable {
  name: string;
  /** Who made it. */
  person_id: string | null;
  /** Goes up with each change of its settings. */
  version: number;
  environment_id: string;
  prompt: string;
  instance_id: string | null;
  /** The `user_info` of the account that it watches, by which the same user is known if they connect again. */
  account_holder: string | null;
  /** The `seq` of the last event that it has queued. */
  last_seq: number;
  cron: string | null;
  timezone: string | null;
  next_tick_at: number | null;
  max_concurrent_runs: number;
  max_runs_per_hour: number;
  keep_session_minutes: number;
  tool_call_cap: number | null;
  budget_micros: number | null;
  paused_at: number | null;
  /** How many starts in a row have failed, when to try again, and why the last did. */
  failures: number;
  retry_at: number;
  problem: Json | null;
  updated_at: number;
}

/** An event or a tick, and the run that it started. */
export interface FiringRow extends Row {
  trigger_id: string;
  sealed_data: string;
  status: 'queued' | 'started' | 'dropped';
  problem: Json | null;
  session_id: string | null;
  run_id: string | null;
  started_at: number | null;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    triggers: TriggerRow;
    firings: FiringRow;
    /** A session that a trigger made, until it has been ended. It outlives the trigger. */
    triggered_sessions: { session_id: string; trigger_id: string; keep_ms: number };
  }
}
