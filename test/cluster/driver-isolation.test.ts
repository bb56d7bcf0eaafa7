import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { capture } from '../../src/sandbox/capture.ts';
import { startCanary } from '../../src/sandbox/kubernetes/runner/probe.ts';
import { processesWith } from '../support/cli.ts';
import { SHOUTING_SERVER, withDriver } from '../support/driver-suite.ts';
import {
  DATA_DIR,
  driverWith,
  inNamespace,
  NAMESPACE,
  sandboxObjects,
  untilNoneIsLeft,
} from './driver-setup.ts';
import { apply, enforcePolicies } from './kubectl.ts';

test('a pod has no token, and reaches neither another pod nor another port of its server', async () => {
  const { spawn, sh } = await withDriver(driverWith());
  await untilNoneIsLeft();
  const neighbour = await spawn(SHOUTING_SERVER, {
    env: { PATH: '/opt/tollgate/bin:/usr/bin', WORD: 'in-a-variable' },
    etcFiles: { given: 'in-a-file' },
  });
  await once(neighbour.stdout, 'readable');
  await expect.poll(async () => (await sandboxObjects('pods'))[0].status.podIP).toBeDefined();
  const [pod] = await sandboxObjects('pods');
  expect(JSON.stringify(pod)).not.toMatch(/in-a-variable|in-a-file|createServer/);

  const serverIp = await inNamespace(
    'get',
    'pod',
    process.env.TOLLGATE_POD_NAME,
    '--output=jsonpath={.status.podIP}',
  );
  const { server, port } = await startCanary(serverIp);
  onTestFinished(() => server.close());
  const script = `
    for target in ${pod.status.podIP}/8000 ${serverIp}/${port} ${serverIp}/7431; do
      timeout 1 bash -c ": >/dev/tcp/$target" && echo "reached $target"
    done
    ls /var/run/secrets /root; id -u; grep -E '^(CapBnd|NoNewPrivs|Seccomp):' /proc/self/status`;
  expect((await sh(script)).stdout).toBe(
    `reached ${serverIp}/7431\n1000\nCapBnd:\t0000000000000000\nNoNewPrivs:\t1\nSeccomp:\t2\n`,
  );
  neighbour.stop();
  await capture(neighbour, '', 0);
});

test('where the policy is ignored no command runs, and it does once the policy is in force', async () => {
  const { driver, volume, spawn } = await withDriver(driverWith());
  await driver.check();
  onTestFinished(() => enforcePolicies(NAMESPACE));
  await enforcePolicies(NAMESPACE, false);
  const cause =
    'could reach a port of the server other than the proxy, and reach the Kubernetes API, and be reached from another pod.';
  await expect(spawn('touch ran')).rejects.toThrow(cause);
  expect(existsSync(join(DATA_DIR, 'volumes', volume, 'ran'))).toBe(false);
  expect((await driver.diagnose()).at(-1)).toMatchObject({
    name: 'isolation',
    status: 'failed',
    detail: expect.stringContaining(cause),
    fix: expect.stringContaining('NetworkPolicy'),
  });
  await untilNoneIsLeft();

  // The policy takes hold only after this pod has started.
  const late = spawn('echo ran');
  await expect.poll(async () => (await sandboxObjects('pods'))[0]?.status.phase).toBe('Running');
  await enforcePolicies(NAMESPACE);
  expect((await capture(await late, '', 100)).stdout).toBe('ran\n');
  expect((await driver.diagnose()).map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'warning', 'ok']);
});

test('a second policy that gives DNS to the pods of every Job is found too', async () => {
  const { spawn } = await withDriver(driverWith());
  onTestFinished(async () => {
    await inNamespace('delete', 'networkpolicy', 'allow-dns');
    await enforcePolicies(NAMESPACE);
  });
  await apply({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name: 'allow-dns', namespace: NAMESPACE },
    spec: {
      podSelector: { matchExpressions: [{ key: 'batch.kubernetes.io/job-name', operator: 'Exists' }] },
      policyTypes: ['Egress'],
      egress: [{ ports: [{ protocol: 'UDP', port: 53 }] }],
    },
  });
  await expect(spawn('true', { workload: 'job' })).rejects.toThrow(
    'The NetworkPolicy "allow-dns" allows sandboxes more',
  );
});

test('a sandbox that has frozen its runner still ends when it is stopped', async () => {
  const { spawn } = await withDriver(driverWith());
  const marker = `marker${process.pid}`;
  const running = await spawn(
    `kill -STOP $(grep -l ^tollgate-runner /proc/[0-9]*/cmdline | cut -d/ -f3); exec -a "$NAME" sleep 1000`,
    { env: { PATH: '/usr/bin', NAME: marker } },
  );
  await expect.poll(() => processesWith(marker)).toHaveLength(1);
  running.stop();
  expect((await capture(running, '', 0)).exitCode).toBe(137);
  expect(processesWith(marker)).toEqual([]);
  expect(await running.wasEvicted).toBe(false);
});
