import { readFileSync } from 'node:fs';
import { zstdDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { systemClock } from '../../src/base/clock.ts';
import { LATEST_FORMAT } from '../../src/base/database/migrate.ts';
import { tablesOf } from '../../src/base/database/schema.ts';
import { openInstallation } from '../../src/server/installation.ts';
import { rotateMasterKey } from '../../src/server/rotation.ts';
import { backUpOf, expectSnapshotOf, restored } from '../support/backup.ts';
import { databaseVariables, POSTGRES_URL } from '../support/database.ts';
import { createDatabase, query } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const rowsIn = ({ path }) =>
  zstdDecompressSync(readFileSync(path))
    .toString()
    .match(/^\{"table":.*/gm);

test('an installation moves to SQLite and back with every row unchanged, and no table is left out', async () => {
  const tollgate = await startTollgate();
  await (await tollgate.newSession()).run('printf "a\\0b"');
  await expectSnapshotOf(tollgate);
  await tollgate.close();
  const first = await backUpOf(tollgate);
  const onSqlite = { variables: { TOLLGATE_DATABASE_URL: undefined } };
  const second = await backUpOf(await restored(first, onSqlite), onSqlite);
  const url = await createDatabase(POSTGRES_URL, { empty: true });
  const onPostgres = { variables: { TOLLGATE_DATABASE_URL: url } };
  const third = await backUpOf(await restored(second, onPostgres), onPostgres);
  expect([rowsIn(second), rowsIn(third)]).toEqual([rowsIn(first), rowsIn(first)]);

  const made = await query(url, "select tablename from pg_tables where schemaname = 'public'");
  const found = (await tablesOf(LATEST_FORMAT)).map(({ name }) => name);
  expect(made.map(({ tablename }) => tablename).sort()).toEqual([...found, 'migrations'].sort());
  await expect(restored(first, onPostgres)).rejects.toThrow('Create a new database');
});

test('a server prevents a rotation, and one that was cut off during it can write nothing afterwards', async () => {
  const dataDir = scratchFolder();
  const variables = await databaseVariables(dataDir);
  await using db = (await openInstallation(dataDir, variables, systemClock)).db;
  const cutOff = () =>
    query(
      variables.TOLLGATE_DATABASE_URL,
      'select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = current_database() and pid != pg_backend_pid()',
    );
  const write = () =>
    db
      .updateTable('workspaces')
      .set({ name: 'renamed' })
      .execute()
      .then(() => 'written', String);

  await cutOff();
  await expect.poll(write).toBe('written');
  await expect(rotateMasterKey(dataDir, variables)).rejects.toThrow('Stop every server');
  await cutOff();
  await rotateMasterKey(dataDir, variables);
  expect([await write(), await write()]).toEqual(
    Array(2).fill(expect.stringContaining('master key was rotated')),
  );
});
