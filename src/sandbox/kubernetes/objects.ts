import { dirname } from 'node:path';
import { IMAGE_ARCHITECTURE, PROGRAMS_DIR, type SandboxSpec } from '../driver.ts';
import { Unavailable } from '../errors.ts';
import { TOOLBOX_DIR } from '../toolbox/scripts.ts';
import type { ResourceKind } from './api.ts';
import { AWAIT_ISOLATION, type ClaimMount, RUNNER_DIR, RUNNER_MAIN } from './files.ts';
import { CONTAINER_NAME, type Pod } from './pods.ts';
import type { Address } from './runner/protocol.ts';
import { type KubernetesSettings, poolOfEachGpu } from './settings.ts';

export const LABEL_KEYS = {
  instance: 'tollgate-instance',
  sandbox: 'tollgate-sandbox',
  kind: 'tollgate-kind',
};

/** The user and group of pods whose server is root. */
export const AGENT_ID = 1000;

/** Added to the memory limit, so that the command has all that it was promised. */
const RUNNER_BYTES = 64 * 2 ** 20;

const RUNNER = `${PROGRAMS_DIR}/node --disable-sigusr1 --v8-pool-size=1 --max-semi-space-size=2 ${RUNNER_MAIN}`;

/** The toolbox runs only on the server's kind of processor. */
const SAME_PROCESSOR = { 'kubernetes.io/arch': IMAGE_ARCHITECTURE };

/**
 * The kubelet's termination log is on the node's disk and anyone may write to it, so it goes where the command cannot.
 * An environment's image may have no such folder. The first container locks one, which the image gets read-only.
 */
const LOCKED_MOUNT = {
  name: 'locked',
  subPath: 'locked',
  mountPath: '/run/tollgate-log/locked',
  readOnly: true,
};
const TERMINATION_LOG = 'termination-log';
const LOCK_FOLDER = `mkdir "$0" && : >"$0/${TERMINATION_LOG}" && chmod 0 "$0" && exec "$@"`;

/** All that Kubernetes learns of a sandbox. Its command, variables and files are not among it. */
export interface PodPlan extends Pick<SandboxSpec, 'workload' | 'gpus'> {
  name: string;
  instanceId: string;
  /** The server's own pod. */
  server: Pod;
  settings: KubernetesSettings;
  memoryBytes: number;
  mounts: ClaimMount[];
  /** An environment's image. It is not started until the pod reaches the `server` and nothing `forbidden`. */
  image?: { reference: string; server: Address; forbidden: Address[] } | undefined;
}

export function podUser(): { runAsUser: number; runAsGroup: number } {
  return { runAsUser: process.getuid?.() || AGENT_ID, runAsGroup: process.getgid?.() || AGENT_ID };
}

export function resourceOf(workload: SandboxSpec['workload']): ResourceKind {
  return workload ? `${workload}s` : 'pods';
}

function labelsOf({ name, instanceId, workload }: PodPlan): Record<string, string> {
  return {
    'app.kubernetes.io/name': 'tollgate',
    'app.kubernetes.io/component': 'sandbox',
    [LABEL_KEYS.instance]: instanceId,
    [LABEL_KEYS.sandbox]: name,
    [LABEL_KEYS.kind]: workload ?? 'pod',
  };
}

/** The Pod, Job or Deployment of a sandbox. */
export function objectOf(plan: PodPlan): object {
  const pod = podOf(plan);
  if (!plan.workload) return pod;
  const { labels, annotations } = pod.metadata;
  const template = { metadata: { labels, annotations }, spec: pod.spec };
  if (plan.workload === 'job') {
    const spec = { backoffLimit: 0, ttlSecondsAfterFinished: 600, template };
    return { apiVersion: 'batch/v1', kind: 'Job', metadata: pod.metadata, spec };
  }
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: pod.metadata,
    spec: {
      replicas: 1,
      strategy: { type: 'Recreate' },
      selector: { matchLabels: { [LABEL_KEYS.sandbox]: plan.name } },
      template: { ...template, spec: { ...pod.spec, restartPolicy: 'Always' } },
    },
  };
}

