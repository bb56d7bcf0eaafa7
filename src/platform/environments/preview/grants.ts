import type { Parts } from '../../../base/parts.ts';
import { bindingFor } from '../../../egress/bindings.ts';
import { workspaceUser } from '../../../engine/accounts/accounts.ts';
import { needsNoAccount } from '../../../engine/accounts/auth/methods.ts';
import { type CatalogEntry, entriesOf, isUnlisted } from '../../../engine/catalog/catalog.ts';
import { metaToolsOf } from '../../../engine/meta-tools/index.ts';
import { multiExecute } from '../../../engine/meta-tools/multi-execute.ts';
import { needsApproval } from '../../../engine/tool-sessions/approval-rule.ts';
import { accountsIn, defaultAccount } from '../../../engine/tool-sessions/choose-account.ts';
import { allowsTool, allowsToolkit } from '../../../engine/tool-sessions/filters.ts';
import { readsAnyPage } from '../../../engine/tool-sessions/page-readers.ts';
import { preloadedTools } from '../../../engine/tool-sessions/preload.ts';
import { permitsMcpTool } from '../../harnesses/permissions.ts';
import { toolConfigOf } from '../../integrations/built-in/config.ts';
import { withTwinsDenied } from '../../integrations/built-in/denied-twins.ts';
import { COMPOSIO_SERVER } from '../../integrations/tool-backend.ts';
import { usesPersonalAccounts } from '../../integrations/tool-settings.ts';
import { describeAgentSetup } from '../agent-setup.ts';
import { dailyCapOf, type EnvironmentConfig } from '../config.ts';
import { remoteServers, WORKBENCH_TOOLS } from '../mcp-servers.ts';
import { downloadRoots } from '../registries.ts';
import { baseUrlOf, repositoryNameOf } from '../repositories.ts';
import type { AccountChoiceParts } from '../repository-access.ts';
import { repositoryGrants } from './repositories.ts';
import type { Grants } from './wire.ts';

export type GrantParts = AccountChoiceParts &
  Parts<'accounts' | 'catalogs' | 'composio' | 'secrets' | 'toolSessions' | 'toolchains' | 'workbenches'>;

/** This tool sends its query to the operator's search service, and fetches no page. */
const SEARCH_ONLY = 'COMPOSIO_SEARCH_WEB';

/** All that a session made from `config` could reach. */
export async function grantsOf(
  parts: GrantParts,
  workspaceId: string,
  config: EnvironmentConfig,
): Promise<Grants> {
  const { name, harness, network, mcp_servers, permissions } = config;
  const stored = await parts.secrets.bindings(workspaceId);
  const own = config.secrets.map((secret) => ({ name: secret, bindings: stored.get(secret) ?? [] }));
  const servers = remoteServers(mcp_servers).map((server) => ({
    ...server,
    binding: bindingFor(new URL(server.url), server.header),
  }));
  const ofServers = servers.flatMap(({ secret, binding }) =>
    secret ? [{ name: secret, bindings: [binding] }] : [],
  );
  const { repositories = [] } = config;
  const ofRepositories = repositories.flatMap(({ url, secret }) =>
    secret ? [{ name: secret, bindings: [bindingFor(baseUrlOf(url))] }] : [],
  );
  const tools = await toolsOf(parts, workspaceId, config);
  const hasHostedWorkbench = parts.composio.backend === 'hosted' && config.tools?.composio?.workbench;
  return {
    name,
    harness,
    image: config.image ?? null,
    image_secret: config.image_secret ?? null,
    repositories: await repositoryGrants(parts, workspaceId, config),
    setup: config.setup ?? [],
    keep_alive: config.keep_alive_minutes
      ? `until it has been idle for ${config.keep_alive_minutes} min, which is billed`
      : null,
    accounts: config.tools?.composio ? (config.tools.composio.accounts ?? 'workspace') : null,
    ...tools,
    daily_tool_call_cap:
      config.tools?.composio && parts.composio.backend !== 'hosted' ? dailyCapOf(config) : null,
    toolchains: await Promise.all(
      (config.toolchains ?? []).map(async (name) => ({
        name,
        version: (await parts.toolchains.find(name))?.version ?? null,
      })),
    ),
    compute: config.tools?.veri === true,
    mcp_servers: mcp_servers.map(({ name, url, command, args = [] }) =>
      url ? { name, url } : { name, command: [command, ...args].join(' ') },
    ),
    agent_setup: describeAgentSetup(config.agent_setup),
    hosts: [
      ...network.allow.map((host) => ({ host, reason: 'network.allow' })),
      ...downloadRoots(network).map(({ host, pathname }) => ({
        host: host + pathname.replace(/\/$/, ''),
        reason: 'downloads only',
      })),
      ...network.tunnel.map((host) => ({ host, reason: 'network.tunnel' })),
      ...own.flatMap(({ name, bindings }) =>
        [...new Set(bindings.map(({ host }) => host))].map((host) => ({ host, reason: `secret ${name}` })),
      ),
      ...servers.map(({ name, binding }) => ({ host: binding.host, reason: `MCP server ${name}` })),
      ...repositories.map(({ url }) => ({ host: repositoryNameOf(url), reason: 'repository' })),
      ...tools.hosts,
      ...(hasHostedWorkbench ? [{ host: '*', reason: "hosted Composio's workbench" }] : []),
    ],
    secrets: Array.from(
      Map.groupBy([...own, ...ofServers, ...ofRepositories], ({ name }) => name),
      ([name, uses]) => ({
        name,
        is_stored: stored.has(name),
        bindings: uses.flatMap(({ bindings }) => bindings),
      }),
    ),
    permissions,
  };
}

