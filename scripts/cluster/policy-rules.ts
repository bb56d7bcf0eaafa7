// Kubernetes' NetworkPolicy, for IPv4, as nftables rules.
import { UNENFORCED_LABEL } from './layout.ts';

type Labels = Record<string, string>;
type Direction = 'ingress' | 'egress';

interface Selector {
  matchLabels?: Labels;
  matchExpressions?: {
    key: string;
    operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
    values?: string[];
  }[];
}

interface Peer {
  podSelector?: Selector;
  namespaceSelector?: Selector;
  ipBlock?: { cidr: string; except?: string[] };
}

interface Port {
  protocol: string;
  port?: number | string;
  endPort?: number;
}

interface Rule {
  from?: Peer[];
  to?: Peer[];
  ports?: Port[];
}

export interface Resource<Spec = unknown> {
  metadata: { uid: string; name: string; namespace?: string; labels?: Labels };
  spec: Spec;
}

export type Pod = Resource<{ containers: { ports?: { name?: string; containerPort: number }[] }[] }>;
export type Policy = Resource<{
  podSelector: Selector;
  policyTypes: string[];
  ingress?: Rule[];
  egress?: Rule[];
}>;

interface Cluster {
  namespaces: Resource[];
  pods: (Pod & { address: string })[];
  policies: Policy[];
}

/** Packets that the node itself sends pass neither hook, so it can always reach a pod, as Kubernetes requires. */
export function ruleset(cluster: Cluster): string {
  const chain = (hook: string, direction: Direction): string => `chain ${hook}_${direction} {
    type filter hook ${hook} priority 0
    ct state established,related accept
    ${cluster.pods.flatMap((pod) => rulesFor(pod, direction, cluster)).join('\n')}
  }`;
  return `table ip policies
  flush table ip policies
  table ip policies {
    ${chain('input', 'egress')}
    ${chain('forward', 'egress')}
    ${chain('forward', 'ingress')}
  }\n`;
}

function rulesFor(pod: Cluster['pods'][number], direction: Direction, cluster: Cluster): string[] {
  if (UNENFORCED_LABEL in labelsOfNamespace(pod, cluster)) return [];
  const policies = cluster.policies.filter(
    ({ metadata, spec }) =>
      metadata.namespace === pod.metadata.namespace &&
      spec.policyTypes.some((type) => type.toLowerCase() === direction) &&
      selects(spec.podSelector, pod.metadata.labels),
  );
  if (policies.length === 0) return [];

  const [own, other] = direction === 'egress' ? ['saddr', 'daddr'] : ['daddr', 'saddr'];
  function peerMatches(peer: Peer): string[] {
    if (!peer.ipBlock) return podsOf(peer, pod, cluster).map(({ address }) => `ip ${other} ${address}`);
    const { cidr, except = [] } = peer.ipBlock;
    if (cidr.includes(':')) return [];
    return [[cidr, ...except.map((range) => `!= ${range}`)].map((range) => `ip ${other} ${range}`).join(' ')];
  }
  const allowed = policies
    .flatMap(({ spec }) => spec[direction] ?? [])
    .flatMap(({ from, to, ports }) => {
      const onPorts = ports?.flatMap((port) => portMatches(port, cluster)) ?? [''];
      const withPeers = (from ?? to)?.flatMap(peerMatches) ?? [''];
      return withPeers.flatMap((peer) => onPorts.map((port) => `${peer} ${port} accept`));
    });
  return [...allowed, 'drop'].map((rule) => `ip ${own} ${pod.address} ${rule}`);
}

function podsOf(
  { podSelector = {}, namespaceSelector }: Peer,
  subject: Pod,
  cluster: Cluster,
): Cluster['pods'] {
  return cluster.pods.filter(
    (pod) =>
      selects(podSelector, pod.metadata.labels) &&
      (namespaceSelector
        ? selects(namespaceSelector, labelsOfNamespace(pod, cluster))
        : pod.metadata.namespace === subject.metadata.namespace),
  );
}

function portMatches({ protocol, port, endPort }: Port, { pods }: Cluster): string[] {
  const transport = protocol.toLowerCase();
  if (port === undefined) return [`meta l4proto ${transport}`];
  if (typeof port === 'number') return [`${transport} dport ${endPort ? `${port}-${endPort}` : port}`];
  return pods.flatMap(({ address, spec }) =>
    spec.containers
      .flatMap(({ ports = [] }) => ports.filter(({ name }) => name === port))
      .map(({ containerPort }) => `ip daddr ${address} ${transport} dport ${containerPort}`),
  );
}

function labelsOfNamespace(pod: Pod, { namespaces }: Cluster): Labels {
  return namespaces.find(({ metadata }) => metadata.name === pod.metadata.namespace)?.metadata.labels ?? {};
}

function selects({ matchLabels = {}, matchExpressions = [] }: Selector, labels: Labels = {}): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values }) => {
      const isFound = values ? values.some((value) => labels[key] === value) : key in labels;
      return isFound === (operator === 'In' || operator === 'Exists');
    })
  );
}
