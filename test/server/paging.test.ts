// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { PAGE_BYTES, readPage } from '../../src/base/database/pages.ts';
import { newId } from '../../src/base/ids.ts';
import { Tollgate } from '../../src/client/index.ts';
import { paged, pageParams } from '../../src/engine/composio/pages.ts';
import { databaseOf } from '../support/database.ts';
import { startTollgate, startWithGitHub } from '../support/server.ts';

const ACCOUNTS = '/api/v3.1/connected_accounts';

test('a page of large items is short, no more of them is loaded, and the client gets them all', async () => {
  const tollgate = await startTollgate();
  const session = await tollgate.newSession();
  await using db = await databaseOf(tollgate);
  const { last_event_seq } = await session.get();
  const texts = [1.1, 0.4, 0.4, 0.4].map((share) => 'é'.repeat((share * PAGE_BYTES) / 2));
  for (const [at, text] of texts.entries()) {
    const shared = { session_id: session.id, created_at: 0 };
    const run = { ...shared, id: newId('run'), status: 'completed', prompt: `${at}`, output: text };
    const event = { ...shared, seq: last_event_seq + at + 1, type: 'message', data: `{"text":"${text}"}` };
    await db.insertInto('runs').values(run).execute();
    await db.insertInto('events').values(event).execute();
  }

  const page = async (path) => {
    const { data, has_more } = await tollgate.get(session.path + path);
    return [data.length, has_more];
  };
  expect(await page('/runs')).toEqual([2, true]);
  expect(await page(`/events?after=${last_event_seq}`)).toEqual([1, true]);
  expect(await page(`/events?after=${last_event_seq + 2}`)).toEqual([2, false]);
  const client = new Tollgate({ url: tollgate.url, apiKey: tollgate.key });
  expect((await client.runs.list(session.id)).map(({ prompt }) => prompt)).toEqual(['3', '2', '1', '0']);

  let loaded = 0;
  const counting = db.withPlugin({
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      loaded += Buffer.byteLength(JSON.stringify(result.rows));
      return result;
    },
  });
  const newest = [{ columns: ['id'], direction: 'desc' }, { limit: 100 }];
  await readPage(counting.selectFrom('runs').selectAll(), ...newest);
  expect(loaded).toBeLessThan(PAGE_BYTES);
  // A column that is not selected does not count.
  expect((await readPage(db.selectFrom('runs').select(['id', 'prompt']), ...newest)).rows).toHaveLength(4);
});

test("Composio's lists skip and repeat nothing while rows come and go", async () => {
  const { tollgate } = await startWithGitHub();
  await using db = await databaseOf(tollgate);
  const model = await db.selectFrom('accounts').selectAll().executeTakeFirstOrThrow();
  async function add(updated_at) {
    const row = { ...model, id: newId('ca'), user_id: 'ann', sealed_credential: null, updated_at };
    await db.insertInto('accounts').values(row).execute();
    return row.id;
  }
  await db.deleteFrom('accounts').execute();

  for (const order of ['order_direction=asc', 'order_by=updated_at&order_direction=desc&user_ids=ann']) {
    const ids = [];
    for (let count = 0; count < 7; count++) ids.push(await add(1));
    const seen = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await tollgate.get(`${ACCOUNTS}?limit=3&${order}&cursor=${cursor}`);
      seen.push(...page.items.map(({ id }) => id));
      await db.deleteFrom('accounts').where('id', 'in', seen).execute();
      if (order.includes('desc')) await add(2);
      cursor = page.next_cursor;
    }
    expect(seen).toEqual(order.includes('desc') ? ids.toReversed() : ids);
  }

  const first = await tollgate.get(`${ACCOUNTS}?limit=2`);
  expect(first).toMatchObject({ current_page: 1, total_pages: 2, total_items: 3 });
  const second = await tollgate.get(`${ACCOUNTS}?limit=2&cursor=${first.next_cursor}`);
  expect(second).toMatchObject({ current_page: 2, total_pages: 2, total_items: 3, next_cursor: null });
  for (const query of ['cursor=nonsense', `order_by=updated_at&cursor=${first.next_cursor}`]) {
    expect((await tollgate.call('GET', `${ACCOUNTS}?${query}`)).status).toBe(400);
  }
});

test('a list in memory goes on from a row that is gone, and its pages are bounded too', () => {
  const listing = { defaultSize: 2, placeOf: (name) => [name[0]], nameOf: String, present: String };
  const after = ({ next_cursor }, rows) =>
    paged(rows, pageParams.parse({ cursor: next_cursor }), listing).items;
  const first = paged(['a1', 'b2', 'b1', 'c1', 'd1'], {}, listing);
  expect(first.items).toEqual(['a1', 'b2']);
  expect(after(first, ['a0', 'a1', 'b2', 'b1', 'c1', 'd1'])).toEqual(['b1', 'c1']);
  expect(after(first, ['b1', 'c1', 'd1'])).toEqual(['b1', 'c1']);
  expect(after(first, ['a1', 'd1'])).toEqual(['d1']);

  const large = paged(['a', 'b'], {}, { ...listing, present: (name) => name.repeat(9_000_000) });
  expect([large.items.length, after(large, ['a', 'b'])]).toEqual([1, ['b']]);
});
