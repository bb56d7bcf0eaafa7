// Runs on PostgreSQL too.
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/base/clock.ts';
import { startWithAds } from '../support/ads.ts';
import { readTable } from '../support/database.ts';
import { connectMcp } from '../support/mcp.ts';
import { manualClock } from '../support/server.ts';

const MB = 2 ** 20;
const ROWS = Array.from({ length: 6000 }, (_, id) => ({ id, title: `Grüße aus 東京 😀 ${'x'.repeat(60)}` }));
const EXECUTE = '/api/v3.1/tools/execute/SHOP_GET_AD';
const getAd = (id) => ({ tool_slug: 'SHOP_GET_AD', arguments: { id } });

test('a large reply, compressed or not, is whole for a program, for its repeat, and when it is read on', async () => {
  const json = JSON.stringify({ rows: ROWS });
  const clock = manualClock();
  const respond = ({ url }, response) =>
    url.endsWith('/3')
      ? response.setHeader('content-encoding', 'gzip').end(gzipSync(Buffer.alloc(2 * MB)))
      : url.endsWith('/2')
        ? response.setHeader('content-encoding', 'gzip').end(gzipSync(json))
        : response.end(json);
  const { app, tollgate } = await startWithAds({
    respond,
    clock,
    config: { limits: { app_reply_bytes: MB, stored_results_bytes: 2.5 * MB } },
  });
  for (const id of [1, 1, 2]) {
    const { data } = await tollgate.post(EXECUTE, { arguments: { id } }, { 'idempotency-key': `key ${id}` });
    expect(JSON.stringify(data) === json).toBe(true);
  }
  expect(app.requests).toHaveLength(2);
  expect((await tollgate.post(EXECUTE, { arguments: { id: 3 } })).error).toContain('limits.app_reply_bytes');

  const { execute } = await connectMcp(tollgate, { workbench: false });
  const { data, length } = await execute([getAd(1), getAd(2), { ...getAd(1), fields: ['rows.id'] }]);
  expect(length).toBeLessThanOrEqual(30_000);
  const lastRows = [];
  for (const { result_id, response } of data.results) {
    const { rows } = response.data;
    expect(rows.at(-1)).toBe(`[cut: ${ROWS.length - rows.length + 1} more items]`);
    const read = await execute([
      { tool_slug: 'TOLLGATE_READ_RESULT', arguments: { result_id, path: 'rows.5999' } },
    ]);
    lastRows.push(read.data.results[0].response.data.value);
  }
  expect(lastRows).toEqual([ROWS[5999], ROWS[5999], { id: 5999 }]);

  const ownersIn = async (table) =>
    new Set((await readTable(tollgate, table)).map(({ owner_id }) => owner_id)).size;
  await execute([getAd(1)]);
  expect([await ownersIn('result_parts'), await ownersIn('keyed_call_parts')]).toEqual([2, 2]);
  clock.advance(DAY + HOUR);
  await expect
    .poll(async () => (await ownersIn('result_parts')) + (await ownersIn('keyed_call_parts')))
    .toBe(0);
});

test('while an app drags out large replies, small ones pass, and those that waited run when it is done', async () => {
  const dragging = [];
  const respond = ({ url }, response) => {
    if (url.endsWith('/0')) return response.end('{"ok":true}');
    response.writeHead(200, { 'content-length': 3 * MB }).write('{"ok":true}');
    dragging.push(() => response.end(' '.repeat(3 * MB - '{"ok":true}'.length)));
  };
  const limits = { app_reply_bytes: 3 * MB, reply_budget_bytes: 8 * MB };
  const { tollgate } = await startWithAds({ respond, config: { limits } });
  const run = async (id) => (await tollgate.post(EXECUTE, { arguments: { id } })).data;
  const { execute } = await connectMcp(tollgate, { workbench: false });

  const [alone, batch] = [Promise.all([1, 2].map(run)), execute([3, 4, 5].map(getAd))];
  await expect.poll(() => dragging.length).toBe(5);
  expect(await run(0)).toEqual({ ok: true });
  for (const finish of dragging) finish();
  expect(await alone).toEqual([{ ok: true }, { ok: true }]);
  expect((await batch).data.success_count).toBe(3);
});
