import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { manualClock } from '../../../test/support/server.ts';
import { HOUR } from '../clock.ts';
import { migrate } from '../database/migrate.ts';
import { openSqlite } from '../database/sqlite.ts';
import { HEARTBEAT_MS, Instance } from './instance.ts';

/** Two machines, whose clocks are `skewMs` apart. */
async function twoMachines(skewMs = 0) {
  const db = openSqlite(':memory:');
  onTestFinished(() => db.destroy());
  await migrate(db);
  const clock = manualClock();
  const here = new Instance({ db, clock }, 'http://here.test');
  const there = new Instance(
    { db, clock: { ...clock, now: () => clock.now() + skewMs } },
    'http://there.test',
  );
  async function beat(seconds, ...instances) {
    for (let ms = 0; ms < seconds * 1000; ms += HEARTBEAT_MS) {
      clock.advance(HEARTBEAT_MS);
      for (const instance of instances) await instance.heartbeat();
    }
  }
  await beat(4, here, there);
  await here.heartbeat();
  const deadIds = async () => [...(await here.listDead()), ...(await there.listDead())].map(({ id }) => id);
  return { db, clock, here, there, beat, deadIds };
}

test.each([HOUR, -HOUR])(
  'a clock that is %i ms off neither kills an instance nor keeps it alive',
  async (skewMs) => {
    const { here, there, beat, deadIds } = await twoMachines(skewMs);
    await beat(60, there, here);
    await beat(28, here);
    expect(await deadIds()).toEqual([]);
    await beat(2, here);
    expect(await deadIds()).toEqual([there.id]);
  },
);

test('the first to come back from an outage, or from being frozen, takes nobody for dead', async () => {
  const { clock, here, beat, deadIds } = await twoMachines();
  clock.advance(HOUR);
  expect(await deadIds()).toEqual([]);
  // The timer makes up for the beats that it missed.
  for (let missed = 0; missed < 30; missed++) await here.heartbeat();
  await beat(20, here);
  expect(await deadIds()).toEqual([]);
});

test('one that was taken for dead is given up by those who wait on it, and is alive again at its next beat', async () => {
  const { here, there, beat } = await twoMachines();
  const { gone } = await here.findLive(there.id);
  await beat(30, here);
  expect([gone.aborted, await here.findLive(there.id)]).toEqual([true, undefined]);
  await beat(2, there);
  expect(await here.findLive(there.id)).toMatchObject({ url: 'http://there.test', gone: { aborted: false } });
});

test("a pid that is gone counts at once on this machine, and not on another's of the same name", async () => {
  const { db, clock, here, deadIds } = await twoMachines();
  const neighbour = new Instance({ db, clock }, 'http://here.test:4701');
  await neighbour.heartbeat();
  await db
    .updateTable('instances')
    .set({ pid: spawnSync('true').pid })
    .where('id', '!=', here.id)
    .execute();
  expect(await deadIds()).toEqual([neighbour.id]);
});
