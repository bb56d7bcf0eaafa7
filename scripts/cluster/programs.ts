import { dirname, join } from 'node:path';
import { fromCondaForge, fromDebian } from '../../test/support/program-cache.ts';

const KUBERNETES = '1.34.3';

/** Installs what a node runs, and returns a PATH that has it all. */
export function installPrograms(): string {
  for (const name of ['runc', 'containerd', 'conntrack', 'openssl', 'curl', 'podman']) fromDebian(name);
  fromDebian('containernetworking-plugins', '/usr/lib/cni/ptp');
  fromDebian('nftables', 'nft');
  fromDebian('iproute2', 'ip');
  return [
    dirname(process.execPath),
    join(import.meta.dirname, '../../node_modules/.bin'),
    ...['server', 'node', 'client'].map((part) => fromCondaForge(`kubernetes-${part}=${KUBERNETES}`)),
    fromCondaForge('etcd=3.4.16'),
    process.env.PATH,
  ].join(':');
}
