import type { Json, Row } from '../../base/database/row.ts';

/** One request in the audit log. */
export interface EgressRow extends Row {
  /** The session, job, deployment or toolkit in whose log it is. A job's request is in the log of its session too. */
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
  /** The names of the secrets that were swapped in. */
  secrets: Json;
  /** Set if the row is a day's total of like requests. `created_at` is then the time of the last. */
  count: number | null;
}

/** What a session or a workload added to one share of its quota in the audit log on one day. */
export interface EgressUsageRow {
  payer_id: string;
  part: EgressRow['verdict'] | `${EgressRow['verdict']}_totals`;
  /** Since 1970, in UTC. */
  day: number;
  bytes: number;
  /** The time of the last addition, so that the quota comes back once those entries are deleted. */
  created_at: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    egress: EgressRow;
    egress_usage: EgressUsageRow;
  }
}
