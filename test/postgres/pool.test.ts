import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inTurn } from '../../src/base/database/turns.ts';
import { databaseOf } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const WAITING = sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;

test('a session that is locked, however many want it, holds up no other', async () => {
  const tollgate = await startTollgate();
  const [locked, other] = [await tollgate.newSession(), await tollgate.newSession()];
  await using db = await databaseOf(tollgate);
  const { pauses } = await db.transaction().execute(async (trx) => {
    await sql`select from sessions where id = ${locked.id} for update`.execute(trx);
    const pauses = Promise.all(Array.from({ length: 30 }, () => locked.act('pause')));
    await expect.poll(async () => (await WAITING.execute(db)).rows.length).toBeGreaterThan(0);
    expect((await other.run('echo hello')).output).toBe('hello');
    expect((await WAITING.execute(db)).rows).toHaveLength(1);
    return { pauses };
  });
  expect(new Set((await pauses).map(({ status }) => status))).toEqual(new Set(['paused']));
});

test('turns go in order, pass on after a failure, and are not waited for without end', async () => {
  await using db = await databaseOf({ dataDir: scratchFolder() });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const ran = [];
  const take = (name, work = async () => ran.push(name)) =>
    inTurn(db, 'row', work).catch((error) => ran.push(`${name}: ${error.code}`));
  const hung = Promise.withResolvers();
  const turns = [take('first', () => hung.promise), take('second')];
  await vi.advanceTimersByTimeAsync(30_000);
  turns.push(take('third'), take('fourth'));
  hung.reject({ code: 'broken' });
  await Promise.all(turns);
  await take('fifth');
  expect(ran.filter((entry) => entry !== 'first: broken')).toEqual([
    'second: database_unavailable',
    'third',
    'fourth',
    'fifth',
  ]);
});

test('PostgreSQL itself ends a statement that Tollgate would no longer wait for', async () => {
  await using db = await databaseOf({ dataDir: scratchFolder() });
  expect((await sql`show statement_timeout`.execute(db)).rows).toEqual([{ statement_timeout: '30s' }]);
});
