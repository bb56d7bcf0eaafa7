import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, globSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { driverSuite, withDriver } from '../../../test/support/driver-suite.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { limitsSchema } from '../../base/limits.ts';
import { capture } from '../capture.ts';
import { findCgroupParents } from './cgroup-parents.ts';
import { BubblewrapDriver } from './driver.ts';
import { redirection } from './redirection.ts';

function createDriver(instanceId, options) {
  // Deeper than a socket's address can be.
  const dataDir = join(scratchFolder(), 'deep'.repeat(30));
  return { dataDir, driver: new BubblewrapDriver(dataDir, instanceId, limitsSchema.parse({}), options) };
}

driverSuite(createDriver);

test('a stop during the start of a sandbox leaves nothing behind, and none starts after it', async () => {
  const findCgroups = vi
    .fn(findCgroupParents)
    .mockImplementationOnce(() => sleep(100).then(findCgroupParents));
  const { dataDir, driver, instanceId, sh } = await withDriver((id) => createDriver(id, { findCgroups }));
  const checked = driver.check();
  await vi.waitUntil(() => findCgroups.mock.calls.length, { interval: 1 });
  await Promise.all([driver.collect(instanceId), checked.catch(() => {})]);
  expect(globSync(`*/${instanceId}`, { cwd: dataDir })).toEqual([]);
  await expect(sh('true')).rejects.toThrow('The server has stopped');
});

test("has none of the host's homes, system state or network devices", async () => {
  const { dataDir, sh } = await withDriver(createDriver);
  const hidden = [dataDir, homedir(), '/root', '/home', '/var', '/etc/shadow', '/sys'];
  const { stdout } = await sh(`ls -d ${hidden.join(' ')} /usr; tail -n +3 /proc/net/dev | cut -d: -f1`);
  expect(stdout).toMatch(/^\/usr\n +lo\n/);
  expect(stdout).not.toMatch(/eth|ens|enp/);
});

test('starts where the lowest process ids are free, as they are in a container', () => {
  const script = `import { limitsSchema } from '../../base/limits.ts';
    import { BubblewrapDriver } from './driver.ts';
    const driver = new BubblewrapDriver(process.argv[1], 'contained', limitsSchema.parse({}));
    await driver.check().finally(() => driver.collect('contained'));
    console.log('started');`;
  const user = process.getuid() === 0 ? [] : ['--map-current-user'];
  const container = [
    '--pid',
    '--fork',
    '--mount-proc',
    'sh',
    '-c',
    'for n in $(seq 9); do (:); done; "$@"',
    'sh',
  ];
  const command = [...user, ...container, process.execPath, '-e', script, scratchFolder()];
  expect(String(execFileSync('unshare', command, { cwd: import.meta.dirname }))).toBe('started\n');
});

const echoFirstLine = (connection) => connection.once('data', (data) => connection.end(data));

test('reaches names on a kernel that cannot redirect, and says what is missing', async () => {
  function redirect(ports) {
    const { rules, route } = redirection(ports);
    return { route, rules: Buffer.from(rules.toString('latin1').replaceAll('tproxy', 'absent'), 'latin1') };
  }
  const { driver, sh } = await withDriver((id) => createDriver(id, { redirect }));
  const script = 'for to in db.example/7000 web.example/443 web.example/7000; do head -1 </dev/tcp/$to; done';
  expect(await sh(script, { onEgress: echoFirstLine, namedHosts: ['db.example:7000'] })).toMatchObject({
    stdout: 'CONNECT db.example:7000 HTTP/1.1\r\nCONNECT web.example:443 HTTP/1.1\r\n',
    stderr: expect.stringContaining('Connection refused'),
  });
  expect(await driver.diagnose()).toContainEqual(
    expect.objectContaining({ name: 'network', status: 'warning' }),
  );
});

test("keeps the network's helper, its channel and its capabilities from the sandbox", async () => {
  const { sh } = await withDriver(createDriver);
  const script = `cat /proc/[0-9]*/comm | sort -u | xargs; readlink /proc/[0-9]*/fd/* | sort -u | grep -c socket
    cat /proc/1/environ; grep -h ^Cap /proc/[0-9]*/status | cut -f2 | sort -u`;
  const { stdout } = await sh(script, { onEgress() {} });
  expect(stdout).not.toMatch(/perl|tollgate|NODE_CHANNEL/);
  // The three standard streams, and CONTROL_FD.
  expect(stdout).toMatch(/\n4\n0{16}\n$/);
});

test('dials a server that has only ::1, and never the proxy in place of a server', async () => {
  const { spawn } = await withDriver(createDriver);
  const running = await spawn(
    `node -e "net.createServer((c) => c.end('six')).listen(8000, '::1', console.log)"`,
    {
      onEgress: echoFirstLine,
      namedHosts: ['localhost:8001'],
    },
  );
  await once(running.stdout, 'readable');
  expect(await text(await running.dial(8000))).toBe('six');
  await expect(running.dial(8001)).rejects.toThrow('nothing listens');
  running.stop();
  await capture(running, '', 0);
});

// Other devices stand in for NVIDIA's, so this shows what CUDA would find, and not that it works.
test('gives a sandbox with a GPU its devices, and the parts of /sys that CUDA reads', async () => {
  const dev = scratchFolder();
  for (const name of ['nvidia0', 'nvidia1', 'nvidiactl', 'nvidia-uvm'])
    symlinkSync('/dev/zero', join(dev, name));
  const { sh } = await withDriver((instanceId) => createDriver(instanceId, { dev }));
  const script = `echo /dev/nvidia* /sys/*; head -c 3 /dev/nvidia1 | wc -c
    test -r /sys/devices/system/cpu/online && test -d /proc/driver && echo worker >/proc/self/comm && echo fine
    grep ' /sys/' /proc/mounts | grep -c ' rw'`;
  expect((await sh(script, { gpus: [1] })).stdout).toBe(
    '/dev/nvidia-uvm /dev/nvidia1 /dev/nvidiactl /sys/bus /sys/class /sys/dev /sys/devices /sys/module\n3\nfine\n0\n',
  );
});

test('shows a host folder read-only, unless it would show the data folder', async () => {
  const { dataDir, spawn, sh } = await withDriver(createDriver);
  const folder = scratchFolder({ tool: 'from the host\n' });
  chmodSync(folder, 0o777);
  const script = `cat ${folder}/tool; touch ${folder}/x || echo unchanged`;
  expect((await sh(script, { hostFolders: [folder] })).stdout).toBe('from the host\nunchanged\n');
  for (const overlapping of ['/', dataDir, join(dataDir, 'volumes')]) {
    await expect(spawn('true', { hostFolders: [overlapping] })).rejects.toThrow('overlaps the data folder');
  }
});
