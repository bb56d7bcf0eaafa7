import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { load } from 'js-yaml';
import { onTestFinished } from 'vitest';
import { limitsSchema } from '../../src/base/limits.ts';
import { createLog } from '../../src/base/log.ts';
import { KubernetesDriver } from '../../src/sandbox/kubernetes/driver.ts';
import { openChannel } from '../../src/sandbox/kubernetes/runner/channels.ts';
import { kubernetesSchema } from '../../src/sandbox/kubernetes/settings.ts';
import { startHost } from './hosts.ts';
import { scratchFolder } from './scratch.ts';
import { TEST_CA } from './test-ca.ts';

export const SHIPPED_POLICY = load(
  readFileSync(new URL('../../deploy/kubernetes/network-policy.yaml', import.meta.url), 'utf8'),
);

/**
 * The real Kubernetes driver, with a scripted API and runner for the faults that a real cluster cannot be made to
 * have. The API has one sandbox's pods. `intercept` sees each call first, and may return a status to fail it with.
 */
export async function scriptedCluster(intercept = () => {}) {
  const dataDir = scratchFolder();
  const policy = structuredClone(SHIPPED_POLICY);
  const [{ to, ports }] = policy.spec.egress;
  // The driver listens on any port that is free.
  ports.splice(0, Infinity, { port: 0 });
  const server = {
    metadata: { name: 'server', labels: to[0].podSelector.matchLabels },
    spec: { containers: [] },
    status: { podIP: '127.0.0.1' },
  };
  const cluster = { dataDir, policies: [policy], pods: [], calls: [], probed: [], onCreate: playRunner };

  function answer(call, body) {
    if (call === 'GET pods/server') return server;
    if (call === 'GET networkpolicies') return { items: cluster.policies };
    if (call === 'GET pods') return { items: cluster.pods, metadata: { resourceVersion: '1' } };
    if (call.startsWith('DELETE')) cluster.pods = cluster.lingering ?? [];
    if (call.startsWith('POST')) {
      const { metadata, spec } = JSON.parse(body);
      const labels = { ...metadata.labels, ...cluster.addedLabels };
      cluster.pods = [{ metadata: { ...metadata, labels, uid: 'uid' }, spec, status: {} }];
      void cluster.onCreate(metadata.name);
    }
    return {};
  }

  /** Reaches nothing, and leaves its streams to the test. */
  async function playRunner(name) {
    const ticket = JSON.parse(readFileSync(join(dataDir, 'run/own', name, 'runner/ticket.json'), 'utf8'));
    const control = await openChannel(ticket, 'control');
    control.write('{"canaryPort":0,"missingFolders":[]}\n');
    const orders = createInterface({ input: control }).on('error', () => {});
    orders.on('line', (line) => {
      const { type, addresses } = JSON.parse(line);
      if (type === 'probe') {
        cluster.probed = addresses;
        control.write('[]\n');
      }
      if (type !== 'start') return;
      const channels = ['stdin', 'stdout', 'stderr'].map((channel) => openChannel(ticket, channel));
      cluster.runner = Promise.all(channels).then(([, ...outputs]) => ({ control, outputs }));
    });
  }

  const api = await startHost('localhost', ({ method, url, body }, response) => {
    // A watch that soon ends has the driver list again.
    if (url.includes('watch=true')) return void setTimeout(() => response.end(), 20);
    const call = `${method} ${/namespaces\/here\/([^?]+)/.exec(url)[1]}`;
    cluster.calls.push(call);
    const status = intercept(call);
    response.writeHead(status || 200).end(JSON.stringify(status ? {} : answer(call, body)));
  });
  const variables = {
    KUBERNETES_SERVICE_HOST: 'localhost',
    KUBERNETES_SERVICE_PORT: api.server.address().port,
    TOLLGATE_POD_NAME: 'server',
    TOLLGATE_SERVICE_ACCOUNT_DIR: scratchFolder({ namespace: 'here', token: 'token', 'ca.crt': TEST_CA }),
  };
  const driver = new KubernetesDriver({
    settings: { ...kubernetesSchema.parse({}), ports: [0] },
    dataDir,
    instanceId: 'own',
    limits: limitsSchema.parse({}),
    log: createLog('silent'),
    variables,
  });
  onTestFinished(() => driver.collect('own'));
  const spawn = (more) => driver.spawn({ command: ['true'], cwd: '/', env: {}, volumes: {}, ...more });
  return Object.assign(cluster, { driver, spawn, variables });
}
