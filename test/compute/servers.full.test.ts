import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/base/database/sqlite.ts';
import { disownVolume } from '../../src/platform/compute/volumes.ts';

import { answerIn, configWith, deploy, FOREVER, makeModel, startJob, volumesOf } from '../support/compute.ts';
import { readTable } from '../support/database.ts';

import { startTollgate } from '../support/server.ts';

test('servers on one database share the queue, and a job that its server left reads failed', async () => {
  const front = await startTollgate({ config: { compute: { running_jobs: 0 } } });
  const [cancelled, cutOff] = [await startJob(front, FOREVER), await startJob(front, FOREVER)];
  const worker = await startTollgate({ dataDir: front.dataDir });
  await Promise.all([cancelled.untilLogged('started'), cutOff.untilLogged('started')]);
  await cancelled.act('cancel');
  expect((await cancelled.ended()).status).toBe('cancelled');
  expect((await cutOff.get()).status).toBe('running');
  await worker.close();
  expect(await cutOff.get()).toMatchObject({ status: 'failed', failure_code: 'server_stopped' });
  expect(volumesOf(front)).toEqual([]);
});

test('another server takes over a deployment when its own stops', async () => {
  const front = await startTollgate({ config: configWith({}, { running_deployments: 0 }) });
  const startWorker = () => startTollgate({ dataDir: front.dataDir, config: configWith() });
  const bot = await deploy(front, await makeModel(front, 'a'), { scale_to_zero_window_seconds: null });
  const first = await startWorker();
  await bot.until('serving');
  await first.close();
  expect((await bot.get()).status).toBe('queued');

  const second = await startWorker();
  expect(answerIn(await bot.say('hello'))).toBe('a');
  await front.delete(bot.path);
  expect((await second.get('/v1/deployments')).data).toEqual([]);
});

test('a server that was taken for dead cannot keep a volume that another has begun to delete', async () => {
  const silent = await startTollgate();
  const { readable, writable } = new TextEncoderStream();
  const form = writable.getWriter();
  const upload = silent.call('POST', '/v1/datasets', readable, {
    'content-type': 'multipart/form-data; boundary=b',
  });
  await form.write('--b\r\ncontent-disposition: form-data; name="file"; filename="a"\r\n\r\n{}\n');
  await expect.poll(() => readTable(silent, 'loose_volumes')).toHaveLength(1);

  // This is the first step of the other server's upkeep.
  await using db = openSqlite(join(silent.dataDir, 'tollgate.db'));
  await disownVolume(db, (await readTable(silent, 'loose_volumes'))[0].id);
  await form.write('\r\n--b--\r\n');
  await form.close();
  expect((await upload).status).toBe(500);
  expect([(await silent.get('/v1/datasets')).data, volumesOf(silent)]).toEqual([[], []]);
});
