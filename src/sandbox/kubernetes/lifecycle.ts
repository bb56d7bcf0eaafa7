import { once } from 'node:events';
import { MINUTE, SECOND } from '../../base/clock.ts';
import type { KubernetesApi } from './api.ts';
import type { RunnerLink } from './link.ts';
import {
  endingOf,
  isBeingRemoved,
  KILLED,
  livePod,
  lostPod,
  type Pod,
  podStartFailure,
  watchPods,
} from './pods.ts';

/** A runner that was told to stop takes two seconds at most. */
const TIME_TO_STOP_MS = 4 * SECOND;
/** How long the cluster gets to report that a pod has ended, before it is deleted and after. */
const TIME_TO_REPORT_MS = 30 * SECOND;
/** An API can be away for minutes while it is upgraded, which must not cost a job its result. */
const API_OUTAGE_MS = 10 * MINUTE;

/** One sandbox, as the cluster sees it. */
export interface ClusterSandbox {
  api: KubernetesApi;
  selector: string;
  link: RunnerLink;
  /** Its pod, as last seen while it started. */
  pod?: Pod;
  /** Asks the cluster to delete it. False if it has not agreed yet. */
  remove(): Promise<boolean>;
}

interface Outcome {
  exitCode: number;
  ranOutOfMemory: boolean;
  wasEvicted: boolean;
}

/** The outcome when the kubelet never reports one, or reports success although some output was lost. */
const LOST: Outcome = { exitCode: KILLED, ranOutOfMemory: false, wasEvicted: true };

/** Follows a new sandbox's pod until `signal`. Throws as soon as the pod fails, or disappears and will not be replaced. */
export async function watchStart(
  sandbox: ClusterSandbox,
  isReplaced: boolean,
  signal: AbortSignal,
): Promise<void> {
  for await (const pods of watchPods(sandbox.api, sandbox.selector, signal)) {
    const pod = livePod(pods);
    if (sandbox.pod && !pod && !isReplaced) throw lostPod();
    sandbox.pod = pod;
    const failure = pod && podStartFailure(pod);
    if (failure) throw failure;
  }
}

/**
 * How a sandbox ended, once its processes are gone. Only the kubelet is trusted for that, since the pod could
 * disconnect and go on running. A pod that has not ended soon after it should have is deleted.
 */
export async function untilEnded(sandbox: ClusterSandbox, stopped: AbortSignal): Promise<Outcome> {
  const { api, selector, link, remove } = sandbox;
  const due = AbortSignal.any([stopped, link.cut]);
  if (!due.aborted) await once(due, 'abort');
  let isForced = false;
  function force(): void {
    isForced = true;
    link.close();
    void remove();
  }
  const deadline = new AbortController();
  const giveUpIn = (ms: number): NodeJS.Timeout => setTimeout(() => deadline.abort(), ms);
  const timers = [setTimeout(force, TIME_TO_REPORT_MS), giveUpIn(API_OUTAGE_MS)];
  const shortenTimeouts = (): void =>
    void timers.push(setTimeout(force, TIME_TO_STOP_MS), giveUpIn(2 * TIME_TO_REPORT_MS));
  if (stopped.aborted) shortenTimeouts();
  stopped.addEventListener('abort', shortenTimeouts);
  try {
    for await (const pods of watchPods(api, selector, deadline.signal)) {
      // The API answers, so only the kubelet is waited for.
      timers.push(giveUpIn(2 * TIME_TO_REPORT_MS));
      // A Deployment may already have replaced it.
      const pod = pods.find(({ metadata }) => metadata.uid === sandbox.pod?.metadata.uid);
      const ending = pod ? endingOf(pod) : { exitCode: KILLED };
      if (!ending) continue;
      // Half of an archive must not pass for the whole.
      if (ending.exitCode === 0 && link.hasLostOutput) return LOST;
      const wasEvicted = !isForced && (!pod || isBeingRemoved(pod));
      return { exitCode: ending.exitCode, ranOutOfMemory: ending.reason === 'OOMKilled', wasEvicted };
    }
    return LOST;
  } finally {
    stopped.removeEventListener('abort', shortenTimeouts);
    for (const timer of timers) clearTimeout(timer);
  }
}

/** Waits until no pod of what was deleted can still run or start. */
export async function untilGone(
  { api, selector }: Pick<ClusterSandbox, 'api' | 'selector'>,
  patienceMs = TIME_TO_REPORT_MS,
): Promise<void> {
  for await (const pods of watchPods(api, selector, AbortSignal.timeout(patienceMs))) {
    if (pods.length === 0) return;
  }
}
