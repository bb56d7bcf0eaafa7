import type { Json, Row } from '../../base/database/row.ts';

/** One request in the audit log. */
export interface EgressRow extends Row {
  /** The session, job or deployment in whose log it is. A job's request is in the log of its session too. */
  owner_id: string;
  /** The job or deployment that made it. */
  workload_id: string | null;
  method: string;
  host: string;
  port: number;
  path: string;
  verdict: 'allowed' | 'refused';
  code: string | null;
  status: number | null;
  /** Their names. */
  secrets: Json;
  /** Set if it is a day's total of such requests, whose `created_at` is that of the last. */
  count: number | null;
}

/** What a session or a workload added to one part of its room in the audit log on one day. */
export interface EgressUsageRow {
  payer_id: string;
  part: EgressRow['verdict'] | `${EgressRow['verdict']}_totals`;
  /** Since 1970, in UTC. */
  day: number;
  bytes: number;
  /** Of the last addition, so that the room comes back once those entries are gone. */
  created_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    egress: EgressRow;
    egress_usage: EgressUsageRow;
  }
}
