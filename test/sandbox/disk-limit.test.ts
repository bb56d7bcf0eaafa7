import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const MB = 2 ** 20;
const config = { limits: { sandbox_disk_bytes: 4 * MB }, compute: { disk_bytes: 4 * MB } };
const FLOOD = 'head -c 100M /dev/zero >';
const message = expect.stringMatching(/disk limit of 4 MB.*limits\.sandbox_disk_bytes/);

const archiveOf = (files) =>
  execFileSync('tar', ['-c', '-C', scratchFolder(files), '.'], { maxBuffer: 10 * MB });

test('a session that passes its disk limit is stopped, and can be fetched, cleaned up and used again', async () => {
  const tollgate = await startTollgate({ config });
  const [session, neighbour] = [await tollgate.newSession(), await tollgate.newSession()];
  const error = { code: 'out_of_disk', message };
  expect(await session.run(`echo work > kept; ${FLOOD} ~/big; sleep 100`)).toMatchObject({
    status: 'failed',
    error,
  });
  expect(await neighbour.sh('head -c 3M /dev/zero > fine')).toMatchObject({
    exit_code: 0,
    out_of_disk: false,
  });

  expect(await session.run('echo never')).toMatchObject({ output: '', error });
  const upload = await tollgate.call('PUT', `${session.path}/files`, archiveOf({ small: '' }));
  expect(upload).toMatchObject({ status: 507, body: { error } });
  expect(await session.sh(`${FLOOD} more`)).toMatchObject({ out_of_disk: true, stderr: message });
  expect(await session.sh('stat -c %s more')).toMatchObject({ stdout: `${MB / 2}\n`, out_of_disk: false });
  const shell = await tollgate.post(`${session.path}/processes`, {
    command: ['sh', '-c', `${FLOOD} yet-more`],
  });
  expect(String(shell)).toContain('"code":"out_of_disk"');
  const input = await tollgate.get(`${session.path}/files`);
  expect(String(execFileSync('tar', ['-xO', './kept'], { input }))).toBe('work\n');

  expect(await session.sh('rm ~/big')).toMatchObject({ exit_code: 0, out_of_disk: false });
  expect(await session.run('cat kept')).toMatchObject({ status: 'completed', output: 'work' });
});

test('an upload that would pass the disk limit is refused, and leaves nothing', async () => {
  const tollgate = await startTollgate({ config });
  const session = await tollgate.newSession();
  const upload = (name) =>
    tollgate.call('PUT', `${session.path}/files`, archiveOf({ [name]: 'x'.repeat(2.5 * MB) }));
  expect((await upload('first')).status).toBeLessThan(300);
  expect((await upload('second')).body.error).toMatchObject({ code: 'out_of_disk', message });
  expect((await session.sh('ls -A')).stdout).toBe('first\n');
});

test("a workbench's cell that passes the disk limit is stopped, and the next can clean up", async () => {
  const session = await (await startTollgate({ config })).newSession({
    tools: { composio: { toolkits: ['github'], workbench: true } },
  });
  const cell = (command) => session.callTool('COMPOSIO_REMOTE_BASH_TOOL', { command });
  expect(JSON.stringify(await cell(`${FLOOD} /mnt/files/big; sleep 100`))).toEqual(message);
  expect(JSON.stringify(await cell('rm /mnt/files/big && echo "cleaned $((1 + 1))"'))).toContain('cleaned 2');
});

test('a job that passes its disk limit fails, even if its script goes on to succeed', async () => {
  const tollgate = await startTollgate({ config });
  const { id } = await tollgate.post('/v1/training_jobs', {
    script: { entrypoint: `${FLOOD} $VERI_OUTPUT_DIR/big; true` },
  });
  await expect
    .poll(() => tollgate.get(`/v1/training_jobs/${id}`))
    .toMatchObject({
      status: 'failed',
      failure_code: 'out_of_disk',
      failure_message: expect.stringContaining('compute.disk_bytes'),
      model_id: null,
    });
});
