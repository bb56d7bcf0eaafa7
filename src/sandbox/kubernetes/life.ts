import { once } from 'node:events';
import { SECOND } from '../../base/clock.ts';
import type { Api } from './api.ts';
import type { Link } from './link.ts';
import { type Ending, endingOf, KILLED, type Pod, startFailure, watchPods } from './pods.ts';
import type { Greeting } from './runner/protocol.ts';

/** A runner that was told to stop takes two seconds at most. */
const TIME_TO_OBEY_MS = 4 * SECOND;
/** How long the cluster gets to report that a pod has ended, before it is deleted and after. */
const TIME_TO_REPORT_MS = 30 * SECOND;

/** One sandbox, as the cluster sees it. */
export interface Placed {
  api: Api;
  selector: string;
  link: Link;
  /** Asks the cluster to delete it. It never rejects. */
  remove(): Promise<void>;
}

/** Waits for a new pod's runner. Throws as soon as the pod is known to have failed. */
export async function untilConnected(
  { api, selector }: Placed,
  greeted: Promise<Greeting>,
  onPod: (pod: Pod | undefined) => void,
): Promise<Greeting> {
  const settled = new AbortController();
  async function watch(): Promise<Greeting> {
    for await (const [pod] of watchPods(api, selector, settled.signal)) {
      onPod(pod);
      const failure = pod && startFailure(pod);
      if (failure) throw failure;
    }
    return greeted;
  }
  try {
    return await Promise.race([greeted, watch()]);
  } finally {
    settled.abort();
  }
}

/**
 * How a sandbox ended, once its processes are gone. That is the kubelet's word and never the pod's, which could hang
 * up and go on running. One that has not ended soon after it should have is deleted.
 */
export async function untilEnded(placed: Placed, stopped: AbortSignal): Promise<Ending> {
  const { api, selector, link, remove } = placed;
  const due = AbortSignal.any([stopped, link.cut]);
  if (!due.aborted) await once(due, 'abort');
  const force = (): void => {
    link.close();
    void remove();
  };
  const timers = [setTimeout(force, TIME_TO_REPORT_MS)];
  const hurry = (): void => void timers.push(setTimeout(force, TIME_TO_OBEY_MS));
  if (stopped.aborted) hurry();
  stopped.addEventListener('abort', hurry);
  try {
    for await (const pods of watchPods(api, selector, AbortSignal.timeout(2 * TIME_TO_REPORT_MS))) {
      const ending = pods.map(endingOf).find(Boolean);
      if (ending) return ending;
      if (pods.length === 0) break;
    }
    return { exitCode: KILLED };
  } finally {
    stopped.removeEventListener('abort', hurry);
    for (const timer of timers) clearTimeout(timer);
  }
}

/** Waits until no pod of a sandbox that was deleted can still run or start. */
export async function untilGone({ api, selector }: Placed): Promise<void> {
  for await (const pods of watchPods(api, selector, AbortSignal.timeout(TIME_TO_REPORT_MS))) {
    if (pods.length === 0) return;
  }
}