export function podOf(
  plan: PodPlan,
): { metadata: Record<string, unknown>; spec: object } & Record<string, unknown> {
  const { name, server, settings, memoryBytes, gpus = [] } = plan;
  // These folders use memory. Even when both are full a quarter is left, so a write fails before a process is killed.
  const inMemory = (share: number): object => ({
    medium: 'Memory',
    sizeLimit: String(Math.ceil(memoryBytes * share)),
  });
  const onGpus = gpus.length > 0 ? [{ key: 'nvidia.com/gpu', operator: 'Exists' }] : [];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name,
      labels: labelsOf(plan),
      annotations: { 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false' },
      // So that Kubernetes collects it with the server's pod, even when no other replica is left to.
      ownerReferences: [
        {
          apiVersion: 'v1',
          kind: 'Pod',
          name: server.metadata.name,
          uid: server.metadata.uid,
          controller: true,
        },
      ],
    },
    spec: {
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: 1,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      hostname: 'sandbox',
      dnsPolicy: 'None',
      dnsConfig: { nameservers: ['127.0.0.1'] },
      runtimeClassName: settings.runtime_class,
      nodeSelector: {
        ...settings.node_selector,
        ...nodesWith(gpus, settings),
        ...(plan.image && SAME_PROCESSOR),
      },
      tolerations: [...settings.tolerations, ...onGpus],
      imagePullSecrets: server.spec.imagePullSecrets,
      securityContext: {
        runAsNonRoot: true,
        ...podUser(),
        seccompProfile: { type: 'RuntimeDefault' },
        // So that the runner can answer DNS, and listen on the ports of HTTP and ssh.
        sysctls: [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '0' }],
      },
      ...containersOf(plan),
      volumes: [
        { name: 'data', persistentVolumeClaim: { claimName: settings.claim } },
        ...(plan.image ? [{ name: LOCKED_MOUNT.name, emptyDir: { medium: 'Memory' } }] : []),
        { name: 'tmp', emptyDir: inMemory(1 / 2) },
        { name: 'shm', emptyDir: inMemory(1 / 4) },
      ],
    },
  };
}

function containersOf(plan: PodPlan): object {
  const own = containerOf(plan);
  if (!plan.image) return { containers: [own] };
  const { reference, server, forbidden } = plan.image;
  const addresses = [server, ...forbidden].map((address) => JSON.stringify(address));
  const first = containerOf({
    ...plan,
    mounts: plan.mounts.filter(({ mountPath }) => mountPath === RUNNER_DIR),
  });
  const { name, mountPath } = LOCKED_MOUNT;
  const isolation = {
    ...first,
    name: 'isolation',
    command: [
      '/bin/bash',
      '-p',
      '-c',
      LOCK_FOLDER,
      mountPath,
      `${PROGRAMS_DIR}/node`,
      AWAIT_ISOLATION,
      ...addresses,
    ],
    volumeMounts: [...first.volumeMounts, { name, mountPath: dirname(mountPath) }],
  };
  const sandbox = {
    ...own,
    image: reference,
    imagePullPolicy: 'IfNotPresent',
    command: [`${TOOLBOX_DIR}/bin/bash`, ...own.command.slice(1)],
    // What an image sets for its own programs would break the runner. The command gets its variables later.
    env: [...own.env, ...['NODE_OPTIONS', 'LD_PRELOAD'].map((name) => ({ name, value: '' }))],
    terminationMessagePath: `${mountPath}/${TERMINATION_LOG}`,
    // It is mounted after the writable folders, so that no link in the image can put one of them over it.
    volumeMounts: [...own.volumeMounts, LOCKED_MOUNT],
  };
  return { initContainers: [isolation], containers: [sandbox] };
}

function containerOf({
  server,
  settings,
  memoryBytes,
  mounts,
  workload,
  gpus = [],
}: PodPlan): { command: string[]; env: object[]; volumeMounts: object[] } & Record<string, unknown> {
  const image = (workload && settings.workload_image) ?? settings.image;
  const [own] = server.spec.containers;
  const memory = memoryBytes + RUNNER_BYTES;
  const gpuCount = gpus.length > 0 && { 'nvidia.com/gpu': String(gpus.length) };
  return {
    name: CONTAINER_NAME,
    ...(image ? { image } : { image: own?.image, imagePullPolicy: own?.imagePullPolicy }),
    // Bash stays as the first process, since it reaps orphans and Node does not. With -p it ignores an image's
    // BASH_ENV, which could lead to a file of the agent's before the pod is proved to be isolated.
    command: ['/bin/bash', '-p', '-c', `${RUNNER}; exit $?`],
    workingDir: '/',
    // CUDA images ask NVIDIA's runtime for every GPU of the node.
    env: gpuCount ? [] : [{ name: 'NVIDIA_VISIBLE_DEVICES', value: 'void' }],
    resources: {
      requests: {
        cpu: `${Math.round(settings.cpu_request * 1000)}m`,
        memory: String(Math.min(settings.memory_request_bytes, memory)),
        ...gpuCount,
      },
      limits: { memory: String(memory), ...gpuCount },
    },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
    // Only root can enter this folder of the operator's image.
    terminationMessagePath: `/root/${TERMINATION_LOG}`,
    terminationMessagePolicy: 'FallbackToLogsOnError',
    volumeMounts: [
      { name: 'tmp', mountPath: '/tmp' },
      { name: 'shm', mountPath: '/dev/shm' },
      ...mounts.map((mount) => ({ name: 'data', ...mount })),
    ],
  };
}

function nodesWith([first]: number[], settings: KubernetesSettings): Record<string, string> {
  if (first === undefined) return {};
  const pool = poolOfEachGpu(settings)[first];
  if (pool) return pool.node_selector;
  throw new Unavailable(
    `A GPU was asked for, and the cluster has no GPU ${first}.`,
    'List its GPUs in sandbox.kubernetes.gpus.',
  );
}
