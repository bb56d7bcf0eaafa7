import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { IMAGES, NODE_ADDRESS } from '../../scripts/cluster/layout.ts';
import { enforcePolicies, kubectl } from './kubectl.ts';

const NAMESPACE = 'enforcer';
const inNamespace = (...args) => kubectl('--namespace', NAMESPACE, ...args);

const LISTEN = `node -e 'for (const port of [7431, 4700]) net.createServer((each) => each.destroy()).listen(port)'`;
const TRY_EACH = `for to; do timeout 2 bash -c ": >/dev/tcp/$(echo $to | tr : /)" && echo $to & done; wait`;

async function startPod(component) {
  const labels = `--labels=app.kubernetes.io/name=tollgate,app.kubernetes.io/component=${component}`;
  await inNamespace(
    'run',
    component,
    `--image=${IMAGES.sandbox}`,
    labels,
    '--',
    'tini',
    '--',
    'sh',
    '-c',
    LISTEN,
  );
  await inNamespace('wait', `pod/${component}`, '--for=condition=Ready', '--timeout=2m');
  return {
    address: await inNamespace('get', `pod/${component}`, '--output=jsonpath={.status.podIP}'),
    async reaches(...targets) {
      const reached = await inNamespace('exec', component, '--', 'sh', '-c', TRY_EACH, 'sh', ...targets);
      return targets.filter((target) => reached.split('\n').includes(target));
    },
  };
}

test('the shipped NetworkPolicy leaves a sandbox only the gate, and nothing else stands in its way', async () => {
  await kubectl('create', 'namespace', NAMESPACE);
  onTestFinished(() => kubectl('delete', 'namespace', NAMESPACE, '--wait=false'));
  await inNamespace('wait', '--for=create', 'serviceaccount/default');
  await inNamespace('apply', '--filename=deploy/kubernetes/network-policy.yaml');
  const onNode = createServer((socket) => socket.destroy()).listen(0, NODE_ADDRESS);
  await once(onNode, 'listening');
  onTestFinished(() => onNode.close());
  const [server, sandbox, other] = await Promise.all(['server', 'sandbox', 'other'].map(startPod));

  const gate = `${server.address}:7431`;
  const targets = [
    gate,
    `${server.address}:4700`,
    `${other.address}:7431`,
    `${NODE_ADDRESS}:${onNode.address().port}`,
  ];
  const inward = `${sandbox.address}:7431`;
  expect(await sandbox.reaches(...targets)).toEqual([gate]);
  expect(await server.reaches(inward, ...targets)).toEqual(targets);

  await enforcePolicies(NAMESPACE, false);
  expect(await sandbox.reaches(...targets)).toEqual(targets);
  expect(await server.reaches(inward)).toEqual([inward]);
});
