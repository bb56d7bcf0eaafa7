import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { answerIn, configWith, deploy, FOREVER, startJob } from '../support/compute.ts';
import { SESSIONS } from '../support/mcp.ts';
import { inNamespace, install, NAMESPACE, objectsOf, readyReplicas } from './installation.ts';
import { enforcePolicies, processOf } from './kubectl.ts';

const kindsOf = async (replica) => (await objectsOf(replica)).map(({ kind }) => kind);

async function holderOf(kind, replicas) {
  const holds = await Promise.all(replicas.map(async (replica) => (await kindsOf(replica)).includes(kind)));
  expect(holds.filter(Boolean)).toHaveLength(1);
  return [replicas[holds.indexOf(true)], replicas[holds.indexOf(false)]];
}

test("either replica serves a workbench, a job and a deployment, and a killed one's are collected", {
  timeout: 600_000,
}, async () => {
  const { replicas, dataDir } = await install({ config: configWith() });
  const [first, second] = replicas;

  const { session_id } = await first.post(SESSIONS, { user_id: 'ada' });
  const python = (replica, code_to_execute) =>
    replica.post(`${SESSIONS}/${session_id}/execute`, {
      tool_slug: 'COMPOSIO_REMOTE_WORKBENCH',
      arguments: { code_to_execute },
    });
  expect(await python(first, 'answer = 6 * 7')).toMatchObject({ error: null });
  expect(await python(second, 'print(answer)')).toMatchObject({ data: { stdout: '42\n' } });

  await first.post('/v1/datasets', { name: 'sums', rows: [{ n: 2 }, { n: 40 }] });
  const training = await startJob(second, 'wc -l <$VERI_DATA_DIR/data.jsonl >$VERI_OUTPUT_DIR/model.txt', {
    dataset_id: 'sums',
  });
  const trained = await training.ended();
  expect(trained).toMatchObject({ status: 'completed' });
  const bot = await deploy(first, trained.model_id);
  await bot.until('serving');
  const [holder, other] = await holderOf('Deployment', replicas);
  expect([await bot.say('hello', holder), await bot.say('hello', other)].map(answerIn)).toEqual(['2', '2']);

  const session = await holder.newSession();
  const run = await session.start(`echo kept >note; ${FOREVER}`);
  await session.untilSaid('started');
  const endless = await startJob(holder, FOREVER);
  await endless.untilLogged('started');
  const [jobHolder] = await holderOf('Job', replicas);
  const scratch = join(dataDir, 'run', holder.instanceId);
  expect(existsSync(scratch)).toBe(true);

  // The container starts again in the same pod, so Kubernetes itself sees nothing to collect.
  process.kill(await processOf(holder.pod), 'SIGKILL');
  await expect.poll(() => kindsOf(holder)).toEqual([]);
  await expect.poll(() => existsSync(scratch)).toBe(false);
  const orphan = other.session(session.id);
  expect(await orphan.finished(run)).toMatchObject({ status: 'interrupted' });
  expect(await orphan.sh('cat note')).toMatchObject({ stdout: 'kept\n' });
  await expect
    .poll(async () => (await other.get(endless.path)).status)
    .toBe(jobHolder === holder ? 'failed' : 'running');
  expect(answerIn(await bot.say('hello', other))).toBe('2');
  await other.call('POST', `${endless.path}/cancel`);
});

test('a rolling restart fails no request, and lets a run finish', async () => {
  const { service, replicas } = await install();
  const session = await replicas[0].newSession();
  const run = await session.start('echo started; until [ -e go ]; do sleep 0.2; done');
  await session.untilSaid('started');

  const statuses = new Set();
  let isRestarting = true;
  const calling = (async () => {
    while (isRestarting) {
      statuses.add((await service.call('GET', '/v1/me').catch((error) => ({ status: error.cause }))).status);
      await sleep(50);
    }
  })();
  await inNamespace('rollout', 'restart', 'deployment/tollgate');
  const [successor] = await readyReplicas();
  await sleep(10_000);
  isRestarting = false;
  await calling;
  expect([...statuses]).toEqual([200]);

  const [{ metadata }] = await objectsOf(replicas[0]);
  await inNamespace('exec', metadata.name, '--', 'touch', '/workspace/go');
  expect(await successor.session(session.id).finished(run)).toMatchObject({ status: 'completed' });
  await inNamespace('wait', '--for=delete', `pod/${replicas[0].pod.metadata.name}`, '--timeout=1m');
});

test('where the NetworkPolicy is not enforced, nothing runs', async () => {
  const { replicas } = await install();
  const doctor = () => inNamespace('exec', 'deployment/tollgate', '--', 'tollgate', 'doctor');
  expect(await doctor()).toMatch(/✓ isolation +a trial pod/);
  const session = await replicas[0].newSession();

  await enforcePolicies(NAMESPACE, false);
  await expect(session.sh('touch ran')).rejects.toThrow(/sandbox_unavailable.*NetworkPolic/);
  await expect(replicas[0].newSession()).rejects.toThrow('does not isolate pods');
  await expect(doctor()).rejects.toMatchObject({ stdout: expect.stringContaining('✗ isolation') });

  await enforcePolicies(NAMESPACE);
  await expect.poll(() => session.sh('ls; echo listed')).toMatchObject({ stdout: 'listed\n' });
});
