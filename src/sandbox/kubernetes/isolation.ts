import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../base/clock.ts';
import { Unavailable } from '../errors.ts';
import type { RunnerLink } from './link.ts';
import type { Address } from './runner/protocol.ts';

/** A cluster may apply a policy some time after the pod has started. */
const TIME_TO_APPLY_MS = 10 * SECOND;
const RETRY_MS = 100;

const ISOLATION_FIX =
  "Apply Tollgate's NetworkPolicy in this namespace, use a network plugin that enforces it, and let no rule of that plugin's own allow sandboxes more.";

/** Returns once the pod reaches none of the addresses, each named by its key, and the server cannot reach the pod. */
export async function proveIsolation(
  link: RunnerLink,
  forbidden: Record<string, Address>,
  signal: AbortSignal,
  patienceMs = TIME_TO_APPLY_MS,
): Promise<void> {
  const deadline = performance.now() + patienceMs;
  for (; ; await sleep(RETRY_MS)) {
    const { reached, isOpen } = await link.probe(Object.values(forbidden), signal);
    const leaks = Object.entries(forbidden)
      .filter(([, { host, port }]) => reached.some((each) => each.host === host && each.port === port))
      .map(([name]) => `reach ${name}`)
      .concat(isOpen ? 'be reached from another pod' : []);
    if (leaks.length === 0) return;
    if (performance.now() < deadline) continue;
    throw new Unavailable(
      `The cluster does not isolate pods: a new one could ${leaks.join(', and ')}.`,
      ISOLATION_FIX,
    );
  }
}

type Labels = Record<string, string>;

interface Selector {
  matchLabels?: Labels;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

interface EgressRule {
  to?: { podSelector?: Selector; namespaceSelector?: Selector }[];
  ports?: { protocol?: string; port?: number | string; endPort?: number }[];
}

export interface NetworkPolicy {
  metadata: { name: string };
  spec: { podSelector: Selector; policyTypes: string[]; ingress?: object[]; egress?: EgressRule[] };
}

interface Parties {
  sandbox: Labels;
  server: Labels;
  ports: number[];
}

/**
 * Policies add up. One that lets a whole namespace use DNS or the internet lets sandboxes do so too, and no probe
 * could try everything that it might allow. So this throws if any gives a sandbox more than the servers' ports. It
 * also throws if none confines the sandbox, since a probe may fail only because its target is protected.
 */
export function requireConfiningPolicies(policies: NetworkPolicy[], parties: Parties): void {
  const applied = policies.filter(({ spec }) => selects(spec.podSelector, parties.sandbox));
  const open = ['Egress', 'Ingress'].find(
    (type) => !applied.some(({ spec }) => spec.policyTypes.includes(type)),
  );
  if (open) {
    throw new Unavailable(
      `No NetworkPolicy of type ${open} selects sandboxes.`,
      "Apply Tollgate's NetworkPolicy in this namespace.",
    );
  }
  const loose = applied.find(
    ({ spec: { policyTypes, ingress = [], egress = [] } }) =>
      (policyTypes.includes('Ingress') && ingress.length > 0) ||
      (policyTypes.includes('Egress') && !egress.every((rule) => leadsOnlyToProxy(rule, parties))),
  );
  if (!loose) return;
  throw new Unavailable(
    `The NetworkPolicy "${loose.metadata.name}" allows sandboxes more than the server's ports ${parties.ports.join(', ')}.`,
    'Have its podSelector leave out app.kubernetes.io/component=sandbox, or make it agree with sandbox.kubernetes.ports.',
  );
}

/** A rule with no peers or no ports allows them all. */
function leadsOnlyToProxy({ to = [], ports = [] }: EgressRule, parties: Parties): boolean {
  const isToServers = to.every(
    ({ podSelector, namespaceSelector }) =>
      podSelector &&
      !namespaceSelector &&
      selects(podSelector, parties.server) &&
      ![parties.sandbox, {}].some((labels) => selects(podSelector, labels)),
  );
  const isOnProxyPorts = ports.every(
    ({ protocol = 'TCP', port, endPort }) =>
      protocol === 'TCP' && endPort === undefined && parties.ports.some((each) => each === port),
  );
  return to.length > 0 && ports.length > 0 && isToServers && isOnProxyPorts;
}

function selects({ matchLabels = {}, matchExpressions = [] }: Selector, labels: Labels): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values }) => {
      const has = Object.hasOwn(labels, key);
      if (operator === 'Exists' || operator === 'DoesNotExist') return has === (operator === 'Exists');
      return Boolean(values?.some((value) => value === labels[key])) === (operator === 'In');
    })
  );
}
