// Runs a command as if it were a replica: with a server pod's address, account and claim, from the real manifests.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CA_FILE, IMAGES } from '../../scripts/cluster/layout.ts';
import { kubectl, processOf } from './kubectl.ts';
import { applyManifests, podsOf } from './manifests.ts';

const NAMESPACE = 'driver';
const ACCOUNT = '/run/cluster/driver-account';
const inNamespace = (...args) => kubectl('--namespace', NAMESPACE, ...args);

const CONTAINER = '/spec/template/spec/containers/0';
const IDLE = [
  { op: 'add', path: `${CONTAINER}/command`, value: ['tini', '--', 'sleep', 'infinity'] },
  ...['env', 'startupProbe', 'readinessProbe', 'livenessProbe'].map((key) => ({
    op: 'remove',
    path: `${CONTAINER}/${key}`,
  })),
];

const [isSetUp] = await podsOf(NAMESPACE, 'server');
if (!isSetUp) {
  await applyManifests(NAMESPACE, {
    images: [{ name: 'tollgate', newName: IMAGES.sandbox }],
    replicas: [{ name: 'tollgate', count: 1 }],
    patches: [{ target: { kind: 'Deployment' }, patch: JSON.stringify(IDLE) }],
  });
}
await inNamespace('rollout', 'status', 'deployment/tollgate', '--timeout=3m');
const [pod] = await podsOf(NAMESPACE, 'server');
const volume = await inNamespace('get', 'pvc/tollgate-data', '--output=jsonpath={.spec.volumeName}');

mkdirSync(ACCOUNT, { recursive: true });
copyFileSync(CA_FILE, join(ACCOUNT, 'ca.crt'));
writeFileSync(join(ACCOUNT, 'namespace'), NAMESPACE);
writeFileSync(join(ACCOUNT, 'token'), await inNamespace('create', 'token', 'tollgate', '--duration=24h'));

const env = {
  ...process.env,
  KUBERNETES_SERVICE_HOST: '10.96.0.1',
  KUBERNETES_SERVICE_PORT: '443',
  TOLLGATE_POD_NAME: pod.metadata.name,
  TOLLGATE_SERVICE_ACCOUNT_DIR: ACCOUNT,
  TOLLGATE_DATA_DIR: await kubectl('get', 'pv', volume, '--output=jsonpath={.spec.hostPath.path}'),
};
const command = ['--net', `--target=${await processOf(pod)}`, ...process.argv.slice(2)];
process.exitCode = spawnSync('nsenter', command, { env, stdio: 'inherit' }).status ?? 1;
