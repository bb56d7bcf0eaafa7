import type { Services } from '../base/services.ts';
import { Accounts } from './accounts/accounts.ts';
import type { Catalog } from './catalog/catalog.ts';
import { Catalogs } from './catalog/catalogs.ts';
import { AppClients } from './execution/app-client.ts';
import type { Meter } from './execution/meter.ts';
import type { SearchSettings } from './search/settings.ts';
import { ToolSearch } from './search/tool-search.ts';
import { Skills } from './skills/skills.ts';
import { ToolSessions } from './tool-sessions/tool-sessions.ts';
import type { ToolkitSettings } from './toolkit/settings.ts';

/** The half of Tollgate that gives agents tools. It knows nothing of sandboxes, sessions or prices. */
export interface Engine extends Services {
  catalog: Catalog;
  catalogs: Catalogs;
  search: ToolSearch;
  skills: Skills;
  accounts: Accounts;
  toolSessions: ToolSessions;
  apps: AppClients;
  meter: Meter;
}

/** The engine's part of tollgate.toml, and the built-in catalog that it gives. */
export interface EngineSettings {
  catalog: Catalog;
  toolkits: Record<string, ToolkitSettings>;
  search: SearchSettings;
}

export function createEngine(services: Services, settings: EngineSettings, meter: Meter): Engine {
  const { catalog } = settings;
  const accounts = new Accounts(services);
  return {
    ...services,
    catalog,
    catalogs: new Catalogs(services, catalog),
    search: new ToolSearch(services, settings.search),
    skills: new Skills(services),
    accounts,
    toolSessions: new ToolSessions(services, catalog, accounts),
    apps: new AppClients(services.outbound, services.limits, settings.toolkits),
    meter,
  };
}
