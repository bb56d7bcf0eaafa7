import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { parse, stringify } from 'smol-toml';
import { onTestFailed, onTestFinished } from 'vitest';
import { IMAGES, NODE_ADDRESS } from '../../scripts/cluster/layout.ts';
import { apiFor, OPERATOR_KEY } from '../support/api.ts';
import { startPostgres } from '../support/postgres.ts';
import { TEST_CA } from '../support/test-ca.ts';
import { kubectl } from './kubectl.ts';
import { applyManifests, podsOf } from './manifests.ts';

export const NAMESPACE = 'tollgate';
export const inNamespace = (...args) => kubectl('--namespace', NAMESPACE, ...args);

/** Lets pods reach a server that listens on the node's loopback. Returns `text` with that address replaced. */
export async function exposed(text) {
  const [address, port] = /127\.0\.0\.1:(\d+)/.exec(text);
  const relay = createServer({ noDelay: true }, (socket) =>
    pipeline(socket, connect({ port, host: '127.0.0.1', noDelay: true }), socket, () => {}),
  );
  await once(relay.listen(0, NODE_ADDRESS), 'listening');
  onTestFinished(() => void relay.close());
  return text.replace(address, `${NODE_ADDRESS}:${relay.address().port}`);
}

/** Tollgate as deploy/kubernetes runs it, on an empty PostgreSQL database. `hosts` come from `startHost`. */
export async function install({ config, hosts = [], variables } = {}) {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const databaseUrl = await postgres.newDatabase({ empty: true });
  const secret = {
    'database-url': await exposed(databaseUrl),
    'master-key': randomBytes(32).toString('base64'),
    'operator-key': OPERATOR_KEY,
  };
  const connect_to = {};
  for (const [name, address] of hosts.flatMap((host) => Object.entries(host.connectTo))) {
    connect_to[name] = await exposed(address);
  }
  const shipped = parse(readFileSync('deploy/kubernetes/tollgate.toml', 'utf8'));
  const files = {
    'tollgate.toml': stringify({ ...shipped, ...config, outbound: { connect_to } }),
    'ca.pem': TEST_CA,
  };
  const moreVariables = Object.entries({ NODE_EXTRA_CA_CERTS: '/etc/tollgate/ca.pem', ...variables }).map(
    ([name, value]) => ({
      op: 'add',
      path: '/spec/template/spec/containers/0/env/-',
      value: { name, value },
    }),
  );
  const overlay = {
    images: [{ name: 'tollgate', newName: IMAGES.server }],
    configMapGenerator: [{ name: 'tollgate', behavior: 'replace', files: Object.keys(files) }],
    secretGenerator: [{ name: 'tollgate', literals: Object.entries(secret).map((pair) => pair.join('=')) }],
    patches: [{ target: { kind: 'Deployment' }, patch: JSON.stringify(moreVariables) }],
  };

  let lastLogs = '';
  onTestFailed(() => console.error(lastLogs));
  onTestFinished(async () => {
    lastLogs = await serverLogs().catch(String);
    // A namespace that still has pods waits a minute before it looks again.
    await inNamespace('delete', 'deployments,jobs,pods', '--all', '--cascade=foreground');
    await kubectl('delete', 'namespace', NAMESPACE);
  }, 240_000);
  const dataDir = await applyManifests(NAMESPACE, overlay, files);
  const replicas = await readyReplicas();
  const address = await inNamespace('get', 'service/tollgate', '--output=jsonpath={.spec.clusterIP}');
  return { service: apiFor(`http://${address}:4700`, OPERATOR_KEY), replicas, dataDir, databaseUrl, secret };
}

export async function readyReplicas() {
  await inNamespace('rollout', 'status', 'deployment/tollgate', '--timeout=3m');
  const pods = (await podsOf(NAMESPACE, 'server')).filter(({ metadata }) => !metadata.deletionTimestamp);
  return Promise.all(
    pods.map(async (pod) => {
      const api = apiFor(`http://${pod.status.podIP}:4700`, OPERATOR_KEY);
      return { ...api, pod, instanceId: (await api.get('/healthz')).instance_id };
    }),
  );
}

export const serverLogs = () =>
  inNamespace('logs', '--selector=app.kubernetes.io/component=server', '--tail=-1', '--prefix');

/** The pods, Jobs and Deployments that a replica has made. */
export async function objectsOf({ instanceId }) {
  const selector = `--selector=tollgate-instance=${instanceId}`;
  return JSON.parse(await inNamespace('get', 'pods,jobs,deployments', selector, '--output=json')).items;
}
