// Runs on PostgreSQL too.
import * as fc from 'fast-check';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { sweep } from '../../src/base/database/batches.ts';
import { durably } from '../../src/base/database/database.ts';
import { migrate } from '../../src/base/database/migrate.ts';
import { openSqlite } from '../../src/base/database/sqlite.ts';
import { databaseOf } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

async function newDatabase() {
  const db = await databaseOf({ dataDir: scratchFolder() });
  await migrate(db);
  return db;
}

test('any text comes back as it was stored, in the order of its bytes', async () => {
  await using db = await newDatabase();
  const text = fc.string({ unit: fc.constantFrom(...'\0\x01\x02aB_-é😀'), maxLength: 5 });
  const names = [...new Set(await fc.sample(text, { seed: 1, numRuns: 500 }))];
  await db
    .insertInto('installation')
    .values(names.map((name) => ({ name, value: '' })))
    .execute();
  const rows = await db.selectFrom('installation').select('name').orderBy('name').execute();
  expect(rows.map(({ name }) => name)).toEqual(
    names.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))),
  );
});

test('any number is stored as the nearest whole one that is exact, and sums are numbers', async () => {
  await using db = await newDatabase();
  const rows = [2 ** 40, 1.6, -1e30].map((attempts, at) => ({
    id: `${at}`,
    origin: '',
    attempts,
    due_at: 1,
  }));
  await db.insertInto('hosted_deletions').values(rows).execute();
  const stored = db.selectFrom('hosted_deletions');
  expect((await stored.select('attempts').orderBy('id').execute()).map(({ attempts }) => attempts)).toEqual([
    2 ** 40,
    2,
    Number.MIN_SAFE_INTEGER,
  ]);
  expect(await stored.select(({ fn }) => fn.sum('due_at').as('sum')).execute()).toEqual([{ sum: 3 }]);
});

test('a sweep deletes all that it picks, however much, and nothing else', async () => {
  await using db = await newDatabase();
  const rows = Array.from({ length: 2500 }, (_, at) => ({ id: `${at}`, request_hash: '', created_at: at }));
  await db.insertInto('keyed_calls').values(rows).execute();
  await sweep(db, 'keyed_calls', (calls) => calls.where('created_at', '>', 0));
  expect(await db.selectFrom('keyed_calls').select('id').execute()).toEqual([{ id: '0' }]);
});

test('a full SQLite file says so, and takes writes again once there is room', async () => {
  await using db = openSqlite(`${scratchFolder()}/full.db`);
  await migrate(db);
  const write = () =>
    durably(db, (trx) =>
      trx
        .insertInto('installation')
        .values({ name: 'a', value: 'a'.repeat(100_000) })
        .execute(),
    );
  await sql`pragma max_page_count = 1`.execute(db);
  await expect(write()).rejects.toMatchObject({ code: 'disk_full', status: 507 });
  await sql`pragma max_page_count = 100000`.execute(db);
  await write();
});

test('NUL and half a character in a body, a path or a query are text like any other', async () => {
  const tollgate = await startTollgate();
  const newSession = (user_id) => tollgate.post('/api/v3.1/tool_router/session', { user_id });
  expect((await newSession('ada\0admin')).config.user_id).toBe('ada\0admin');
  expect((await newSession('ada\ud800')).config.user_id).toBe('ada\ufffd');
  expect((await tollgate.call('GET', '/v1/sessions/a%00b')).status).toBe(404);
  expect((await tollgate.get('/v1/sessions?after=%00')).data).toEqual([]);
  expect((await (await tollgate.newSession()).run("printf 'a\\0b'")).output).toBe('a\0b');
});

test("a search for an auth config ignores case, and takes SQL's wildcards as text", async () => {
  const tollgate = await startTollgate();
  for (const name of ['100% Ours!', 'back\\slash', 'a_b', 'Équipe'])
    await tollgate.post('/api/v3/auth_configs', { toolkit: { slug: 'github' }, auth_config: { name } });
  const find = async (search) =>
    (await tollgate.get(`/api/v3/auth_configs?${new URLSearchParams({ search })}`)).items.map(
      ({ name }) => name,
    );
  expect(await Promise.all(['% OURS!', '\\', '_', 'Équipe'].map(find))).toEqual([
    ['100% Ours!'],
    ['back\\slash'],
    ['a_b'],
    ['Équipe'],
  ]);
});
