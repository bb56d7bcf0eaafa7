import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { randomHex } from '../../src/base/ids.ts';
import { limitsSchema } from '../../src/base/limits.ts';
import { findCgroupParents, ownCgroups } from '../../src/sandbox/bubblewrap/cgroup-parents.ts';
import { BubblewrapDriver } from '../../src/sandbox/bubblewrap/driver.ts';
import { capture } from '../../src/sandbox/capture.ts';
import { newUser, processesWith } from '../support/cli.ts';
import { withDriver } from '../support/driver-suite.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const config = { limits: { sandbox_memory_bytes: 64 * 2 ** 20, sandbox_processes: 40 } };

// Both are bounded, so that a limit which fails to hold costs this test and not the machine.
const HOG = 'dd if=/dev/zero of=/dev/null bs=200M count=1';
const FORK_TREE = `sh -c 'grow() { [ $1 = 7 ] || { grow $(($1 + 1)) & grow $(($1 + 1)) & }; sleep 100; }; grow 0' 2>&1`;

beforeAll(async () => {
  const found = Object.keys(await findCgroupParents());
  if (found.length < 3) throw new Error('These tests need cgroups. See: tollgate doctor');
});

test('a run or an exec that is killed for memory says so, and the session goes on', async () => {
  const session = await (await startTollgate({ config })).newSession();
  const message = expect.stringContaining('memory limit of 64 MB');
  expect(await session.sh(HOG)).toMatchObject({ exit_code: 137, out_of_memory: true });
  expect(await session.sh('kill -9 $$')).toMatchObject({ exit_code: 137, out_of_memory: false });
  expect((await session.run(HOG)).error).toEqual({ code: 'out_of_memory', message });
  expect(await session.run(`${HOG}; echo survived`)).toMatchObject({
    status: 'completed',
    output: 'survived',
  });
  expect((await session.events('message')).at(-1).data).toEqual({ role: 'system', text: message });
});

test('a fork bomb fills only its own sandbox, and a pause ends all of it', async () => {
  const tollgate = await startTollgate({ config });
  const [bombed, neighbour] = [await tollgate.newSession(), await tollgate.newSession()];
  const marker = `marker${randomHex(8)}`;
  await bombed.start(`${FORK_TREE} ${marker}; sleep 100`);
  await bombed.untilSaid('Cannot fork');
  expect(processesWith(marker).length).toBeLessThan(40);
  expect((await neighbour.sh('for n in $(seq 20); do sleep 100 & done; echo fine')).stdout).toBe('fine\n');
  await bombed.act('pause');
  expect(processesWith(marker)).toEqual([]);
});

test("a sandbox's cgroups lie under the server's, and go when it ends or the server is killed", async () => {
  const user = newUser();
  const server = await user.serve();
  const session = await server.api.newSession();
  const groupsOf = (pid) =>
    Object.values(
      ownCgroups(
        ...[`/proc/${pid}/cgroup`, '/proc/self/mountinfo'].map((path) => readFileSync(path, 'utf8')),
      ),
    ).map(({ folder }) => folder);
  async function startSleeper() {
    const marker = `marker${randomHex(8)}`;
    await session.start(`exec bash -c 'echo ${marker}; exec -a ${marker} sleep 100'`);
    await session.untilSaid(marker);
    return { marker, groups: groupsOf(processesWith(marker)[0]) };
  }

  const first = await startSleeper();
  const parents = first.groups.map((folder) => join(folder, '..'));
  expect(parents.map((folder) => folder.replace(/\/tollgate-inst_\w+$/, ''))).toEqual(
    groupsOf(server.child.pid),
  );
  await session.act('interrupt');
  expect(first.groups.filter(existsSync)).toEqual([]);

  const second = await startSleeper();
  server.child.kill('SIGKILL');
  await once(server.child, 'exit');
  await expect.poll(() => processesWith(second.marker)).toEqual([]);
  expect(second.groups.filter(existsSync)).toHaveLength(3);
  await user.serve();
  const pools = parents.filter((folder) => folder.includes('tollgate-inst_'));
  expect([...second.groups, ...pools].filter(existsSync)).toEqual([]);
});

test('the sandboxes of a server that is taken for dead are killed, though it lives', async () => {
  const dataDir = scratchFolder();
  const createDriver = (id) => ({
    dataDir,
    driver: new BubblewrapDriver(dataDir, id, limitsSchema.parse({})),
  });
  const [frozen, other] = [await withDriver(createDriver), await withDriver(createDriver)];
  const running = await frozen.spawn('echo up; sleep 100');
  await once(running.stdout, 'readable');
  await other.driver.collect(frozen.instanceId);
  expect((await capture(running, '', 0)).exitCode).toBe(137);
});
