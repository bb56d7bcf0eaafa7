import { parseAuthority, WEB_PORTS } from '../base/hosts.ts';
import type { SandboxSpec } from './driver.ts';
import type { NamedPort } from './kubernetes/runner/entrance.ts';

export function namedPortsOf({ namedHosts = [] }: SandboxSpec): NamedPort[] {
  return namedHosts.flatMap((pattern) => {
    const wildcard = pattern.startsWith('*.') ? '*.' : '';
    const authority = parseAuthority(pattern.slice(wildcard.length));
    if (!authority) return [];
    const ports = authority.port === undefined ? WEB_PORTS : [authority.port];
    return ports.map((port) => ({ host: wildcard + authority.host, port }));
  });
}
