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
const insertRows = forRows(
  (values) => `insert into tool_calls (${COLUMNS}) values ${values}
      on conflict (id) do update set outcome = excluded.outcome, code = excluded.code, batch = null`,
);

const insertTargets = forRows(
  (values) => `insert into tool_call_targets (call_id, digest) values ${values} on conflict do nothing`,
);

/** The commit does not wait for the disk. If PostgreSQL crashes just then, the outcome stays unknown, which is true. */
const UNSYNCED = "and (select set_config('synchronous_commit', 'off', true)) = 'off'";

const updateRows = forRows(
  (values, onPostgres) => `update tool_calls
      set outcome = ended.column2, code = ended.column3, duration_ms = cast(ended.column4 as bigint), batch = null
      from (values ${values}) as ended where tool_calls.id = ended.column1 ${onPostgres ? UNSYNCED : ''}`,
);

export async function insertCalls(trx: Database, calls: NewCall[]): Promise<void> {
  await insertRows(
    trx,
    calls.map(({ row }) => COLUMNS.map((column) => row[column])),
  );
  await insertTargets(
    trx,
    calls.flatMap(({ row, digests }) => digests.map((digest) => [row.id, digest])),
  );
}

export function updateOutcomes(db: Database, endings: Ending[]): Promise<void> {
  return updateRows(
    db,
    endings.map(({ id, outcome, code, duration_ms }) => [id, outcome, code, duration_ms]),
  );
}

/** A statement for any number of rows. `textFor` gets their placeholders, as in `(?,?),(?,?)`, once for each number. */
function forRows(
  textFor: (values: string, onPostgres: boolean) => string,
): (db: Database, rows: unknown[][]) => Promise<void> {
  const queries = new Map<string, CompiledQuery>();
  function build(rows: unknown[][], onPostgres: boolean): CompiledQuery {
    let count = 0;
    const values = rows.map((row) => `(${row.map(() => (onPostgres ? `$${++count}` : '?'))})`);
    return CompiledQuery.raw(textFor(values.join(), onPostgres));
  }
  return async (db, rows) => {
    const onPostgres = isPostgres(db);
    for (let from = 0; from < rows.length; from += ROWS_PER_STATEMENT) {
      const some = rows.slice(from, from + ROWS_PER_STATEMENT);
      const key = `${onPostgres} ${some.length}`;
      const query = queries.get(key) ?? build(some, onPostgres);
      queries.set(key, query);
      await db.executeQuery({ ...query, parameters: some.flat() });
    }
  };
}