/** Asks the same filters and rules as a call does, so the preview cannot differ from what happens. */
export async function toolsOf(
  parts: GrantParts,
  workspaceId: string,
  environment: EnvironmentConfig,
): Promise<Pick<Grants, 'toolkits' | 'other_toolkits' | 'meta_tools' | 'hosts'>> {
  const { tools, permissions } = await withTwinsDenied(parts, workspaceId, environment);
  if (!tools?.composio) return { toolkits: [], other_toolkits: null, meta_tools: [], hosts: [] };
  const user = workspaceUser(workspaceId);
  // What a vendor's server lists to the workspace's account says nothing of what it lists to a person's.
  const catalog = await (usesPersonalAccounts(environment)
    ? parts.catalogs.of(workspaceId)
    : parts.catalogs.ofUser(user));
  const accounts = await parts.accounts.all(user);
  const config = await toolConfigOf(parts, user, tools.composio, { matchPins: false });
  const { filters, options } = config;

  const permits = (slug: string): boolean => permitsMcpTool(permissions, COMPOSIO_SERVER, slug);
  const meta_tools = (await metaToolsOf(parts, config)).map(({ slug }) => slug).filter(permits);
  // An app tool runs inside one of these, or else only if it is listed directly.
  const canRunAny = [multiExecute.slug, ...WORKBENCH_TOOLS].some((slug) => meta_tools.includes(slug));
  const direct = preloadedTools(catalog, config).filter(({ tool }) => permits(tool.slug));
  const directSlugs = new Set(direct.map(({ tool }) => tool.slug));
  const canRun = (entry: CatalogEntry): boolean =>
    canRunAny ? allowsTool(filters, entry) : directSlugs.has(entry.tool.slug);

  const named = new Set([
    ...(filters.toolkits.enable ?? Object.keys(filters.tools)),
    ...direct.map(({ toolkit }) => toolkit.slug),
  ]);
  const allowed = catalog.toolkits.filter(({ slug }) => allowsToolkit(filters, slug));
  const readers = allowed.filter((toolkit) => readsAnyPage(parts.catalogs.builtIn, toolkit));
  for (const { slug } of readers) named.add(slug);
  const toolkits = allowed
    .filter(({ slug }) => named.has(slug))
    .map((toolkit) => {
      const entries = [...entriesOf(toolkit).values()];
      const granted = entries.filter(canRun);
      // Pins are resolved only when a session is made, so any account may be the pinned one.
      const isPinned = tools.composio?.connected_accounts?.[toolkit.slug] !== undefined;
      const usable = isPinned
        ? accountsIn(config, toolkit, accounts)
        : [defaultAccount(config, toolkit, accounts)];
      const isConnected = usable.some((account) => account?.status === 'ACTIVE');
      return {
        slug: toolkit.slug,
        name: toolkit.name,
        needs_account: !isConnected && !needsNoAccount(toolkit) && !usesPersonalAccounts(environment),
        tools_left_out: entries.length - granted.length,
        tools: granted.map((entry) => ({
          slug: entry.tool.slug,
          tags: entry.tool.tags,
          needs_approval: needsApproval(options.require_approval, entry),
        })),
      };
    });
  const slugs = canRunAny ? allowed.flatMap(({ slug }) => (named.has(slug) ? [] : slug)) : [];
  const others = { slugs, with_tags: filters.tags.enable ?? null, without_tags: filters.tags.disable ?? [] };
  const hosts = readers
    .filter(
      (toolkit) =>
        isUnlisted(toolkit) ||
        [...entriesOf(toolkit).values()].some((entry) => canRun(entry) && entry.tool.slug !== SEARCH_ONLY),
    )
    .map(({ slug }) => ({ host: '*', reason: `toolkit ${slug}` }));
  return { toolkits, other_toolkits: slugs.length > 0 ? others : null, meta_tools, hosts };
}
