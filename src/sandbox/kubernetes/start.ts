import { MINUTE, SECOND } from '../../base/clock.ts';
import { entryCommand } from '../command.ts';
import type { StartedSandbox } from '../disk/watch.ts';
import { DNS_PORT, PROXY_PORT, type SandboxSpec } from '../driver.ts';
import { commandTooLong, Unavailable } from '../errors.ts';
import { namedPortsOf } from '../named-ports.ts';
import { type NetworkPolicy, proveIsolation, requireConfiningPolicies } from './isolation.ts';
import { type ClusterSandbox, untilEnded, untilGone, watchStart } from './lifecycle.ts';
import type { Streams } from './link.ts';
import { objectOf, type PodPlan, podOf, resourceOf } from './objects.ts';
import { livePod, lostPod, type Pod, startTimeoutError } from './pods.ts';
import type { Address, Greeting, Start } from './runner/protocol.ts';

/** Linux's limits on one argument or variable, and on all of them. */
const WORD_BYTES = 2 ** 17;
const COMMAND_BYTES = 2 ** 21;

/** For a pod that has connected to prove its isolation and start its command. */
const TIME_TO_PROVE_MS = 30 * SECOND;

/** Throws what Linux would refuse, before a pod is made for it. */
export function startOrder(spec: SandboxSpec, processes: number, fileBytes?: number): Start {
  const argv = entryCommand(spec, fileBytes);
  const words = [...argv, ...Object.entries(spec.env).map((pair) => pair.join('='))];
  if (words.some((word) => word.includes('\0'))) throw new Error('A sandbox option holds a NUL character');
  const sizes = words.map((word) => Buffer.byteLength(word) + 1);
  // Linux also counts an 8-byte pointer for each word.
  const total = sizes.reduce((sum, size) => sum + size + 8, 0);
  if (total >= COMMAND_BYTES || sizes.some((size) => size > WORD_BYTES)) throw commandTooLong();
  const egress = spec.onEgress && { proxyPort: PROXY_PORT, dnsPort: DNS_PORT, named: namedPortsOf(spec) };
  return { argv, env: spec.env, processes, fileBytes, egress };
}

interface Launch {
  plan: PodPlan;
  order: Start;
  canary: Address;
  signal: AbortSignal | undefined;
}

/** Makes a sandbox's pod and, once that has proved to be isolated, starts its command. Leaves nothing if it throws. */
export async function startPod(sandbox: ClusterSandbox, launch: Launch): Promise<StartedSandbox> {
  const { link, remove } = sandbox;
  async function clear(mayStillRun: boolean): Promise<void> {
    link.close();
    if ((await remove()) && mayStillRun) await untilGone(sandbox);
  }

  const streams = await startCommand(sandbox, launch).catch(async (error) => {
    await clear(true);
    throw error.name === 'AbortError' && !launch.signal?.aborted ? lostPod() : error;
  });
  const stop = new AbortController();
  const ending = untilEnded(sandbox, stop.signal).finally(() => clear(launch.plan.workload === 'deployment'));
  return {
    ...streams,
    exited: ending.then(({ exitCode }) => exitCode),
    ranOutOfMemory: ending.then(({ ranOutOfMemory }) => ranOutOfMemory),
    wasEvicted: ending.then(({ wasEvicted }) => wasEvicted),
    dial: (port) => link.dial(port),
    resize: (size) => link.send({ type: 'resize', ...size }),
    kill() {
      link.send({ type: 'kill' });
      stop.abort();
    },
    stop() {
      if (!stop.signal.aborted) link.send({ type: 'stop' });
      stop.abort();
    },
  };
}

async function startCommand(sandbox: ClusterSandbox, launch: Launch): Promise<Streams> {
  const { api, link } = sandbox;
  const [missing] = (await createPod(sandbox, launch)).missingFolders;
  if (missing !== undefined) {
    throw new Unavailable(
      `"${missing}" is not a folder in the sandbox's image.`,
      'A pod sees no folder of the server. Build it into the image, and give its absolute path.',
    );
  }
  await checkPolicies(sandbox, launch.plan);
  const forbidden = {
    'a port of the server other than the proxy': launch.canary,
    'the Kubernetes API': await api.numericAddress(),
  };
  const inTime = unlessCancelled(launch, AbortSignal.timeout(TIME_TO_PROVE_MS));
  await proveIsolation(link, forbidden, inTime);
  return link.start(launch.order, inTime);
}

/** Checks the pod's real labels, since controllers and webhooks add some, which a policy may select. */
async function checkPolicies(sandbox: ClusterSandbox, { server, settings }: PodPlan): Promise<void> {
  const [pods, policies] = await Promise.all([
    sandbox.api.call<{ items: Pod[] }>('GET', 'pods', { query: { labelSelector: sandbox.selector } }),
    sandbox.api.call<{ items: NetworkPolicy[] }>('GET', 'networkpolicies', {}),
  ]);
  sandbox.pod = livePod(pods.items);
  if (!sandbox.pod) throw lostPod();
  requireConfiningPolicies(policies.items, {
    sandbox: sandbox.pod.metadata.labels ?? {},
    server: server.metadata.labels ?? {},
    ports: settings.ports,
  });
}

/** Returns once its runner has connected. */
async function createPod(sandbox: ClusterSandbox, launch: Launch): Promise<Greeting> {
  const { api, link } = sandbox;
  const { plan } = launch;
  const setting = plan.workload ? 'workload_start_seconds' : 'start_seconds';
  const timeUp = AbortSignal.timeout(Math.ceil(plan.settings[setting] * SECOND));
  // The runner may call before the API has answered.
  const greeted = link.connected(unlessCancelled(launch, timeUp));
  greeted.catch(() => {});

  // A controller that may not make its pod says so only in an event. This gets the refusal at once.
  if (plan.workload) await api.call('POST', 'pods', { query: { dryRun: 'All' }, body: podOf(plan) });
  await api.call('POST', resourceOf(plan.workload), { body: objectOf(plan) }).catch((error) => {
    // An API server may act on a request for up to a minute, whether or not anyone still waits for it.
    setTimeout(sandbox.remove, MINUTE).unref();
    throw error;
  });
  const settled = new AbortController();
  try {
    const watched = watchStart(sandbox, plan.workload === 'deployment', settled.signal);
    return await Promise.race([greeted, watched.then(() => greeted)]);
  } catch (error) {
    throw timeUp.aborted ? startTimeoutError(sandbox.pod, plan.settings[setting], setting) : error;
  } finally {
    settled.abort();
  }
}

function unlessCancelled({ signal }: Launch, limit: AbortSignal): AbortSignal {
  return signal ? AbortSignal.any([limit, signal]) : limit;
}
