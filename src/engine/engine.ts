import type { Services } from '../base/services.ts';
import { Accounts } from './accounts/accounts.ts';
import type { Catalog } from './catalog/catalog.ts';
import { AppClients, type ToolkitSettings } from './execution/app-client.ts';
import type { Meter } from './execution/meter.ts';
import { ToolSearch } from './search/tool-search.ts';
import { ToolSessions } from './tool-sessions/tool-sessions.ts';

/** The half of Tollgate that gives agents tools. It knows nothing of sandboxes, sessions or prices. */
export interface Engine extends Services {
  catalog: Catalog;
  search: ToolSearch;
  accounts: Accounts;
  toolSessions: ToolSessions;
  apps: AppClients;
  meter: Meter;
}

export function createEngine(
  services: Services,
  catalog: Catalog,
  settings: ToolkitSettings,
  meter: Meter,
): Engine {
  const accounts = new Accounts(services);
  return {
    ...services,
    catalog,
    search: new ToolSearch(catalog),
    accounts,
    toolSessions: new ToolSessions(services, catalog, accounts),
    apps: new AppClients(services.outbound, services.limits, settings),
    meter,
  };
}
