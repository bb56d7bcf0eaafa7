import { join } from 'node:path';
import { expect } from 'vitest';
import { pagesOf } from '../../src/base/database/any-table.ts';
import { openSnapshot } from '../../src/base/database/maintenance.ts';
import { LATEST_FORMAT } from '../../src/base/database/migrate.ts';
import { tablesOf } from '../../src/base/database/schema.ts';
import { backUp } from '../../src/server/backup/back-up.ts';
import { restore } from '../../src/server/backup/restore.ts';
import { parseConfig } from '../../src/server/config.ts';
import { OPERATOR_KEY } from './api.ts';
import { databaseOf, databaseVariables } from './database.ts';
import { scratchFolder } from './scratch.ts';

export const masterKeyOf = (byte) => Buffer.alloc(32, byte).toString('base64');

async function siteOf(dataDir, variables, signal = new AbortController().signal) {
  const all = { TOLLGATE_API_KEY: OPERATOR_KEY, ...(await databaseVariables(dataDir)), ...variables };
  return { dataDir, variables: all, config: parseConfig({}), signal };
}

export async function backUpOf(
  { dataDir },
  { variables, signal, path = join(scratchFolder(), 'backup') } = {},
) {
  const warnings = [];
  const contents = await backUp(path, await siteOf(dataDir, variables, signal), (text) =>
    warnings.push(text),
  );
  return { path, keyPath: join(dataDir, 'master.key'), warnings, ...contents };
}

/** Into a new data folder, and the kind of database that the tests run on unless `variables` say otherwise. */
export async function restored({ path, keyPath }, { dataDir = scratchFolder(), variables, signal } = {}) {
  return { dataDir, ...(await restore(path, await siteOf(dataDir, variables, signal), keyPath)) };
}

/** A snapshot of a running server's database holds up no write, and sees none. */
export async function expectSnapshotOf(tollgate) {
  await using db = await databaseOf(tollgate);
  await using snapshot = await openSnapshot(db);
  const read = () => snapshot.trx.selectFrom('workspaces').select('name').execute();
  await read();
  await tollgate.post('/v1/workspaces', { name: 'later' });
  expect(await read()).toEqual([{ name: 'default' }]);
}

/** From each table's name to all its rows. */
export async function allRows(where) {
  await using db = await databaseOf(where);
  const rows = {};
  for (const table of await tablesOf(LATEST_FORMAT)) {
    rows[table.name] = (await Array.fromAsync(pagesOf(db, table))).flat().map((row) => ({ ...row }));
  }
  return rows;
}
