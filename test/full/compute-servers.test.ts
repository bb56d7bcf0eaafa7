import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/base/database/sqlite.ts';
import { disownVolume } from '../../src/platform/compute/volumes.ts';
import {
  answerIn,
  configWith,
  deploy,
  FOREVER,
  makeModel,
  readTable,
  startJob,
  volumesOf,
} from '../support/compute.ts';
import { startHost } from '../support/hosts.ts';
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

test('a call is relayed to the server that holds the deployment, and another takes over when that stops', async () => {
  const front = await startTollgate({ config: configWith({}, { running_deployments: 0 }) });
  const startWorker = (variables) =>
    startTollgate({ dataDir: front.dataDir, config: configWith(), variables });
  const bot = await deploy(front, await makeModel(front, 'a'), { scale_to_zero_window_seconds: null });
  const hidden = await startWorker();
  await bot.until('serving');
  expect((await bot.say('hello')).body.error.message).toContain('TOLLGATE_PEER_URL');
  await hidden.close();
  expect((await bot.get()).status).toBe('queued');

  // The worker's port is known only once it listens, so its address is that of a relay.
  const relay = await startHost(undefined, async ({ url, headers, body }, response) => {
    const reply = await worker.as().call('POST', url, body, { authorization: headers.authorization });
    response.writeHead(reply.status).end(JSON.stringify(reply.body));
  });
  const worker = await startWorker({ TOLLGATE_PEER_URL: `http://${relay.address}` });
  expect(answerIn(await bot.say('hello'))).toBe('a');
  await front.delete(bot.path);
  expect((await worker.get('/v1/deployments')).data).toEqual([]);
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
