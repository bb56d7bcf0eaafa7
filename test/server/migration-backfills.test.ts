// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { migrate } from '../../src/base/database/migrate.ts';
import { tablesOf } from '../../src/base/database/schema.ts';
import { databaseOf, databaseVariables } from '../support/database.ts';
import { query } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';

// States that the stored fixture of 0.1.0 was not in.
test("0.1.0's pauses, approved calls and open work are carried over", async () => {
  const dataDir = scratchFolder();
  const url = databaseVariables(dataDir).TOLLGATE_DATABASE_URL;
  // A test's database comes with today's tables.
  if (url) await query(url, 'drop schema public cascade; create schema public');
  await using db = await databaseOf({ dataDir });
  await migrate(db, 1);
  const tables = await tablesOf(1);
  /** The columns that a row does not name get a value of no meaning. */
  async function insert(table, common, rows) {
    const { columns, texts } = tables.find(({ name }) => name === table);
    const filler = Object.fromEntries(columns.map((name) => [name, texts.includes(name) ? 'x' : 0]));
    const values = Object.entries(rows).map(([id, row]) => ({ ...filler, ...common, id, ...row }));
    await db.insertInto(table).values(values).execute();
  }
  async function read(table, column) {
    const rows = await db.selectFrom(table).select(['id', column]).execute();
    return Object.fromEntries(rows.map((row) => [row.id, row[column]]));
  }
  const NOW = Date.UTC(2030, 0, 1);

  await insert('workspaces', {}, { x: {} });
  await insert('instances', {}, { x: { seen_at: NOW } });
  await insert(
    'sessions',
    { failure_code: null, busy_since: null, updated_at: NOW },
    {
      byPerson: { status: 'paused' },
      atCap: { status: 'paused', failure_code: 'tool_call_cap' },
      busy: { status: 'running', sandbox_ms: 5000, busy_since: NOW - 2000 },
    },
  );
  await insert(
    'leases',
    { session_id: 'busy' },
    { run: { kind: 'run' }, exec: { kind: 'exec' }, calls: { kind: 'tool_calls' } },
  );
  await insert(
    'approvals',
    { status: 'approved', used_at: null, open_for: null },
    {
      used: { used_at: NOW },
      lapsed: {},
      open: { open_for: 'one call' },
      pending: { status: 'pending', open_for: 'another call' },
      denied: { status: 'denied' },
    },
  );
  await migrate(db);

  expect(await read('sessions', 'held_at')).toEqual({ byPerson: NOW, atCap: null, busy: null });
  expect(await read('approvals', 'outcome')).toEqual({
    used: 'unknown',
    lapsed: 'not_run',
    open: 'waiting',
    pending: null,
    denied: null,
  });
  // With its server's elapsed time, an offset gives the 5 seconds that were counted and the 2 that were open.
  expect(await read('instances', 'elapsed_ms')).toEqual({ x: NOW });
  expect(await read('leases', 'offset_ms')).toEqual({ run: 7000 - NOW, exec: 7000 - NOW, calls: null });
});
