import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scriptedCluster } from '../../../test/support/scripted-cluster.ts';
import { MINUTE } from '../../base/clock.ts';
import { capture } from '../capture.ts';

const ended = (name, exitCode) => ({ name, state: { terminated: { exitCode } } });
const countOf = ({ calls }, call) => calls.filter((each) => each === call).length;

/** Time that `pass` adds goes by for the driver's deadlines, but not for its connections. */
function controlTime() {
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  return function pass(ms) {
    for (const [callback, delay, ...args] of timers.mock.calls.splice(0))
      if (delay >= MINUTE && delay <= ms) callback(...args);
  };
}

/** Ends the runner, whose outputs are complete or not, and has the kubelet report these containers. */
async function end(cluster, containerStatuses, { isComplete = true } = {}) {
  const { control, outputs } = await cluster.runner;
  if (isComplete) await Promise.all(outputs.map((output) => once(output.resume().end(), 'close')));
  cluster.pods[0].status = { containerStatuses };
  control.destroy();
}

test("the exit code is the sandbox's own container's, and a pod is told the API's address and not its name", async () => {
  const cluster = await scriptedCluster();
  const running = capture(await cluster.spawn(), '', 0);
  await end(cluster, [ended('injected', 0), ended('sandbox', 7)]);
  expect((await running).exitCode).toBe(7);
  expect(cluster.probed.map(({ host }) => isIP(host) > 0)).toEqual([true, true]);
  expect([cluster.pods, readdirSync(join(cluster.dataDir, 'run/own'))]).toEqual([[], []]);
});

test('a pod mounts a folder of the data folder read-only, and nothing beside it', async () => {
  const cluster = await scriptedCluster();
  const folder = join(cluster.dataDir, 'packages/one');
  mkdirSync(folder, { recursive: true });
  const running = capture(await cluster.spawn({ dataFolders: { '/opt/package': folder } }), '', 0);
  const { volumeMounts } = cluster.pods[0].spec.containers[0];
  expect(volumeMounts.filter(({ subPath }) => subPath?.startsWith('packages'))).toMatchObject([
    { subPath: 'packages/one', mountPath: '/opt/package', readOnly: true },
  ]);
  await end(cluster, [ended('sandbox', 0)]);
  await running;
});

test('a command whose output was cut short is not reported to have succeeded', async () => {
  const cluster = await scriptedCluster();
  const process = await cluster.spawn();
  const running = capture(process, '', 0);
  await end(cluster, [ended('sandbox', 0)], { isComplete: false });
  expect([(await running).exitCode, await process.wasEvicted]).toEqual([137, true]);
});

test('a command that ends while the API is away for minutes keeps its result', async () => {
  let isAway = false;
  const cluster = await scriptedCluster(() => isAway && 503);
  const running = capture(await cluster.spawn(), '', 0);
  const pass = controlTime();
  const listings = countOf(cluster, 'GET pods');
  isAway = true;
  await end(cluster, [ended('sandbox', 0)]);
  await expect.poll(() => countOf(cluster, 'GET pods')).toBeGreaterThan(listings);
  pass(5 * MINUTE);
  isAway = false;
  expect((await running).exitCode).toBe(0);
});

test('a pod whose kubelet stays silent for a minute counts as evicted', async () => {
  const cluster = await scriptedCluster();
  const process = await cluster.spawn();
  const running = capture(process, '', 0);
  const pass = controlTime();
  const listings = countOf(cluster, 'GET pods');
  await end(cluster, []);
  await expect.poll(() => countOf(cluster, 'GET pods')).toBeGreaterThan(listings + 1);
  pass(MINUTE);
  expect([(await running).exitCode, await process.wasEvicted]).toEqual([137, true]);
});

test('nothing starts without a policy, or with one that selects a label which the cluster added', async () => {
  const cluster = await scriptedCluster();
  const [shipped] = cluster.policies.splice(0);
  await expect(cluster.spawn()).rejects.toThrow('No NetworkPolicy of type Egress');

  cluster.addedLabels = { mesh: 'on' };
  const spec = { podSelector: { matchLabels: cluster.addedLabels }, policyTypes: ['Egress'], egress: [{}] };
  cluster.policies = [shipped, { metadata: { name: 'mesh' }, spec }];
  await expect(cluster.spawn()).rejects.toThrow('The NetworkPolicy "mesh" allows');
  expect([cluster.runner, cluster.pods]).toEqual([undefined, []]);
});

test('a pod that is deleted before it starts fails without waiting for its time to be up', async () => {
  const cluster = await scriptedCluster();
  cluster.onCreate = async () => {
    while (countOf(cluster, 'GET pods') === 0) await sleep(10);
    cluster.pods = [];
  };
  await expect(cluster.spawn()).rejects.toThrow('A pod was lost as it started');
});

test('an API that is busy is asked again, and a pod that it may yet make is deleted a minute later', async () => {
  const replies = [429, 504];
  const cluster = await scriptedCluster((call) => call === 'POST pods' && replies.shift());
  const pass = controlTime();
  await expect(cluster.spawn()).rejects.toThrow(/with 504 .* Try again/);
  cluster.pods = ['made late'];
  pass(MINUTE);
  await expect.poll(() => cluster.pods).toEqual([]);
});

test("another instance's files stay until its pods are gone, and a failure to delete those is not hidden", async () => {
  let isAway = true;
  const cluster = await scriptedCluster((call) => isAway && call.startsWith('DELETE') && 503);
  const scratch = join(cluster.dataDir, 'run/other');
  mkdirSync(scratch, { recursive: true });
  await expect(cluster.driver.collect('other')).rejects.toThrow('with 503');

  isAway = false;
  cluster.lingering = [{ metadata: { uid: 'uid' } }];
  const collected = cluster.driver.collect('other');
  await expect.poll(() => countOf(cluster, 'GET pods')).toBeGreaterThan(1);
  expect(existsSync(scratch)).toBe(true);
  cluster.pods = [];
  await collected;
  expect(existsSync(scratch)).toBe(false);
});
