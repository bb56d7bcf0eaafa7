import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../base/clock.ts';
import { Unavailable } from '../errors.ts';
import type { KubernetesApi } from './api.ts';

interface Explained {
  reason?: string;
  message?: string;
}

interface ContainerState {
  waiting?: Explained;
  running?: object;
  terminated?: Explained & { exitCode: number };
}

interface ContainerStatus {
  name: string;
  state: ContainerState;
  lastState?: ContainerState;
}

/** What Tollgate reads of a pod. */
export interface Pod {
  metadata: { name: string; uid: string; labels?: Record<string, string>; deletionTimestamp?: string };
  spec: {
    containers: { image: string; imagePullPolicy?: string }[];
    imagePullSecrets?: { name: string }[];
  };
  status: Explained & {
    phase?: string;
    podIP?: string;
    conditions?: (Explained & { type: string; status: string })[];
    containerStatuses?: ContainerStatus[];
    initContainerStatuses?: ContainerStatus[];
  };
}

interface Ending extends Explained {
  exitCode: number;
}

export const KILLED = 137;
export const CONTAINER_NAME = 'sandbox';

const IMAGE_FAULTS = ['ErrImageNeverPull', 'ImagePullBackOff', 'InvalidImageName'];
const CONTAINER_FAULTS = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];

const IMAGE_FIX =
  "Check the environment's image, sandbox.kubernetes.image and workload_image. For a private one, the operator adds a login to the server's imagePullSecrets.";
const CONTAINER_FIX =
  "Check that the image has bash and /opt/tollgate/bin/node, that sandbox.kubernetes.claim is the server's data folder, and that the NetworkPolicy allows sandbox.kubernetes.ports.";

/** The pods with these labels: as they are, and after each change. It outlasts the API's failures, until `signal`. */
export async function* watchPods(
  api: KubernetesApi,
  labelSelector: string,
  signal: AbortSignal,
): AsyncGenerator<Pod[]> {
  while (!signal.aborted) {
    try {
      type List = { items: Pod[]; metadata: { resourceVersion: string } };
      const { items, metadata } = await api.call<List>('GET', 'pods', { query: { labelSelector }, signal });
      const pods = new Map(items.map((pod) => [pod.metadata.uid, pod]));
      yield items;
      const query = { labelSelector, resourceVersion: metadata.resourceVersion };
      for await (const { type, object } of api.watch<{ type: string; object: Pod }>('pods', {
        query,
        signal,
      })) {
        if (type === 'ERROR') throw new Error('The watch has expired');
        if (type === 'DELETED') pods.delete(object.metadata.uid);
        else pods.set(object.metadata.uid, object);
        yield [...pods.values()];
      }
    } catch {
      await sleep(SECOND, undefined, { signal }).catch(() => {});
    }
  }
}

/** How the pod's container ended, if it has. A Deployment's may already have been started again. */
export function endingOf({ status }: Pod): Ending | undefined {
  const container = containerIn(status);
  const ending = container?.lastState?.terminated ?? container?.state.terminated;
  if (ending || status.phase !== 'Failed') return ending;
  return { exitCode: KILLED, reason: status.reason, message: status.message };
}

export function isBeingRemoved({ metadata, status }: Pod): boolean {
  return metadata.deletionTimestamp !== undefined || status.reason === 'Evicted';
}

/** The sandbox's current pod. A Deployment may also have an earlier one that is being deleted. */
export function livePod(pods: Pod[]): Pod | undefined {
  return pods.find(({ metadata }) => metadata.deletionTimestamp === undefined);
}

export function lostPod(): Unavailable {
  return new Unavailable('A pod was lost as it started.', "Try again, and check the namespace's events.");
}

/** Why a pod whose runner has not connected never will, if that is known. */
export function podStartFailure(pod: Pod): Unavailable | undefined {
  const waiting = containerIn(pod.status)?.state.waiting;
  if (waiting?.reason && IMAGE_FAULTS.includes(waiting.reason)) {
    return new Unavailable(`A pod's image could not be pulled (${explained(waiting)}).`, IMAGE_FIX);
  }
  const first = pod.status.initContainerStatuses?.find(({ state }) => state.terminated?.exitCode)?.state
    .terminated;
  const fault =
    first ?? endingOf(pod) ?? (CONTAINER_FAULTS.includes(waiting?.reason ?? '') ? waiting : undefined);
  return fault && new Unavailable(`A pod failed as it started (${explained(fault)}).`, CONTAINER_FIX);
}

/** What a pod was still waiting for when its time was up. */
export function startTimeoutError(pod: Pod | undefined, seconds: number, setting: string): Unavailable {
  const late = (cause: string, fix: string): Unavailable =>
    new Unavailable(
      `A pod did not start within ${seconds} seconds: ${cause}.`,
      `${fix}, or raise sandbox.kubernetes.${setting}.`,
    );
  if (!pod) return late('none was seen', "Check the server's Role and the namespace's events");
  const unscheduled = pod.status.conditions?.find(
    ({ type, status }) => type === 'PodScheduled' && status === 'False',
  );
  if (unscheduled) {
    return late(
      `no node could take it (${explained(unscheduled)})`,
      'Add capacity, check the claim, node_selector, tolerations and gpus',
    );
  }
  const state = containerIn(pod.status)?.state;
  if (state?.running) {
    return late('it did not reach the server', 'Let the NetworkPolicy allow sandbox.kubernetes.ports');
  }
  return late(
    `it was still being set up (${explained(state?.waiting ?? {})})`,
    `Read the events of ${pod.metadata.name} with kubectl events`,
  );
}

/** An admission webhook may have added other containers. */
function containerIn({ containerStatuses }: Pod['status']): ContainerStatus | undefined {
  return containerStatuses?.find(({ name }) => name === CONTAINER_NAME);
}

function explained({ reason, message }: Explained): string {
  return [reason, message?.trim().slice(0, 500)].filter(Boolean).join(': ') || 'no reason was given';
}
