import { expect, test } from 'vitest';
import { HOUR, SECOND } from '../../src/base/clock.ts';
import { FOREVER, MICRO_A_MS, startJob } from '../support/compute.ts';
import { databaseOf, readTable } from '../support/database.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const config = { compute: MICRO_A_MS, pricing: { sandbox_usd_per_hour: 3.6 } };
const secondsOf = async (api, { path }) => (await api.get(`${path}/usage`)).sandbox_seconds;

test.each([12 * HOUR, -12 * HOUR])(
  'a clock that is set by %i ms changes no charge, budget or time limit',
  async (jumpMs) => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock, config });
    const session = await tollgate.newSession({}, { budget_usd: 1 });
    const [run, job] = [await session.start(FOREVER), await startJob(tollgate, FOREVER)];
    await job.until('running');
    clock.advance(SECOND);
    clock.jump(jumpMs);
    clock.advance(SECOND);
    await expect.poll(() => readTable(tollgate, 'workloads')).toMatchObject([{ used_ms: 2000 }]);
    expect(await secondsOf(tollgate, session)).toBe(2);
    expect((await session.sh('true')).exit_code).toBe(0);

    await session.act('interrupt');
    await session.finished(run);
    expect(await job.act('cancel')).toMatchObject({ status: 'cancelled', billed_seconds: 2 });
    await expect.poll(async () => (await tollgate.get('/v1/billing/balance')).balance_usd).toBe(-0.004);
  },
);

test("a dead server's work is charged to its last heartbeat, by that server's own elapsed time", async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock, config });
  const session = await tollgate.newSession();
  await using db = await databaseOf(tollgate);
  const lease = { id: 'lease_a', session_id: session.id, kind: 'exec', created_at: clock.now() };
  const dead = { id: 'inst_a', url: null, machine: 'other', pid: 1, seen_at: clock.now() + 12 * HOUR };
  await db
    .insertInto('leases')
    .values({ ...lease, instance_id: dead.id, offset_ms: -70_000 })
    .execute();
  await db
    .insertInto('instances')
    .values({ ...dead, elapsed_ms: 73_000 })
    .execute();
  await expect.poll(() => secondsOf(tollgate, session)).toBe(3);
});

test('work that overlaps on two replicas is charged once, though their clocks share no origin', async () => {
  const clock = manualClock();
  const a = await startTollgate({ clock, config });
  const elsewhere = { now: () => clock.now() + HOUR, elapsed: () => clock.elapsed() + 5 * HOUR };
  const b = await startTollgate({ clock: elsewhere, config, dataDir: a.dataDir });
  const session = await a.newSession();
  const run = await session.start('until [ -e first ]; do sleep 0.05; done');
  clock.advance(3 * SECOND);
  await expect.poll(() => secondsOf(b, session)).toBe(3);
  const exec = b.session(session.id).sh('touch first; until [ -e second ]; do sleep 0.05; done');
  await session.finished(run);
  clock.advance(2 * SECOND);
  await b.session(session.id).sh('touch second');
  await exec;
  expect([await secondsOf(a, session), await secondsOf(b, session)]).toEqual([5, 5]);
});
