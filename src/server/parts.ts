import { Metrics } from '../base/metrics.ts';
import { Outbound } from '../base/outbound/outbound.ts';
import type { AllParts, Parts } from '../base/parts.ts';
import { Peers, peerUrlOf } from '../base/peers.ts';
import { Instance } from '../base/work/instance.ts';
import { OrderlyStop } from '../base/work/orderly-stop.ts';
import { KnownValues } from '../credentials/known-values/known-values.ts';
import { splitVariables } from '../credentials/variables.ts';
import { EgressProxy } from '../egress/proxy.ts';
import { Accounts } from '../engine/accounts/accounts.ts';
import { AuthConfigs } from '../engine/accounts/auth/auth-configs.ts';
import { operatorAuthOf } from '../engine/accounts/auth/operator-settings.ts';
import { AppClients } from '../engine/apps/app-client.ts';
import { CallRecord } from '../engine/calls/record.ts';
import { Catalogs } from '../engine/catalog/catalogs.ts';
import { accountExpiredMessage, triggerMessage } from '../engine/composio/webhook-messages.ts';
import { toolkitOf } from '../engine/imports/stored-toolkit.ts';
import { serveBrowserCalls } from '../engine/mcp-servers/browser/replicas.ts';
import { firstToolsOf } from '../engine/mcp-servers/lists/first-list.ts';
import { McpServers } from '../engine/mcp-servers/mcp-servers.ts';
import { withToolLists } from '../engine/mcp-servers/toolkit.ts';
import { ToolSearch } from '../engine/search/tool-search.ts';
import { Skills } from '../engine/skills/skills.ts';
import { ToolSessions } from '../engine/tool-sessions/tool-sessions.ts';
import { lazily } from '../engine/toolkit/schema.ts';
import { Workbenches } from '../engine/workbench/workbenches.ts';
import { approvalJournal } from '../platform/approvals/journal.ts';
import { AuditLog, recordVisit } from '../platform/audit/audit-log.ts';
import { actorIn, sessionMeter } from '../platform/billing/meter.ts';
import { createCompute } from '../platform/compute/compute.ts';
import { TOOLS, toolName } from '../platform/compute/mcp/tools.ts';
import { computeRoutes, sessionKeyRoutesIn } from '../platform/compute/routes.ts';
import { Toolchains } from '../platform/environments/toolchains/toolchains.ts';
import { HarnessInstaller } from '../platform/harnesses/installer.ts';
import { Images } from '../platform/images/images.ts';
import { dailyQuota } from '../platform/mcp-clients/endpoint/daily-cap.ts';
import { Secrets } from '../platform/secrets/secrets.ts';
import { imagesInUse } from '../platform/sessions/image.ts';
import { KeptSandboxes } from '../platform/sessions/kept/kept-sandboxes.ts';
import { packageHost } from '../platform/sessions/package-host.ts';
import { SessionStore } from '../platform/sessions/store.ts';
import { workbenchHost } from '../platform/sessions/workbench-host.ts';
import { createDriver } from '../sandbox/drivers.ts';
import { IdentityProvider } from '../tenancy/provider/provider.ts';
import { tenancyRoutes } from '../tenancy/routes.ts';
import type { Config } from './config.ts';
import type { Installation } from './installation.ts';
import { operatorValues, secretVariableNames, sourcesOf } from './known-values.ts';

interface Options extends Parts<'clock' | 'dataDir' | 'isLongRunningServer' | 'log' | 'variables'> {
  config: Config;
  /** The address that the server listens on. */
  host: string;
  /** Where this process can reach its own API. */
  localUrl: string;
}

/** Builds the parts. A part of a lower layer is handed what it needs from the layers above. */
export function buildParts(options: Options, installation: Installation): AllParts {
  const { config, localUrl, variables, clock, log, dataDir, isLongRunningServer } = options;
  const { db, notifier, vault, cipher, transitCipher, authority, masterKey } = installation;
  const { limits, retention, catalog, toolkits } = config;
  const base = {
    db,
    notifier,
    vault,
    cipher,
    transitCipher,
    clock,
    log,
    dataDir,
    isLongRunningServer,
    limits,
    retention,
    ...splitVariables(variables, secretVariableNames(config)),
    publicUrl: config.public_url?.replace(/\/+$/, '') ?? localUrl,
    knownValues: new KnownValues(
      { db, clock },
      sourcesOf(() => parts),
      operatorValues(config, variables, dataDir, masterKey),
    ),
    metrics: new Metrics(),
    outbound: new Outbound(config.outbound),
    stop: new OrderlyStop(),
  };
  const instance = new Instance(base, peerUrlOf(variables) ?? localUrl);
  const peers = new Peers(base, instance);
  const sessions = new SessionStore({ ...base, instance });
  const sandboxes = createDriver({ ...base, settings: config.sandbox, instanceId: instance.id });
  const catalogs = new Catalogs(base, catalog, toolkitOf, withToolLists);
  const operatorAuth = operatorAuthOf(base, catalog, toolkits);
  const authConfigs = new AuthConfigs({ ...base, catalogs, operatorAuth });
  const secrets = new Secrets(base);
  const accounts = new Accounts(base);
  const host = workbenchHost({ instance, peers, sandboxes }, config.workbench.allow, () => parts);
  const parts: AllParts = {
    ...base,
    instance,
    peers,
    sandboxes,
    identityProvider: config.sign_in && new IdentityProvider(base, config.sign_in),
    proxy: new EgressProxy(base, authority, new URL(localUrl)),

    catalogs,
    search: new ToolSearch(base, config.search),
    skills: new Skills(base),
    accounts,
    authConfigs,
    operatorAuth,
    refreshes: new Map(),
    toolSessions: new ToolSessions({ ...base, catalogs, accounts, authConfigs }),
    apps: new AppClients(base, toolkits),
    mcpServers: new McpServers(
      { ...base, catalogs, sandboxes, mcpSettings: config.mcp_servers },
      packageHost(host, () => parts),
    ),
    mcpSettings: config.mcp_servers,
    firstToolsOf: (toolkit, workspaceId, source) => firstToolsOf(parts, toolkit, workspaceId, source),
    workbenches: new Workbenches(base, config.workbench, host),
    expiryMessageOf: (account) => accountExpiredMessage(parts, account),
    triggerMessageOf: (event, instance) => triggerMessage(cipher, event, instance),
    meter: sessionMeter(sessions),
    callRecord: new CallRecord(base, (sessionId) => actorIn(db, sessionId)),
    dailyQuotaOf: (workspaceId, endpoint) => dailyQuota(parts, workspaceId, endpoint),
    logEgress: (sessionId, visit) => recordVisit(parts.audit, sessionId, visit),
    approvalJournal: approvalJournal(base, sessions),

    sessions,
    keptSandboxes: new KeptSandboxes({ ...base, peers }),
    audit: new AuditLog(base),
    secrets,
    images: new Images({ ...base, instance, sandboxes, secrets }, () => imagesInUse(db)),
    installer: new HarnessInstaller(dataDir),
    toolchains: new Toolchains(base, config, options.host),
    compute: createCompute(config.compute),
    veriTools: Object.keys(TOOLS).map(toolName),
    sessionKeyRoutes: lazily(() => sessionKeyRoutesIn([...tenancyRoutes(parts), ...computeRoutes(parts)])),
    composio: config.composio,
    pricing: config.pricing,
    hasAgentTools: config.agent_tools,
  };
  serveBrowserCalls(parts);
  return parts;
}
