import type { Database } from '../database.ts';
import { runScript } from './script.ts';

/** Each subject's `rows.ts` says what its columns mean. */
const SCRIPT = `
alter table sessions add column
  prepared_at bigint;
alter table sessions add column
  preparing_by text;
`;

export function dailyWork(db: Database): Promise<void> {
  return runScript(db, SCRIPT);
}
