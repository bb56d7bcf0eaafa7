import type { Peers } from '../base/peers.ts';
import type { EgressProxy } from '../egress/proxy.ts';
import type { Engine } from '../engine/engine.ts';
import type { SandboxDriver } from '../sandbox/driver.ts';
import type { AuditLog } from './audit/audit-log.ts';
import type { Compute } from './compute/compute.ts';
import type { Environments } from './environments/environments.ts';
import type { HarnessInstaller } from './harnesses/installer.ts';
import type { ComposioSettings } from './integrations/backend.ts';
import type { Pricing } from './ledger/pricing.ts';
import type { Secrets } from './secrets/secrets.ts';
import type { SessionKeyRoute } from './sessions/session-key.ts';
import type { SessionStore } from './sessions/store.ts';

/** The half of Tollgate that runs agents in sandboxes. */
export interface Platform extends Engine {
  dataDir: string;
  peers: Peers;
  sandboxes: SandboxDriver;
  proxy: EgressProxy;
  audit: AuditLog;
  secrets: Secrets;
  environments: Environments;
  installer: HarnessInstaller;
  sessions: SessionStore;
  compute: Compute;
  /** The names of the MCP tools that `tools.veri` gives. */
  veriTools: string[];
  sessionKeyRoutes(): SessionKeyRoute[];
  /** False for a server that a command started for its own use. It takes up no work that it would cut short. */
  isLongRunningServer: boolean;
  composio: ComposioSettings;
  pricing: Pricing;
  /** The operator's `agent_tools` switch. */
  hasAgentTools: boolean;
}
