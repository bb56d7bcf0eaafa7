import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { newId, randomHex } from '../../src/base/ids.ts';
import { capture } from '../../src/sandbox/capture.ts';
import { startCommand } from '../../src/sandbox/keeper/command.ts';
import { KeeperLink, withKeeper } from '../../src/sandbox/keeper/link.ts';
import { processesWith } from './cli.ts';
import { startHost } from './hosts.ts';
import { scratchFolder } from './scratch.ts';

/** Says `up` once it listens on port 8000, and answers each connection with its input in capitals. */
export const SHOUTING_SERVER = `node -e "
  const shout = (data, _, done) => done(null, String(data).toUpperCase());
  net.createServer({ allowHalfOpen: true }, (peer) => peer.pipe(stream.Transform({ transform: shout })).pipe(peer))
    .listen(8000, () => console.log('up'))"`;

/** A driver for one test, with a volume at /work. `createDriver` takes an instance id and gives {driver, dataDir}. */
export async function withDriver(createDriver) {
  const instanceId = newId('inst');
  const { driver, dataDir } = createDriver(instanceId);
  async function newVolume() {
    const id = newId('vol');
    await driver.createVolume(id);
    onTestFinished(() => rmSync(join(dataDir, 'volumes', id), { recursive: true, force: true }));
    return id;
  }
  const volume = await newVolume();
  onTestFinished(() => driver.collect(instanceId));
  const spawn = (script, spec) =>
    driver.spawn({
      command: ['bash', '-c', script],
      cwd: '/work',
      env: { PATH: '/opt/tollgate/bin:/usr/bin' },
      volumes: { '/work': volume },
      ...spec,
    });
  const sh = async (script, spec) => capture(await spawn(script, spec), 'the input', 100_000);
  const leftovers = () => readdirSync(join(dataDir, 'run', instanceId));
  return { dataDir, driver, instanceId, volume, newVolume, spawn, sh, leftovers };
}

