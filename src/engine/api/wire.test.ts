import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { openSqlite } from '../../base/database/sqlite.ts';
import { pagedRows } from './wire.ts';

test('a large total is reused, and the pages are right all the same', async () => {
  await using db = openSqlite(join(scratchFolder(), 'db'));
  await sql`create table numbers (n integer)`.execute(db);
  async function pageAt(cursor, count) {
    await db.deleteFrom('numbers').execute();
    await db
      .insertInto('numbers')
      .values(Array.from({ length: count }, (_, n) => ({ n })))
      .execute();
    const page = await pagedRows(db.selectFrom('numbers').selectAll().orderBy('n'), { cursor, limit: 100 });
    return [page.items.length, page.total_items, page.next_cursor !== null];
  }

  expect(await pageAt(0, 500)).toEqual([100, 500, true]);
  expect(await pageAt(0, 1000)).toEqual([100, 1000, true]);
  expect(await pageAt(0, 1250)).toEqual([100, 1000, true]);
  expect(await pageAt(1100, 1250)).toEqual([100, 1201, true]);
  expect(await pageAt(1200, 1250)).toEqual([50, 1250, false]);
  expect(await pageAt(800, 900)).toEqual([100, 900, false]);
  expect(await pageAt(500, 400)).toEqual([0, 500, false]);
});
