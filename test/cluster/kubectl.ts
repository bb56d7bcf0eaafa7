import { execFile } from 'node:child_process';
import { chownSync, mkdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { ENFORCER_SOCKET, UNENFORCED_LABEL } from '../../scripts/cluster/layout.ts';

/** Returns what the program printed, and throws if it failed. */
export async function run(program, args, input = '') {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 26 });
  running.child.stdin.on('error', () => {}).end(input);
  return (await running).stdout.trim();
}

export const kubectl = (...args) => run('kubectl', args);

export const apply = (...items) =>
  run('kubectl', ['apply', '--filename=-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));

/** Storage for a ReadWriteMany claim: a folder of the node, which is returned. */
export async function provideVolume(namespace, claim) {
  const path = `/var/lib/volumes/${namespace}-${Date.now()}`;
  mkdirSync(path, { recursive: true });
  chownSync(path, 1000, 1000);
  await apply({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: path.split('/').at(-1) },
    spec: {
      accessModes: ['ReadWriteMany'],
      capacity: { storage: '1Ti' },
      claimRef: { namespace, name: claim },
      hostPath: { path },
    },
  });
  return path;
}

/** Resolves once the namespace's NetworkPolicies, as they are now, are in force or are ignored. */
export async function enforcePolicies(namespace, isEnforced = true) {
  await kubectl(
    'label',
    'namespace',
    namespace,
    isEnforced ? `${UNENFORCED_LABEL}-` : `${UNENFORCED_LABEL}=true`,
  );
  await run('curl', ['--silent', '--fail', '--unix-socket', ENFORCER_SOCKET, 'http://localhost/']);
}

/** The first process of a pod's first container. */
export async function processOf(pod) {
  const id = pod.status.containerStatuses[0].containerID.replace('containerd://', '');
  return JSON.parse(await run('runc', ['--root=/run/containerd/runc/k8s.io', 'state', id])).pid;
}
