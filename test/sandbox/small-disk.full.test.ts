import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const MB = 2 ** 20;

/** A data folder on a disk that is far smaller than one session's limit. */
function smallDisk(options = '') {
  const folder = scratchFolder();
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=96m${options}`, 'tmpfs', folder]);
  onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  const dataDir = join(folder, 'data');
  return {
    dataDir,
    free: () => statfsSync(folder).bavail * statfsSync(folder).bsize,
    fill: () => spawnSync('sh', ['-c', 'cat /dev/zero >> "$0"', join(folder, 'filler')]),
    async start() {
      const tollgate = await startTollgate({ dataDir });
      await expect.poll(() => existsSync(join(dataDir, 'reserve'))).toBe(true);
      return tollgate;
    },
  };
}

test('sessions that write without end leave room for the database and for each other', async () => {
  const disk = smallDisk();
  const tollgate = await disk.start();
  const hogs = [];
  for (let count = 0; count < 4; count++) {
    hogs.push(await tollgate.newSession());
    const { error } = await hogs.at(-1).run('cat /dev/zero > big.log');
    expect(error).toEqual({
      code: 'out_of_disk',
      message: expect.stringContaining("the server's disk can spare"),
    });
  }
  expect(disk.free()).toBeGreaterThan(4 * MB);
  expect((await (await tollgate.newSession()).run('echo fine > file; cat file')).output).toBe('fine');
  expect((await tollgate.call('GET', '/readyz')).status).toBe(200);
  for (const hog of hogs) await hog.act('end');
  expect(disk.free()).toBeGreaterThan(70 * MB);
});

test('a session that makes empty files is stopped before the inodes run out', async () => {
  const tollgate = await smallDisk(',nr_inodes=2000').start();
  const { error } = await (await tollgate.newSession()).run('for n in $(seq 3000); do touch $n; done');
  expect(error.code).toBe('out_of_disk');
  expect((await (await tollgate.newSession()).run('touch file')).status).toBe('completed');
});

test('on a disk that something else has filled, the server is not ready, and still cleans up, ends and restarts', async () => {
  const disk = smallDisk();
  const tollgate = await disk.start();
  const [cleaned, ended] = [await tollgate.newSession(), await tollgate.newSession()];
  for (const session of [cleaned, ended]) await session.sh('mkdir a; head -c 9M /dev/zero > a/big');

  disk.fill();
  expect(await tollgate.call('GET', '/readyz')).toMatchObject({
    status: 503,
    body: { error: { message: expect.stringContaining('is full') } },
  });
  expect((await cleaned.sh('rm a/big')).exit_code).toBe(0);
  expect((await tollgate.call('GET', '/readyz')).status).toBe(200);

  // Now with the reserve gone, and the room in the database's journal used up.
  disk.fill();
  async function repeatUntilRefused(request) {
    let reply = await request(0);
    for (let count = 1; reply.status < 300 && count < 2000; count++) reply = await request(count);
    expect(reply.body.error?.code).toBe('disk_full');
  }
  const environment = { harness: 'command', command: Array(100).fill('x'.repeat(1000)) };
  await repeatUntilRefused((count) =>
    tollgate.call('POST', '/v1/environments', { ...environment, name: `e${count}` }),
  );
  await repeatUntilRefused((count) =>
    tollgate.call('POST', `${cleaned.path}/${count % 2 ? 'resume' : 'pause'}`),
  );
  expect((await ended.act('end')).status).toBe('ended');
  expect(disk.free()).toBeGreaterThan(4 * MB);
  await tollgate.close();
});

test('a start on a full disk uses the reserve, and without one says what is wrong and lets go of everything', async () => {
  const disk = smallDisk();
  await (await disk.start()).close();
  disk.fill();
  const restarted = await startTollgate({ dataDir: disk.dataDir });
  expect((await (await restarted.newSession()).run('echo fine')).output).toBe('fine');
  await restarted.close();

  rmSync(join(disk.dataDir, 'reserve'), { force: true });
  disk.fill();
  await expect(startTollgate({ dataDir: disk.dataDir })).rejects.toMatchObject({
    code: 'cannot_start',
    message: expect.stringContaining('is full'),
  });
});
