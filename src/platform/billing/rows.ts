import type { OwnedRow } from '../../base/database/row.ts';

/** The app tools that one holder sent through one environment's endpoint in one day. It is the subject of their charge. */
interface EndpointDayRow extends OwnedRow {
  /** When the day began, in UTC. */
  day: number;
  environment_name: string;
  /** A person, or a key of nobody. */
  holder_id: string;
  /** The price at the day's first call. */
  micros_per_1k: number;
  calls: number;
  /** How many of them the ledger holds. */
  charged_calls: number;
  /** How many were counted, never sent, and taken off `calls` again. */
  taken_back: number;
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    endpoint_days: EndpointDayRow;
  }
}
