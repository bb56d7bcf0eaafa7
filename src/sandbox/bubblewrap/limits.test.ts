import { readFileSync } from 'node:fs';
import { availableParallelism, getPriority } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { limitsSchema } from '../../base/limits.ts';
import { capture } from '../capture.ts';
import { CONTROLLERS, ownCgroups, takesChildren } from './cgroup-parents.ts';
import { BubblewrapDriver } from './driver.ts';

describe("the server's own cgroups", () => {
  const mount = (root, at, type, options) =>
    `36 27 0:32 ${root} ${at} rw shared:9 - ${type} ${type} ${options}\n`;
  const V2 = mount('/', '/cg', 'cgroup2', 'rw,nsdelegate');
  const all = (folder) => Object.fromEntries(CONTROLLERS.map((name) => [name, { folder, version: 2 }]));

  test.each([
    ['in v2', '0::/system.slice/tollgate.service\n', V2, all('/cg/system.slice/tollgate.service')],
    ['once it has moved aside', '0::/a/tollgate-server\n', V2, all('/cg/a')],
    ['in a part of the tree', '0::/pod/a\n', mount('/pod', '/cg', 'cgroup2', 'rw'), all('/cg/a')],
    [
      'in v1, before v2',
      '8:pids:/\n4:cpu,memory:/a:b\n0::/c\n',
      V2 + mount('/', '/m', 'cgroup', 'rw,cpu,memory') + mount('/', '/p', 'cgroup', 'rw,pids'),
      {
        memory: { folder: '/m/a:b', version: 1 },
        pids: { folder: '/p', version: 1 },
        cpu: { folder: '/m/a:b', version: 1 },
      },
    ],
    ['nowhere, if the mount shows another part', '0::/a\n', mount('/pod', '/cg', 'cgroup2', 'rw'), {}],
    ['nowhere, if it is outside its namespace', '0::/../a\n', V2, {}],
  ])('are found %s', (_name, membership, mountinfo, expected) => {
    expect(ownCgroups(membership, mountinfo)).toEqual(expected);
  });

  // Plain files stand in for the kernel's, so this shows only what is written where.
  test('are rearranged in v2 only where the server is alone', async () => {
    const groupWith = (procs) => ({
      version: 2,
      folder: scratchFolder({
        'cgroup.controllers': 'memory pids cpu\n',
        'cgroup.subtree_control': '\n',
        'cgroup.procs': procs,
      }),
    });
    const [own, shared] = [groupWith(`${process.pid}\n`), groupWith(`1\n${process.pid}\n`)];
    const read = ({ folder }, name) => readFileSync(join(folder, name), 'utf8');
    expect([await takesChildren(own, 'memory'), await takesChildren(shared, 'memory')]).toEqual([
      true,
      false,
    ]);
    expect(read(own, 'tollgate-server/cgroup.procs')).toBe(String(process.pid));
    expect([own, shared].map((group) => read(group, 'cgroup.subtree_control'))).toEqual(['+memory', '\n']);
    await takesChildren(own, 'cpu');
    expect(read(own, 'tollgate-server/cpu.weight')).toBe('10000');
  });
});

describe('without cgroups', () => {
  const limits = limitsSchema.parse({ sandbox_memory_bytes: 50 * 2 ** 20, sandbox_processes: 30 });
  const createDriver = () =>
    new BubblewrapDriver(scratchFolder(), 'instance', limits, { findCgroups: async () => ({}) });

  test("rlimits hold, cannot be raised, and count each sandbox's processes apart", async () => {
    const driver = createDriver();
    const sh = async (script) =>
      capture(
        await driver.spawn({
          command: ['sh', '-c', script],
          cwd: '/',
          env: { PATH: '/usr/bin' },
          volumes: {},
        }),
        '',
        1000,
      );
    const fork = (count) => `for n in $(seq ${count}); do sleep 100 & done`;
    expect((await sh('ulimit -d unlimited; dd if=/dev/zero of=/dev/null bs=100M count=1')).stderr).toMatch(
      /not permitted.*memory exhausted/s,
    );
    expect((await sh(fork(40))).stderr).toMatch(/fork/i);
    const together = await Promise.all([1, 2, 3].map(() => sh(`${fork(15)}; sleep 0.3`)));
    expect(together.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  });

  test('a crowd of busy processes loses priority, and the shell that waits for them does not', async () => {
    const crowd = 2 * availableParallelism() + 1;
    // A subshell does the polling, since a shell that polls is itself sometimes among the busy.
    const script = `for n in $(seq ${crowd}); do sh -c 'while :; do :; done' & done
      (until [ $(ps -o ni= -p $!) -gt ${getPriority()} ]; do sleep 0.05; done); nice`;
    const spec = { command: ['sh', '-c', script], cwd: '/', env: { PATH: '/usr/bin' }, volumes: {} };
    const process = await createDriver().spawn({ ...spec, limits: { processes: crowd + 30 } });
    onTestFinished(process.stop);
    expect((await capture(process, '', 100)).stdout).toBe(`${getPriority()}\n`);
  });

  test('the diagnosis says what is not limited', async () => {
    expect((await createDriver().diagnose()).filter(({ name }) => name.endsWith(' limit'))).toMatchObject([
      {
        status: 'warning',
        detail: expect.stringContaining('50 MB'),
        fix: expect.stringContaining('Delegate=yes'),
      },
      { status: 'ok', detail: '30 for each sandbox, by rlimit: a hard limit' },
      { name: 'processor limit', status: 'warning', detail: expect.stringContaining('Not a hard limit') },
    ]);
  });
});
