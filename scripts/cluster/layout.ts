import { realpathSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

/** Image layers, which outlast a cluster. */
export const CACHE = join(realpathSync(join(ROOT, 'node_modules')), '.cache/cluster');

/** All that a running cluster has on disk. */
export const STATE = join(CACHE, 'state');

export const IMAGES = {
  pause: 'localhost/pause:test',
  sandbox: 'localhost/tollgate-sandbox:test',
  server: 'localhost/tollgate:test',
};

// The rest is as seen from inside the cluster's namespaces, and as node.sh sets it up.
export const NODE_ADDRESS = '10.200.0.1';
export const API_URL = `https://${NODE_ADDRESS}:6443`;
export const KUBECONFIG = '/run/cluster/kubeconfig';
export const CA_FILE = '/run/cluster/cert.pem';
export const ADMIN_TOKEN_FILE = '/run/cluster/token';
export const ENFORCER_SOCKET = '/run/cluster/enforcer.sock';

/** A namespace with this label has its NetworkPolicies ignored, as a cluster without an enforcer would. */
export const UNENFORCED_LABEL = 'network-policy-ignored';
