import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { RunnerLink } from '../../src/sandbox/kubernetes/link.ts';
import { startCanary } from '../../src/sandbox/kubernetes/runner/probe.ts';
import { socat } from './programs/debian.ts';
import { scratchFolder } from './scratch.ts';
import { scriptedCluster } from './scripted-cluster.ts';
import { startTollgate } from './server.ts';

const IMAGE = [
  ...['/usr', '/bin', '/lib', '/lib64'].flatMap((path) => ['--ro-bind-try', path, path]),
  ...['--ro-bind', process.execPath, '/opt/tollgate/bin/node', '--proc', '/proc', '--dev', '/dev'],
];

/** Runs each pod's own command with its own mounts, in a network that leads only to the server's `port`. */
async function playKubelet(cluster, port) {
  const socket = join(scratchFolder(), 'server');
  const relay = createServer({ allowHalfOpen: true }, (fromPod) => {
    const toServer = connect({ host: '127.0.0.1', port, allowHalfOpen: true });
    fromPod.on('error', () => toServer.destroy()).pipe(toServer);
    toServer.on('error', () => fromPod.destroy()).pipe(fromPod);
  });
  await once(relay.listen(socket), 'listening');
  onTestFinished(() => void relay.close());
  const script = `${socat()} -t 30 TCP-LISTEN:${port},bind=127.0.0.1,fork UNIX-CONNECT:${socket} & bwrap "$@"`;
  const network = ['--unshare-net', '--unshare-pid', '--die-with-parent', '--dev-bind', '/', '/'];

  cluster.onCreate = async () => {
    const [pod] = cluster.pods;
    const [{ name, command, volumeMounts }] = pod.spec.containers;
    const mounts = volumeMounts.flatMap(({ subPath, mountPath, readOnly }) =>
      subPath
        ? [readOnly ? '--ro-bind' : '--bind', join(cluster.dataDir, subPath), mountPath]
        : ['--tmpfs', mountPath],
    );
    const container = ['--unshare-pid', '--as-pid-1', ...IMAGE, ...mounts, '--remount-ro', '/', ...command];
    const node = spawn('bwrap', [...network, '--proc', '/proc', 'sh', '-c', script, 'sh', ...container], {
      stdio: 'inherit',
    });
    onTestFinished(() => void node.kill('SIGKILL'));
    const [exitCode] = await once(node, 'exit');
    pod.status = { containerStatuses: [{ name, state: { terminated: { exitCode } } }] };
  };
}

/** A server on the Kubernetes driver, whose pods run here, one at a time, under the real runner. */
export async function startWithPods(hosts = []) {
  // The server and the pod both have the address 127.0.0.1 here, so a probe of the other's would prove nothing.
  vi.spyOn(RunnerLink.prototype, 'probe').mockResolvedValue({ reached: [], isOpen: false });
  const cluster = await scriptedCluster();
  const { server, port } = await startCanary('127.0.0.1');
  await once(server.close(), 'close');
  cluster.policies[0].spec.egress[0].ports = [{ port }];
  await playKubelet(cluster, port);
  const tollgate = await startTollgate({
    hosts,
    dataDir: cluster.dataDir,
    variables: cluster.variables,
    config: { sandbox: { driver: 'kubernetes', kubernetes: { ports: [port] } } },
  });
  return { cluster, tollgate };
}
