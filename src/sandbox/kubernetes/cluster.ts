import { MINUTE } from '../../base/clock.ts';
import type { Log } from '../../base/log.ts';
import { Unavailable } from '../unavailable.ts';
import { Api, type Resource } from './api.ts';
import { LABELS } from './objects.ts';
import type { Pod } from './pods.ts';

const DELETE_ATTEMPTS = 30;

/** The cluster that the server runs in. */
export interface Cluster {
  api: Api;
  /** The server's own pod, and its address. */
  server: Pod;
  host: string;
}

export async function findCluster(variables: Record<string, string | undefined>): Promise<Cluster> {
  const api = await Api.open(variables);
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

/** Deletes what has a label. If the API fails, it returns false and tries again each minute for a while. */
export async function deleteLabelled(
  cluster: () => Promise<Cluster>,
  log: Log,
  resources: Resource[],
  selector: string,
  attempts = DELETE_ATTEMPTS,
): Promise<boolean> {
  try {
    const { api } = await cluster();
    for (const resource of resources) {
      // A Deployment's pod goes with its owner, which would otherwise replace it.
      const labelSelector = resource === 'pods' ? `${selector},${LABELS.kind}!=deployment` : selector;
      await api.call('DELETE', resource, { query: { labelSelector, propagationPolicy: 'Background' } });
    }
    return true;
  } catch (err) {
    log.warn({ err, selector }, 'could not delete sandboxes from the cluster');
    if (attempts > 1) {
      setTimeout(deleteLabelled, MINUTE, cluster, log, resources, selector, attempts - 1).unref();
    }
    return false;
  }
}
