import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { databaseOf } from '../support/database.ts';
import { scrape } from '../support/metrics.ts';
import { startTollgate } from '../support/server.ts';

test('a database that hangs makes a server unready, and does not hang its probes', async () => {
  const tollgate = await startTollgate();
  await using db = await databaseOf(tollgate);
  await db.transaction().execute(async (trx) => {
    await sql`lock table instances, leases`.execute(trx);
    const [ready, metrics] = await Promise.all([tollgate.call('GET', '/readyz'), scrape(tollgate)]);
    expect([ready.body.error.code, metrics.tollgate_database_up]).toEqual(['database_unavailable', 0]);
  });
  await expect.poll(async () => (await tollgate.call('GET', '/readyz')).status).toBe(200);
});
