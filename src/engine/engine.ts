import type { Services } from '../base/services.ts';
import type { Instance } from '../base/work/instance.ts';
import type { OrderlyStop } from '../base/work/orderly-stop.ts';
import type { Message } from '../webhooks/outbox.ts';
import type { Accounts } from './accounts/accounts.ts';
import type { AuthConfigs } from './accounts/auth/auth-configs.ts';
import type { OperatorAuth } from './accounts/auth/operator-settings.ts';
import type { AccountRow } from './accounts/rows.ts';
import type { ApprovalJournal } from './approvals/journal.ts';
import type { Catalogs } from './catalog/catalogs.ts';
import type { AppClients } from './execution/app-client.ts';
import type { EgressLog } from './execution/egress-log.ts';
import type { Meter } from './execution/meter.ts';
import type { ToolSearch } from './search/tool-search.ts';
import type { Skills } from './skills/skills.ts';
import type { ToolSessions } from './tool-sessions/tool-sessions.ts';
import type { TriggerEventRow, TriggerInstanceRow } from './triggers/rows.ts';
import type { Workbenches } from './workbench/workbenches.ts';

/** The half of Tollgate that gives agents tools. It knows nothing of sessions or prices. */
export interface Engine extends Services {
  catalogs: Catalogs;
  search: ToolSearch;
  skills: Skills;
  accounts: Accounts;
  authConfigs: AuthConfigs;
  /** By toolkit. */
  operatorAuth: Map<string, OperatorAuth>;
  /** The token refreshes that this process is making or waiting for. */
  refreshes: Map<string, Promise<AccountRow>>;
  instance: Instance;
  stop: OrderlyStop;
  toolSessions: ToolSessions;
  apps: AppClients;
  workbenches: Workbenches;
  meter: Meter;
  logEgress: EgressLog;
  approvalJournal: ApprovalJournal;
  /** Webhooks' messages, which `composio/` words. */
  expiryMessageOf(account: AccountRow): Promise<Message>;
  triggerMessageOf(event: TriggerEventRow, instance: TriggerInstanceRow): Message;
}
