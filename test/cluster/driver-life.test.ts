import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { IMAGES } from '../../scripts/cluster/layout.ts';
import { capture } from '../../src/sandbox/capture.ts';
import { withDriver } from '../support/driver-suite.ts';
import { DATA_DIR, driverWith, sandboxObjects, untilNoneIsLeft } from './driver-setup.ts';
import { apply, kubectl } from './kubectl.ts';

test.each([
  [
    'that no node can take',
    { node_selector: { no: 'such' }, start_seconds: 3 },
    /no node could take it.*selector/,
  ],
  ['whose claim is missing', { claim: 'no-such-claim', start_seconds: 3 }, /"no-such-claim" not found/],
  // Not a valid name, so no registry is asked for it.
  ['whose image cannot be had', { image: 'Not:An:Image' }, /image could not be pulled \(InvalidImageName/],
  [
    'whose runtime class is missing',
    { runtime_class: 'no-such-class' },
    /RuntimeClass "no-such-class" not found/,
  ],
  [
    'that the policy keeps from its server',
    { ports: [7500, 7431, 7432], start_seconds: 12 },
    /did not reach the server/,
  ],
])('a pod %s fails with the cause, and leaves nothing', async (_name, settings, cause) => {
  const { spawn, leftovers } = await withDriver(driverWith(settings));
  await untilNoneIsLeft();
  await expect(spawn('true')).rejects.toMatchObject({
    code: 'sandbox_unavailable',
    message: expect.stringMatching(cause),
  });
  expect([await sandboxObjects(), leftovers()]).toEqual([[], []]);
});

test('a pod runs under the runtime class that is set', async () => {
  onTestFinished(() => kubectl('delete', 'runtimeclass', 'chosen'));
  await apply({
    apiVersion: 'node.k8s.io/v1',
    kind: 'RuntimeClass',
    metadata: { name: 'chosen' },
    handler: 'runc',
  });
  await untilNoneIsLeft();
  const running = await (await withDriver(driverWith({ runtime_class: 'chosen' }))).spawn('cat');
  expect(await sandboxObjects()).toMatchObject([{ spec: { runtimeClassName: 'chosen' } }]);
  expect((await capture(running, 'ran', 100)).stdout).toBe('ran');
});

test('a Job is refused at once if its pod would be, and one that waits for a node can be given up', async () => {
  const refused = await withDriver(driverWith({ runtime_class: 'no-such-class' }));
  await expect(refused.spawn('true', { workload: 'job' })).rejects.toThrow('not found');

  const { spawn } = await withDriver(driverWith({ node_selector: { no: 'such' } }));
  await expect(spawn('true', { workload: 'job', signal: AbortSignal.timeout(1000) })).rejects.toThrow(
    'aborted',
  );
  await untilNoneIsLeft();
});

test.each([undefined, 'job', 'deployment'])(
  'the exit code and a kill for memory are reported (workload: %s), and the command runs once',
  async (workload) => {
    const { spawn, sh } = await withDriver(driverWith());
    const plain = await spawn('echo once >> runs; exit 7', { workload });
    expect([(await capture(plain, '', 0)).exitCode, await plain.ranOutOfMemory]).toEqual([7, false]);
    const limits = { memoryBytes: 50e6 };
    const hog = await spawn('sleep 1; dd if=/dev/zero of=/dev/null bs=200M count=1', { workload, limits });
    expect([(await capture(hog, '', 0)).exitCode, await hog.ranOutOfMemory]).toEqual([137, true]);
    expect((await sh('cat runs')).stdout).toBe('once\n');
    await untilNoneIsLeft();
  },
);

test("another replica collects an instance's Pods, Jobs and Deployments, and no one else's", async () => {
  await untilNoneIsLeft();
  const [departed, other] = [await withDriver(driverWith()), await withDriver(driverWith())];
  const kept = await other.spawn('cat');
  const lost = await Promise.all(
    [undefined, 'job', 'deployment'].map((workload) => departed.spawn('echo up; sleep 1000', { workload })),
  );
  await Promise.all(lost.map(({ stdout }) => once(stdout, 'readable')));
  const ownerKinds = (await sandboxObjects()).map(
    ({ kind, metadata }) => `${kind} of ${metadata.ownerReferences[0].kind}`,
  );
  expect(ownerKinds.sort()).toEqual([
    'Deployment of Pod',
    'Job of Pod',
    'Pod of Job',
    'Pod of Pod',
    'Pod of Pod',
    'Pod of ReplicaSet',
  ]);

  await other.driver.collect(departed.instanceId);
  for (const each of lost) expect((await capture(each, '', 0)).exitCode).toBe(137);
  expect(existsSync(join(DATA_DIR, 'run', departed.instanceId))).toBe(false);
  expect((await capture(kept, 'still here', 100)).stdout).toBe('still here');
  // It may only have been silent.
  expect((await departed.sh('echo back')).stdout).toBe('back\n');
  await untilNoneIsLeft();
});

test('a pod runs in an image that has no shell and no C library, which it cannot change', async () => {
  const { sh, newVolume } = await withDriver(driverWith());
  const changes = { volume: await newVolume(), areWritable: true };
  const script = `echo /cat*; node -p "os.userInfo().username"; : >/file; : >/data/file
    : >/run/tollgate-log/locked/termination-log`;
  const { stdout, stderr } = await sh(script, {
    image: { reference: IMAGES.pause, volumes: ['/data'], changes },
  });
  expect(stdout).toBe('/catatonit\nagent\n');
  expect(stderr.match(/Read-only file system/g)).toHaveLength(2);
  expect(stderr).toContain('termination-log: Permission denied');
});
