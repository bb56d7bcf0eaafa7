import { CompiledQuery } from 'kysely';
import { type Database, isPostgres } from '../../base/database/database.ts';
import type { ToolCallRow } from './rows.ts';

// These are on the path of every tool call, where building a query with Kysely costs more than running it.

/** SQLite takes a bounded number of values in one statement. */
const ROWS_PER_STATEMENT = 200;

const COLUMNS = Object.keys({
  ...{ id: 0, workspace_id: 0, created_at: 0, tool: 0, toolkit: 0, is_write: 0, via: 0, account_id: 0 },
  ...{ person_id: 0, user_id: 0, session_id: 0, run_id: 0, tool_session_id: 0, key_id: 0, approval_id: 0 },
  ...{ sealed_arguments: 0, sealed_targets: 0, has_unknown_target: 0, session_owner_id: 0 },
  ...{ outcome: 0, code: 0, duration_ms: 0, later_refusals: 0 },
} satisfies Record<keyof ToolCallRow, 0>) as (keyof ToolCallRow)[];

/** A call that is ready to be stored. */
export interface NewCall {
  row: ToolCallRow;
  /** One for each name of a target. */
  digests: string[];
  /** False if the person is whoever acts in the call's session. */
  isPersonKnown: boolean;
}

export type Ending = Pick<ToolCallRow, 'id' | 'outcome' | 'code' | 'duration_ms'>;

/** Whether `insertCalls` is one statement, which needs no transaction around it. */
export function isOneStatement(calls: NewCall[]): boolean {
  return calls.length <= ROWS_PER_STATEMENT && calls.every(({ digests }) => digests.length === 0);
}

/** A call that is stored already takes the new outcome: its commit may have succeeded although the reply was lost. */
export async function insertCalls(trx: Database, calls: NewCall[]): Promise<void> {
  await withValues(
    trx,
    calls.map(({ row }) => COLUMNS.map((column) => row[column])),
    (values) => `insert into tool_calls (${COLUMNS}) values ${values}
      on conflict (id) do update set outcome = excluded.outcome, code = excluded.code, batch = null`,
  );
  await withValues(
    trx,
    calls.flatMap(({ row, digests }) => digests.map((digest) => [row.id, digest])),
    (values) => `insert into tool_call_targets (call_id, digest) values ${values} on conflict do nothing`,
  );
}

export function updateOutcomes(db: Database, endings: Ending[]): Promise<void> {
  // The commit does not wait for the disk. If PostgreSQL crashes just then, the outcome stays unknown, which is true.
  const unsynced = isPostgres(db) ? "and (select set_config('synchronous_commit', 'off', true)) = 'off'" : '';
  return withValues(
    db,
    endings.map(({ id, outcome, code, duration_ms }) => [id, outcome, code, duration_ms]),
    (values) => `update tool_calls
      set outcome = ended.column2, code = ended.column3, duration_ms = cast(ended.column4 as bigint), batch = null
      from (values ${values}) as ended where tool_calls.id = ended.column1 ${unsynced}`,
  );
}

/** Runs `statement` with the placeholders of `rows`, as in `(?, ?), (?, ?)`. */
async function withValues(
  db: Database,
  rows: unknown[][],
  statement: (values: string) => string,
): Promise<void> {
  const isNumbered = isPostgres(db);
  for (let from = 0; from < rows.length; from += ROWS_PER_STATEMENT) {
    const some = rows.slice(from, from + ROWS_PER_STATEMENT);
    let count = 0;
    const values = some.map((row) => `(${row.map(() => (isNumbered ? `$${++count}` : '?'))})`).join();
    await db.executeQuery(CompiledQuery.raw(statement(values), some.flat()));
  }
}
