import { once } from 'node:events';
import { MINUTE, SECOND } from '../../base/clock.ts';
import type { Api } from './api.ts';
import type { Link } from './link.ts';
import {
  endingOf,
  isBeingRemoved,
  KILLED,
  livePod,
  lostPod,
  type Pod,
  startFailure,
  watchPods,
} from './pods.ts';

/** A runner that was told to stop takes two seconds at most. */
const TIME_TO_OBEY_MS = 4 * SECOND;
/** How long the cluster gets to report that a pod has ended, before it is deleted and after. */
const TIME_TO_REPORT_MS = 30 * SECOND;
/** An API can be away for minutes while it is upgraded, which must not cost a job its result. */
const TIME_TO_RETURN_MS = 10 * MINUTE;

/** One sandbox, as the cluster sees it. */
export interface Placed {
  api: Api;
  selector: string;
  link: Link;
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

/** All that can be said when the kubelet's word does not come, or cannot be the whole story. */
const LOST: Outcome = { exitCode: KILLED, ranOutOfMemory: false, wasEvicted: true };

/** Follows a new sandbox's pod until `signal`. Throws as soon as the pod has failed, or gone with none to follow it. */
export async function watchStart(placed: Placed, isReplaced: boolean, signal: AbortSignal): Promise<void> {
  for await (const pods of watchPods(placed.api, placed.selector, signal)) {
    const pod = livePod(pods);
    if (placed.pod && !pod && !isReplaced) throw lostPod();
    placed.pod = pod;
    const failure = pod && startFailure(pod);
    if (failure) throw failure;
  }
}

/**
 * How a sandbox ended, once its processes are gone. That is the kubelet's word and never the pod's, which could hang
 * up and go on running. One that has not ended soon after it should have is deleted.
 */
export async function untilEnded(placed: Placed, stopped: AbortSignal): Promise<Outcome> {
  const { api, selector, link, remove } = placed;
  const due = AbortSignal.any([stopped, link.cut]);
  if (!due.aborted) await once(due, 'abort');
  let isForced = false;
  function force(): void {
    isForced = true;
    link.close();
    void remove();
  }
  const patience = new AbortController();
  const giveUpIn = (ms: number): NodeJS.Timeout => setTimeout(() => patience.abort(), ms);
  const timers = [setTimeout(force, TIME_TO_REPORT_MS), giveUpIn(TIME_TO_RETURN_MS)];
  const hurry = (): void =>
    void timers.push(setTimeout(force, TIME_TO_OBEY_MS), giveUpIn(2 * TIME_TO_REPORT_MS));
  if (stopped.aborted) hurry();
  stopped.addEventListener('abort', hurry);
  try {
    for await (const pods of watchPods(api, selector, patience.signal)) {
      // The API answers, so only the kubelet is waited for.
      timers.push(giveUpIn(2 * TIME_TO_REPORT_MS));
      // A Deployment may already have replaced it.
      const pod = pods.find(({ metadata }) => metadata.uid === placed.pod?.metadata.uid);
      const ending = pod ? endingOf(pod) : { exitCode: KILLED };
      if (!ending) continue;
      // Half of an archive must not pass for the whole.
      if (ending.exitCode === 0 && link.hasLostOutput) return LOST;
      const wasEvicted = !isForced && (!pod || isBeingRemoved(pod));
      return { exitCode: ending.exitCode, ranOutOfMemory: ending.reason === 'OOMKilled', wasEvicted };
    }
    return LOST;
  } finally {
    stopped.removeEventListener('abort', hurry);
    for (const timer of timers) clearTimeout(timer);
  }
}

/** Waits until no pod of what was deleted can still run or start. */
export async function untilGone(
  { api, selector }: Pick<Placed, 'api' | 'selector'>,
  patienceMs = TIME_TO_REPORT_MS,
): Promise<void> {
  for await (const pods of watchPods(api, selector, AbortSignal.timeout(patienceMs))) {
    if (pods.length === 0) return;
  }
}