/** The tests that every sandbox driver passes. */
export function driverSuite(createDriver) {
  const setUp = () => withDriver(createDriver);

  test('runs a command with its streams, which also open by name', async () => {
    const { sh } = await setUp();
    const result = await sh('cat /dev/stdin > /dev/stdout; node -p "6 * 7" > /dev/stderr; exit 3');
    expect(result).toEqual({ exitCode: 3, stdout: 'the input', stderr: '42\n', truncated: false });
  });

  test('gives the command its variables unchanged, whatever their names', async () => {
    const { sh } = await setUp();
    const env = { PATH: '/usr/bin', out: 'a', fd: 'b', code: 'c', TMOUT: '0.05' };
    expect((await sh('sleep 0.2; echo $out $fd $code $PWD', { env })).stdout).toBe('a b c /work\n');
  });

  test('loses none of a large output', async () => {
    const { spawn } = await setUp();
    const { stdout, stderr } = await capture(
      await spawn('head -c 3000000 /dev/zero | tee /dev/stderr'),
      '',
      1e7,
    );
    expect([stdout.length, stderr.length]).toEqual([3e6, 3e6]);
  });

  test("keeps a volume between processes, and out of other sandboxes' sight", async () => {
    const { newVolume, sh } = await setUp();
    await sh('echo kept > only-in-one');
    expect((await sh('cat only-in-one')).stdout).toBe('kept\n');
    const search = 'find / -path /usr -prune -o -name only-in-one -print 2>/dev/null';
    expect((await sh(search)).stdout).toContain('/work/only-in-one');
    expect((await sh(search, { volumes: { '/work': await newVolume() } })).stdout).toBe('');
  });

  test("sees nothing of the host's data, files, variables or processes", async () => {
    const { dataDir, sh } = await setUp();
    const hidden = [join(dataDir, 'volumes'), scratchFolder(), import.meta.filename];
    expect((await sh(`ls -d ${hidden.join(' ')} /usr`)).stdout).toBe('/usr\n');
    const { stdout } = await sh('cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline');
    expect(stdout).toContain('PATH=/opt/tollgate/bin');
    expect(stdout).not.toMatch(/VITES[T]|vites[t]/);
  });

  test('has no privilege: no root on the host, no writing outside its volumes, no new namespaces', async () => {
    const { spawn, sh } = await setUp();
    const attempts = [
      'touch /usr/x',
      'touch /etc/x',
      'touch /x',
      'echo x > /etc/given',
      'test -w /proc/sys/kernel/core_pattern',
      'unshare --user true',
    ];
    const script = [...attempts, 'touch /tmp/x']
      .map((attempt) => `(${attempt}) 2>/dev/null && echo "${attempt}"`)
      .join('\n');
    expect((await sh(script, { etcFiles: { given: '' } })).stdout).toBe('touch /tmp/x\n');

    const marker = `marker${randomHex(8)}`;
    const running = await spawn(`exec -a "$NAME" sleep 100`, { env: { NAME: marker } });
    await expect.poll(() => processesWith(marker)).toHaveLength(1);
    expect(execFileSync('stat', ['-c', '%u', `/proc/${processesWith(marker)[0]}`]).toString()).not.toBe(
      '0\n',
    );
    running.stop();
    await capture(running, '', 0);
  });

  test('reaches no listener of the host, by TCP or UDP, and gives up only what goes to the proxy port', async () => {
    const { sh } = await setUp();
    const tcp = await startHost();
    const datagrams = [];
    const udp = createSocket('udp4', (message) => datagrams.push(String(message))).bind(0, '127.0.0.1');
    await once(udp, 'listening');
    onTestFinished(() => udp.close());

    const script = `curl -s ${tcp.address}; echo inside > /dev/udp/127.0.0.1/${udp.address().port}; cat < /dev/tcp/127.0.0.1/3128`;
    const { stdout } = await sh(script, { onEgress: (connection) => connection.end('proxy\n') });
    udp.send('outside', udp.address().port, '127.0.0.1');
    await expect.poll(() => datagrams).toEqual(['outside']);
    expect(stdout).toBe('proxy\n');
    expect(tcp.requests).toEqual([]);
  });

  test('brings a connection to a name to the proxy as a CONNECT, beside its own server on that port', async () => {
    const { sh } = await setUp();
    const script = `read < <(node -e "net.createServer((c) => c.end('own')).listen(5432, '127.0.0.1', console.log)")
      for to in db.example/5432 web.example/443 git.example/22 127.0.0.1/5432; do head -1 </dev/tcp/$to; done`;
    const onEgress = (connection) => connection.once('data', (data) => connection.end(data));
    const { stdout } = await sh(script, { onEgress, namedHosts: ['db.example:5432'] });
    expect(stdout.match(/^CONNECT \S+|^own/gm)).toEqual([
      'CONNECT db.example:5432',
      'CONNECT web.example:443',
      'CONNECT git.example:22',
      'own',
    ]);
  });

  test('leaves no process behind, whether it ends or is stopped against its will', async () => {
    const { leftovers, spawn, sh } = await setUp();
    const marker = `marker${randomHex(8)}`;
    const daemon = `trap '' TERM; setsid bash -c 'exec -a ${marker} sleep 100' &`;
    expect(await sh(`${daemon} echo done`)).toMatchObject({ exitCode: 0, stdout: 'done\n' });
    await expect.poll(() => processesWith(marker)).toEqual([]);

    const stubborn = await spawn(`${daemon} echo up; wait`);
    await once(stubborn.stdout, 'readable');
    stubborn.stop();
    expect((await capture(stubborn, '', 0)).exitCode).toBe(137);
    await expect.poll(() => processesWith(marker)).toEqual([]);
    expect(leftovers()).toEqual([]);
  });

  test('deletes a volume with locked folders, without following its links', async () => {
    const { dataDir, driver, volume, sh } = await setUp();
    const outside = scratchFolder({ precious: '' });
    await sh(`ln -s ${outside} link; mkdir -p a/b; touch a/b/c; chmod 000 a/b a .`);
    await driver.deleteVolume(volume);
    await driver.deleteVolume(volume);
    expect(readdirSync(join(dataDir, 'volumes'))).not.toContain(volume);
    expect(existsSync(join(outside, 'precious'))).toBe(true);
  });

  test('dials a port inside, for many connections at once and in both directions', async () => {
    const { spawn } = await setUp();
    const running = await spawn(SHOUTING_SERVER, { onEgress() {} });
    await once(running.stdout, 'readable');
    const messages = [...'abcdefgh'].map((letter, index) => letter.repeat(index === 0 ? 3e6 : 10));
    const replies = messages.map(async (message) => text((await running.dial(8000)).end(message)));
    expect(await Promise.all(replies)).toEqual(messages.map((message) => message.toUpperCase()));

    const cut = once((await running.dial(8000)).resume(), 'close');
    running.stop();
    await Promise.all([cut, capture(running, '', 0)]);
    await expect(running.dial(8000)).rejects.toThrow('the sandbox has ended');
  });

  test('runs a keeper, whose commands leave a server running', async () => {
    const { spawn } = await setUp();
    const sandbox = await spawn('', withKeeper({ onEgress() {} }));
    const link = new KeeperLink(sandbox);
    const command = [
      'bash',
      '-c',
      `read up < <(${SHOUTING_SERVER}); cat /dev/stdin; echo $up >/dev/stderr; exit 3`,
    ];
    const spec = { command, cwd: '/work', env: { PATH: '/opt/tollgate/bin:/usr/bin' } };
    const { exitCode, ...streams } = await startCommand((path) => link.open(path), spec);
    const ended = await capture({ ...streams, exited: exitCode }, 'in', 100);
    expect(ended).toMatchObject({ exitCode: 3, stdout: 'in', stderr: 'up\n' });
    expect(await text((await link.open('/port/8000')).end('still up'))).toBe('STILL UP');
    sandbox.stop();
    await Promise.all([text(sandbox.stderr), sandbox.exited]);
  });

  test("dials the sandbox's loopback and never the host's, whatever the sandbox does", async () => {
    const { spawn } = await setUp();
    const outside = await startHost();
    const port = Number(outside.address.split(':')[1]);
    const running = await spawn(
      'ln -s /tmp/x /run/tollgate/x || mv /run/tollgate /tmp/y || echo no; sleep 100',
      { onEgress() {} },
    );
    await once(running.stdout, 'readable');
    await expect(running.dial(port)).rejects.toMatchObject({
      code: 'upstream_unreachable',
      message: expect.stringContaining('nothing listens'),
    });
    await expect(running.dial('80,fork')).rejects.toThrow('not a TCP port');
    running.stop();
    expect((await capture(running, '', 100)).stdout).toBe('no\n');
    expect(outside.requests).toEqual([]);
  });

  test('shows read-only volumes, programs and files under /etc, and lets nothing change them', async () => {
    const { dataDir, volume, sh } = await setUp();
    const tool = join(dataDir, 'harnesses', newId('tool'));
    mkdirSync(join(tool, '..'), { recursive: true });
    writeFileSync(tool, '#!/bin/sh\necho from a program\n', { mode: 0o755 });
    onTestFinished(() => rmSync(tool));
    await sh('echo from a volume > data');
    const script = `cat /data/data /etc/new/given; tool; /opt/given/${basename(tool)}
      /opt/tollgate/bin/folder/${basename(tool)}
      touch /data/x || touch /opt/given/x || touch /etc/new/given || touch /opt/tollgate/bin/tool || echo unchanged`;
    const { stdout } = await sh(script, {
      cwd: '/',
      volumes: {},
      readOnlyVolumes: { '/data': volume },
      etcFiles: { 'new/given': 'from the spec\n' },
      programs: { tool, folder: join(tool, '..') },
      dataFolders: { '/opt/given': join(tool, '..') },
      hostFolders: ['/usr/share'],
    });
    expect(stdout).toBe(
      'from a volume\nfrom the spec\nfrom a program\nfrom a program\nfrom a program\nunchanged\n',
    );
  });

  test('refuses a folder or a GPU that is not there, and a command that is too long', async () => {
    const { leftovers, spawn } = await setUp();
    for (const folder of ['src', '/no/such/folder']) {
      await expect(spawn('true', { hostFolders: [folder] })).rejects.toThrow('is not a folder');
    }
    await expect(spawn('true', { gpus: [250] })).rejects.toThrow(/has no \D+250/);
    await expect(spawn('x'.repeat(200_000))).rejects.toMatchObject({ code: 'request_too_large' });
    expect(leftovers()).toEqual([]);
  });

  test('runs a command on a terminal, whose size can change', async () => {
    const { spawn } = await setUp();
    const script = 'stty size; until [ "$(stty size)" != "24 80" ]; do sleep 0.05; done; stty size';
    const running = await spawn(script, { terminal: { rows: 24, columns: 80 } });
    await once(running.stdout, 'readable');
    running.resize({ rows: 50, columns: 132 });
    const [screen] = await Promise.all([text(running.stdout), text(running.stderr), running.exited]);
    expect(screen).toMatch(/^24 80\r\n50 \d+\r\n$/);
  });

  test('holds one sandbox to its own limits on memory and processes', async () => {
    const { sh } = await setUp();
    const allocate = 'dd if=/dev/zero of=/dev/null bs=150M count=1';
    expect((await sh(allocate)).exitCode).toBe(0);
    expect((await sh(allocate, { limits: { memoryBytes: 50e6 } })).exitCode).not.toBe(0);

    const forkForty = `sh -c 'for n in $(seq 40); do sleep 100 & done' && sleep 1.5`;
    const [free, held] = await Promise.all([sh(forkForty), sh(forkForty, { limits: { processes: 30 } })]);
    expect(free.exitCode).toBe(0);
    expect(held.exitCode).not.toBe(0);
    expect(held.stderr).toMatch(/fork/i);
  });

  const quotaOf = (volume) => ({
    volumes: [volume],
    limitBytes: 4 * 2 ** 20,
    setting: 'it',
    files: 'Files',
    remedy: 'Delete',
  });

  test.each([
    ['one endless file', 'head -c 100M /dev/zero > big'],
    ['allocated files', 'for n in 1 2 3; do fallocate -l 2M $n; done; sleep 100'],
    ['empty files', 'touch $(seq 1500); sleep 100'],
    [
      'files in a locked folder',
      'mkdir -p a/b; exec 3>a/b/1 4>a/b/2; chmod 0 a/b a; head -c 3M /dev/zero | tee /dev/fd/3 >&4; sleep 100',
    ],
  ])('stops a sandbox that passes its limit on disk with %s', async (_name, script) => {
    const { dataDir, spawn, volume } = await setUp();
    const process = await spawn(script, { disk: quotaOf(volume) });
    expect((await capture(process, '', 0)).exitCode).not.toBe(0);
    expect(await process.outOfDisk).toMatchObject({
      code: 'out_of_disk',
      message: expect.stringContaining('4 MB'),
    });
    execFileSync('chmod', ['-R', 'u+rwX', join(dataDir, 'volumes', volume)]);
    expect(Number.parseInt(execFileSync('du', ['-sm', join(dataDir, 'volumes', volume)]), 10)).toBeLessThan(
      8,
    );
  });

  test('counts files that are deleted and still open, and a file with many names once', async () => {
    const { sh, volume } = await setUp();
    const disk = quotaOf(volume);
    const hidden = 'exec 3>a 4>b; rm a b; head -c 3M /dev/zero >&3; head -c 3M /dev/zero >&4; sleep 100';
    expect((await sh(hidden, { disk })).exitCode).toBe(137);
    await sh('head -c 3M /dev/zero > a; ln a b; ln a c', { disk });
    expect((await sh('true', { disk })).exitCode).toBe(0);
  });

  test('bounds the folders that are kept in memory', async () => {
    const { sh } = await setUp();
    const fill =
      'for file in /tmp/x /dev/shm/x /dev/x; do head -c 60M /dev/zero > $file; stat -c %s $file; done';
    const { stdout, stderr } = await sh(fill, { limits: { memoryBytes: 100 * 2 ** 20 } });
    expect(stdout).toBe(`${50 * 2 ** 20}\n${25 * 2 ** 20}\n`);
    expect(stderr).toMatch(/No space.*No space.*(Read-only|Permission denied)/s);
  });

  test("keeps a variable's value from becoming an option of the sandbox", async () => {
    const { spawn, sh } = await setUp();
    await expect(spawn('true', { env: { A: 'x\0--bind\0/\0/host' } })).rejects.toThrow('NUL');
    expect((await sh('printf %s "$A"', { env: { A: '--bind $(id) "\n' } })).stdout).toBe('--bind $(id) "\n');
  });
}
