import type { Clock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import { Metrics } from '../base/metrics.ts';
import { Outbound } from '../base/outbound/outbound.ts';
import { Peers, peerUrlOf } from '../base/peers.ts';
import type { Services } from '../base/services.ts';
import { Instance } from '../base/work/instance.ts';
import { OrderlyStop } from '../base/work/orderly-stop.ts';
import { KnownValues } from '../credentials/known-values/known-values.ts';
import { splitVariables } from '../credentials/variables.ts';
import { EgressProxy } from '../egress/proxy.ts';
import { Accounts } from '../engine/accounts/accounts.ts';
import { AuthConfigs } from '../engine/accounts/auth/auth-configs.ts';
import { operatorAuthOf } from '../engine/accounts/auth/operator-settings.ts';
import type { Catalog } from '../engine/catalog/catalog.ts';
import { Catalogs } from '../engine/catalog/catalogs.ts';
import { accountExpiredMessage, triggerMessage } from '../engine/composio/webhook-messages.ts';
import type { Engine } from '../engine/engine.ts';
import { AppClients } from '../engine/execution/app-client.ts';
import { revive } from '../engine/imports/revive.ts';
import type { SearchSettings } from '../engine/search/settings.ts';
import { ToolSearch } from '../engine/search/tool-search.ts';
import { Skills } from '../engine/skills/skills.ts';
import { ToolSessions } from '../engine/tool-sessions/tool-sessions.ts';
import { lazily } from '../engine/toolkit/schema.ts';
import type { ToolkitSettings } from '../engine/toolkit/settings.ts';
import type { WorkbenchHost } from '../engine/workbench/host.ts';
import type { WorkbenchSettings } from '../engine/workbench/settings.ts';
import { Workbenches } from '../engine/workbench/workbenches.ts';
import { approvalJournal } from '../platform/approvals/journal.ts';
import { AuditLog } from '../platform/audit/audit-log.ts';
import { recordVisit } from '../platform/audit/visits.ts';
import { sessionMeter } from '../platform/billing/meter.ts';
import { createCompute } from '../platform/compute/compute.ts';
import { TOOLS, toolName } from '../platform/compute/mcp/tools.ts';
import { computeRoutes } from '../platform/compute/routes.ts';
import { sessionKeyRoutesIn } from '../platform/compute/session-key-routes.ts';
import { Environments } from '../platform/environments/environments.ts';
import { HarnessInstaller } from '../platform/harnesses/installer.ts';
import type { Platform } from '../platform/platform.ts';
import { Secrets } from '../platform/secrets/secrets.ts';
import { SessionStore } from '../platform/sessions/store.ts';
import { workbenchHost } from '../platform/sessions/workbench/host.ts';
import { createDriver } from '../sandbox/drivers.ts';
import { tenancyRoutes } from '../tenancy/routes.ts';
import type { Config } from './config.ts';
import type { Installation } from './installation.ts';
import { operatorValues, secretVariableNames, sourcesOf } from './known-values.ts';

interface Ingredients extends Installation {
  config: Config;
  dataDir: string;
  /** Where this process can reach its own API. */
  localUrl: string;
  isLongRunningServer: boolean;
  variables: Services['variables'];
  clock: Clock;
  log: Log;
}

/** Builds the parts, and hands each lower one what it needs from above. */
export function buildPlatform({
  db,
  notifier,
  vault,
  cipher,
  transitCipher,
  masterKey,
  authority,
  config,
  dataDir,
  localUrl,
  isLongRunningServer,
  variables,
  clock,
  log,
}: Ingredients): Platform {
  const services: Services = {
    db,
    vault,
    cipher,
    transitCipher,
    knownValues: new KnownValues(
      { db, clock },
      sourcesOf(() => platform),
      operatorValues(config, variables, dataDir, masterKey),
    ),
    clock,
    log,
    metrics: new Metrics(),
    limits: config.limits,
    retention: config.retention,
    ...splitVariables(variables, secretVariableNames(config)),
    publicUrl: config.public_url?.replace(/\/+$/, '') ?? localUrl,
    notifier,
    outbound: new Outbound(config.outbound),
  };
  const instance = new Instance(services, peerUrlOf(variables) ?? localUrl);
  const peers = new Peers(services, instance);
  const sessions = new SessionStore(services, instance);
  const sandboxes = createDriver({ ...services, settings: config.sandbox, dataDir, instanceId: instance.id });
  const platform: Platform = {
    dataDir,
    peers,
    sessions,
    ...createEngine(services, config, {
      instance,
      meter: sessionMeter(sessions),
      logEgress: (sessionId, visit) => recordVisit(platform.audit, sessionId, visit),
      approvalJournal: approvalJournal(services, sessions),
      workbenchHost: workbenchHost({ instance, peers, sandboxes }, config.workbench.allow, () => platform),
    }),
    sandboxes,
    proxy: new EgressProxy(services, authority, new URL(localUrl)),
    audit: new AuditLog(services),
    secrets: new Secrets(services),
    environments: new Environments(services),
    installer: new HarnessInstaller(dataDir),
    compute: createCompute(config.compute),
    veriTools: Object.keys(TOOLS).map(toolName),
    sessionKeyRoutes: lazily(() =>
      sessionKeyRoutesIn([...tenancyRoutes(platform), ...computeRoutes(platform)]),
    ),
    isLongRunningServer,
    composio: config.composio,
    pricing: config.pricing,
    hasAgentTools: config.agent_tools,
  };
  return platform;
}

/** The engine's part of tollgate.toml, and the built-in catalog that it gives. */
interface EngineSettings {
  catalog: Catalog;
  toolkits: Record<string, ToolkitSettings>;
  search: SearchSettings;
  workbench: WorkbenchSettings;
}

function createEngine(
  services: Services,
  settings: EngineSettings,
  {
    workbenchHost,
    ...fromOwners
  }: Pick<Engine, 'instance' | 'meter' | 'logEgress' | 'approvalJournal'> & { workbenchHost: WorkbenchHost },
): Engine {
  const catalogs = new Catalogs(services, settings.catalog, Object.keys(settings.toolkits), revive);
  const operatorAuth = operatorAuthOf(services, settings.catalog, settings.toolkits);
  const authConfigs = new AuthConfigs(services, operatorAuth);
  const accounts = new Accounts(services);
  const engine: Engine = {
    ...services,
    catalogs,
    search: new ToolSearch(services, settings.search),
    skills: new Skills(services),
    accounts,
    authConfigs,
    operatorAuth,
    refreshes: new Map(),
    stop: new OrderlyStop(),
    toolSessions: new ToolSessions(services, catalogs, accounts, authConfigs),
    apps: new AppClients(services.outbound, services.limits, settings.toolkits, services.clock),
    workbenches: new Workbenches(services, settings.workbench, workbenchHost),
    expiryMessageOf: (account) => accountExpiredMessage(engine, account),
    triggerMessageOf: (event, instance) => triggerMessage(services.cipher, event, instance),
    ...fromOwners,
  };
  return engine;
}
