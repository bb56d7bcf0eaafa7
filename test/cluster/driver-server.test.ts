import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diagnose } from '../../src/server/doctor.ts';
import { answerIn, configWith, deploy, FOREVER, startJob } from '../support/compute.ts';
import { startHost } from '../support/hosts.ts';
import { expectPackageInPods, startNosyApp } from '../support/package-in-pods.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';
import { DATA_DIR, inNamespace, sandboxObjects, untilNoneIsLeft } from './driver-setup.ts';
import { kubectl } from './kubectl.ts';

/** A new installation on the claim. */
function startOnCluster({ kubernetes, hosts, config } = {}) {
  for (const name of readdirSync(DATA_DIR)) rmSync(join(DATA_DIR, name), { recursive: true });
  return startTollgate({
    hosts,
    dataDir: DATA_DIR,
    variables: process.env,
    config: { ...config, sandbox: { driver: 'kubernetes', kubernetes } },
  });
}

const evictPods = () =>
  inNamespace('delete', 'pods', '--selector=app.kubernetes.io/component=sandbox', '--wait=false');

test('a session copies files in and out, and uses a secret that its pod never holds', async () => {
  const api = await startHost('api.example');
  const tollgate = await startOnCluster({ hosts: [api] });
  await tollgate.post('/v1/secrets', {
    name: 'KEY',
    value: 'the-real-value',
    bindings: [{ host: 'api.example' }],
  });
  const session = await tollgate.newSession({ secrets: ['KEY'] });

  const large = randomBytes(30e6);
  const tar = (args, input) => execFileSync('tar', args, { input, maxBuffer: 1e8 });
  await tollgate.put(`${session.path}/files`, tar(['-cC', scratchFolder({ large }), '.']));
  const { stdout } = await session.sh(
    `curl -s -H "authorization: Bearer $KEY" --data-binary @<(head -c 1M /dev/zero) 'https://api.example/[1-3]'
     curl -s -o /dev/null -w ' %{http_code} ' https://other.example; mv large moved; echo $KEY`,
  );
  expect(stdout).toMatch(/^okokok \d+ \S+\n$/);
  expect(stdout).not.toMatch(/ 200 |the-real-value/);
  expect(api.requests.map(({ headers, body }) => [headers.authorization, body.length])).toEqual(
    Array(3).fill(['Bearer the-real-value', 2 ** 20]),
  );
  expect(tar(['-xO', './moved'], await tollgate.get(`${session.path}/files`)).equals(large)).toBe(true);

  await session.act('end');
  await expect.poll(() => readdirSync(join(DATA_DIR, 'volumes'))).toEqual([]);
  await untilNoneIsLeft();
});

test('a packaged server runs in a pod, and holds only a placeholder', async () => {
  const app = await startNosyApp();
  await expectPackageInPods(await startOnCluster({ hosts: [app] }), app);
  await untilNoneIsLeft();
});

test('a run whose pod waits for a node can be interrupted, and never starts', async () => {
  const session = await (await startOnCluster()).newSession();
  await kubectl('cordon', 'node');
  onTestFinished(() => kubectl('uncordon', 'node'));
  const run = await session.start('touch ran');
  await expect.poll(() => sandboxObjects()).not.toEqual([]);
  await session.act('interrupt');
  expect((await session.finished(run)).status).toBe('interrupted');
  await untilNoneIsLeft();

  await kubectl('uncordon', 'node');
  expect((await session.sh('ls')).stdout).toBe('');
});

test('a dataset becomes a model in a Job, and a Deployment serves it again after it is evicted', async () => {
  const tollgate = await startOnCluster({ config: configWith() });
  const dataset = await tollgate.post('/v1/datasets', { name: 'words', rows: [{ word: 'hello' }] });
  const job = await startJob(tollgate, './train', {
    files: { train: '#!/bin/sh\ncut -d\\" -f4 $VERI_DATA_DIR/data.jsonl | tee $VERI_OUTPUT_DIR/model.txt' },
    dataset_id: dataset.id,
  });
  const { status, model_id } = await job.ended();
  expect([status, await job.log()]).toEqual(['completed', 'hello\n']);
  expect(String(await tollgate.get(`/v1/models/${model_id}/download`))).toContain('hello\n');

  const deployment = await deploy(tollgate, model_id, { scale_to_zero_window_seconds: null });
  expect(answerIn(await deployment.say('hi'))).toBe('hello');
  const [first] = await sandboxObjects('deployments');
  await evictPods();
  await expect
    .poll(async () =>
      (await sandboxObjects('deployments')).filter(({ metadata }) => metadata.uid !== first.metadata.uid),
    )
    .toHaveLength(1);
  expect(answerIn(await deployment.say('hi'))).toBe('hello');
  await deployment.act('stop');
  await untilNoneIsLeft();
});

// The node only claims to have this GPU, so the request is real and the device is not.
test("a job's GPU is a resource request, and the next job waits for it", async () => {
  const setGpus = (count) =>
    kubectl(
      'patch',
      'node/node',
      '--subresource=status',
      '--patch',
      JSON.stringify({ status: { capacity: { 'nvidia.com/gpu': count } } }),
    );
  onTestFinished(() => setGpus('0'));
  await setGpus('1');
  const tollgate = await startOnCluster({ kubernetes: { gpus: [{ type: 'L4', count: 1 }] } });
  const gpu = { gpu_type: 'L4', gpu_count: 1 };
  const [first, second] = [
    await startJob(tollgate, FOREVER, { gpu }),
    await startJob(tollgate, 'true', { gpu }),
  ];
  await first.untilLogged('started');
  const jobs = await sandboxObjects('jobs');
  expect(
    jobs.map(({ spec }) => spec.template.spec.containers[0].resources.requests['nvidia.com/gpu']),
  ).toEqual(['1']);
  expect((await second.get()).status).toBe('queued');

  await evictPods();
  expect(await first.ended()).toMatchObject({ status: 'failed', failure_code: 'evicted' });
  expect((await second.ended()).status).toBe('completed');
});

test('the doctor tries a pod and its Python beside a running server', async () => {
  await (await startOnCluster()).newSession();
  const settings = join(
    scratchFolder({ 'tollgate.toml': '[sandbox]\ndriver = "kubernetes"' }),
    'tollgate.toml',
  );
  const findings = Object.fromEntries(
    (await diagnose(DATA_DIR, settings)).map(({ name, status }) => [name, status]),
  );
  expect(findings).toMatchObject({ kubernetes: 'ok', isolation: 'ok', workbench: 'ok', browser: 'ok' });
  await untilNoneIsLeft();
});
