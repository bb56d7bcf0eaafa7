import { invalidField } from '../../base/errors.ts';
import { type Endpoint, endpointOf, hostMatcher, parseAuthority, WEB_PORTS } from '../../base/hosts.ts';
import type { Binding } from '../../egress/bindings.ts';
import type { EnvironmentConfig } from './config.ts';

const param = 'network.tunnel';

/** Refuses an entry that could not take effect. `bindings` are those of the environment's secrets. */
export function checkTunnel({ network, mcp_servers }: EnvironmentConfig, bindings: Binding[]): void {
  const allowed = network.allow.map((pattern) => hostMatcher(pattern, WEB_PORTS));
  const opened = [
    ...bindings.map(({ host }) => hostMatcher(host, [443])),
    ...mcp_servers.map(({ url }) => {
      const { host, port } = endpointOf(new URL(url));
      return hostMatcher(`${host}:${port}`, []);
    }),
  ];
  for (const pattern of network.tunnel) {
    const sample = sampleOf(pattern);
    if (!network.allow.includes('*') && !allowed.some((matches) => matches(sample))) {
      throw invalidField(param, `has "${pattern}", which network.allow does not cover. Add it there too.`);
    }
    if (opened.some((matches) => matches(sample))) {
      throw invalidField(
        param,
        `has "${pattern}", but the proxy must open the connections to an MCP server or a secret's host. Remove it.`,
      );
    }
  }
}

/** An endpoint that only a pattern at least as wide as this one matches. */
function sampleOf(pattern: string): Endpoint {
  const wildcard = pattern.startsWith('*.') ? '*.' : '';
  const { host = '', port = 443 } = parseAuthority(pattern.slice(wildcard.length)) ?? {};
  return { host: wildcard + host, port };
}
