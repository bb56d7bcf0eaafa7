import { Unavailable } from '../errors.ts';
import { KubernetesApi, type ResourceKind } from './api.ts';
import { LABEL_KEYS } from './objects.ts';
import type { Pod } from './pods.ts';

/** The cluster that the server runs in. */
export interface Cluster {
  api: KubernetesApi;
  /** The server's own pod, and its address. */
  server: Pod;
  host: string;
}

export async function findCluster(variables: Record<string, string | undefined>): Promise<Cluster> {
  const api = await KubernetesApi.open(variables);
  const name = variables.TOLLGATE_POD_NAME;
  if (!name) {
    throw new Unavailable(
      'TOLLGATE_POD_NAME is not set.',
      "Set it to the pod's metadata.name, with a fieldRef in the server's Deployment.",
    );
  }
  const server = await api.call<Pod>('GET', 'pods', { name });
  if (server.status.podIP) return { api, server, host: server.status.podIP };
  throw new Unavailable(`The pod ${name} has no address yet.`, 'Try again.');
}

export async function deleteLabelled(
  api: KubernetesApi,
  resources: ResourceKind[],
  selector: string,
): Promise<void> {
  for (const resource of resources) {
    // A Deployment's pod goes with its owner, which would otherwise replace it.
    const labelSelector = resource === 'pods' ? `${selector},${LABEL_KEYS.kind}!=deployment` : selector;
    await api.call('DELETE', resource, { query: { labelSelector, propagationPolicy: 'Background' } });
  }
}
