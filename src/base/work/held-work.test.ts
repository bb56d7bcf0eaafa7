import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from '../clock.ts';
import { migrate } from '../database/migrate.ts';
import { openSqlite } from '../database/sqlite.ts';
import { claim, release } from './claims.ts';
import { recoverDeadInstances, stopOwnWork } from './held-work.ts';
import { Instance } from './instance.ts';
import { OrderlyStop } from './orderly-stop.ts';

const holder = 'loose_volumes.instance_id';

/** This instance, and another on its machine that holds the row "a". */
async function twoInstances(collect = async () => {}) {
  const db = openSqlite(':memory:');
  onTestFinished(() => db.destroy());
  await migrate(db);
  const [instance, other] = [1, 2].map(() => new Instance({ db, clock: systemClock }, 'http://here.test'));
  await Promise.all([instance.heartbeat(), other.heartbeat()]);
  const errors = [];
  const log = { error: ({ err }) => errors.push(err.message) };
  const hold = (id, by) => db.insertInto('loose_volumes').values({ id, instance_id: by.id }).execute();
  await hold('a', other);
  const rows = db.selectFrom('loose_volumes');
  const parts = { db, log, instance, stop: new OrderlyStop(), sandboxes: { collect } };
  return {
    ...{ parts, other, errors, hold },
    // No process has so high an id.
    kill: () =>
      db
        .updateTable('instances')
        .set({ pid: 2 ** 30 })
        .where('id', '=', other.id)
        .execute(),
    claimRow: (id) => claim(parts, holder, rows.select('id').where('id', '=', id)),
    holders: async () => (await rows.selectAll().orderBy('id').execute()).map((row) => row.instance_id),
    listed: async () => (await db.selectFrom('instances').select('id').execute()).map(({ id }) => id),
  };
}

test("a dead instance's work stays its own until its sandboxes are gone", async () => {
  const failures = [new Error('The cluster is away')];
  const { parts, other, errors, kill, claimRow, holders, listed } = await twoInstances(async () => {
    if (failures.length > 0) throw failures.pop();
  });
  await recoverDeadInstances(parts, [{ holder }]);
  await kill();
  await recoverDeadInstances(parts, [{ holder }]);
  expect([errors, await claimRow('a'), await holders()]).toEqual([
    ['The cluster is away'],
    false,
    [other.id],
  ]);
  await recoverDeadInstances(parts, [{ holder }]);
  expect([await holders(), await listed()]).toEqual([[null], [parts.instance.id]]);
});

test('work that is not declared is free once its holder is forgotten, and a late release does not undo the new claim', async () => {
  const { parts, other, kill, claimRow, holders } = await twoInstances();
  expect(await claimRow('a')).toBe(false);
  await kill();
  await recoverDeadInstances(parts, []);
  expect(await claimRow('a')).toBe(true);
  await release(parts.db, holder, other.id, 'a');
  expect(await holders()).toEqual([parts.instance.id]);
});

test('what a silent instance begins during its recovery is left alone, and keeps it listed', async () => {
  const { parts, other, hold, kill, holders, listed } = await twoInstances(() => hold('b', other));
  await kill();
  await recoverDeadInstances(parts, [{ holder, askToStop: async () => {} }]);
  expect(await holders()).toEqual([null, other.id]);
  expect(await listed()).toContain(other.id);
});

test("one subject's failure holds up no other's recovery, and the instance stays listed for another try", async () => {
  const { parts, other, errors, kill, holders, listed } = await twoInstances();
  await kill();
  await recoverDeadInstances(parts, [
    { holder, recover: () => Promise.reject(new Error('No room')) },
    { holder },
  ]);
  expect([errors, await holders()]).toEqual([['No room'], [null]]);
  expect(await listed()).toContain(other.id);
});

test('a stop waits for its rows to go before it disconnects, and does every step though one fails', async () => {
  const done = [];
  const { parts, other, hold, listed } = await twoInstances(async () => done.push('collect'));
  await hold('b', parts.instance);
  const disconnected = Promise.withResolvers();
  let asked = 0;
  const work = {
    holder,
    async askToStop({ db }, id) {
      if (++asked === 3) await release(db, holder, id).then(() => done.push('recorded'));
    },
    close: () => disconnected.promise.then(() => done.push('closed')),
  };
  async function disconnect() {
    done.push('disconnect');
    disconnected.resolve();
    throw new Error('No room');
  }
  const lastChores = [async () => done.push('chore')];
  await expect(stopOwnWork(parts, [work], { disconnect, lastChores })).rejects.toThrow('No room');
  expect(done).toEqual(['recorded', 'disconnect', 'closed', 'chore', 'collect']);
  expect(await listed()).toEqual([other.id]);
});
