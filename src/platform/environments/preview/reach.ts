import type { Parts } from '../../../base/parts.ts';
import { bindingFor } from '../../../egress/bindings.ts';
import type { EnvironmentConfig } from '../config.ts';
import { toolsOf } from './tools.ts';
import type { Grants } from './wire.ts';

type ReachParts = Parts<'accounts' | 'catalogs' | 'composio' | 'secrets' | 'toolSessions' | 'workbenches'>;

/** All that a session made from `config` could reach. */
export async function reachOf(
  parts: ReachParts,
  workspaceId: string,
  config: EnvironmentConfig,
): Promise<Grants> {
  const { name, harness, network, mcp_servers, permissions } = config;
  const stored = await parts.secrets.bindings(workspaceId);
  const own = config.secrets.map((secret) => ({ name: secret, bindings: stored.get(secret) ?? [] }));
  const servers = mcp_servers.map((server) => ({
    ...server,
    binding: bindingFor(new URL(server.url), server.header),
  }));
  const ofServers = servers.flatMap(({ secret, binding }) =>
    secret ? [{ name: secret, bindings: [binding] }] : [],
  );
  const tools = await toolsOf(parts, workspaceId, config);
  const hasHostedWorkbench = parts.composio.backend === 'hosted' && config.tools?.composio?.workbench;
  return {
    name,
    harness,
    ...tools,
    compute: config.tools?.veri === true,
    mcp_servers: mcp_servers.map(({ name, url }) => ({ name, url })),
    hosts: [
      ...network.allow.map((host) => ({ host, reason: 'network.allow' })),
      ...network.tunnel.map((host) => ({ host, reason: 'network.tunnel' })),
      ...own.flatMap(({ name, bindings }) =>
        [...new Set(bindings.map(({ host }) => host))].map((host) => ({ host, reason: `secret ${name}` })),
      ),
      ...servers.map(({ name, binding }) => ({ host: binding.host, reason: `MCP server ${name}` })),
      ...tools.hosts,
      ...(hasHostedWorkbench ? [{ host: '*', reason: "hosted Composio's workbench" }] : []),
    ],
    secrets: Array.from(
      Map.groupBy([...own, ...ofServers], ({ name }) => name),
      ([name, uses]) => ({
        name,
        is_stored: stored.has(name),
        bindings: uses.flatMap(({ bindings }) => bindings),
      }),
    ),
    permissions,
  };
}
