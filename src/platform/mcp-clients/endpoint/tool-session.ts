import { TollgateError } from '../../../base/errors.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Catalog } from '../../../engine/catalog/catalog.ts';
import { type Endpoint, toolSessionAt } from '../../../engine/tool-sessions/endpoint.ts';
import type { Filters } from '../../../engine/tool-sessions/filters.ts';
import type { ToolSession } from '../../../engine/tool-sessions/tool-sessions.ts';
import { isBrowser } from '../../../engine/toolkit/mcp-server.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { dailyCapOf, type EnvironmentConfig } from '../../environments/config.ts';
import { getEnvironment } from '../../environments/environments.ts';
import { permitsMcpTool } from '../../harnesses/permissions.ts';
import { toolConfigOf } from '../../integrations/built-in/config.ts';
import { withTwinsDenied } from '../../integrations/built-in/denied-twins.ts';
import { COMPOSIO_SERVER } from '../../integrations/tool-backend.ts';
import { type ToolSettings, userFor } from '../../integrations/tool-settings.ts';
import { clientNameOf, holderOf } from './who-calls.ts';

export type EndpointSessionParts = Parts<'db' | 'catalogs' | 'clock' | 'composio' | 'toolSessions'>;

/** The caller's tool session at an environment's endpoint. Its settings are worked out anew for each request. */
export async function endpointSession(
  parts: EndpointSessionParts,
  caller: Caller,
  idOrName: string,
): Promise<ToolSession> {
  const { workspaceId, personId } = caller;
  const environment = await getEnvironment(parts.db, workspaceId, idOrName);
  const saved: EnvironmentConfig = readJson(environment.config);
  const settings = servedTools(parts, saved);
  const { permissions } = await withTwinsDenied(parts, workspaceId, saved);
  const user = userFor(caller, settings);
  const config = await toolConfigOf(parts, user, { ...settings, workbench: false });
  const catalog = await parts.catalogs.ofUser(user);
  const endpoint: Endpoint = {
    environmentId: environment.id,
    environmentName: environment.name,
    holderId: await holderOf(parts, caller),
    dailyCap: dailyCapOf(saved),
    permits: (tool) => permitsMcpTool(permissions, COMPOSIO_SERVER, tool),
    clientName: (headers) => clientNameOf(parts, caller, headers),
  };
  return {
    id: await toolSessionAt(parts, environment.id, user, caller),
    ...user,
    ...config,
    filters: withoutBrowsers(config.filters, catalog),
    ownerId: null,
    personId,
    isPersonal: settings.accounts === 'personal',
    configVersion: environment.version,
    catalog,
    endpoint: { ...endpoint, reload: () => endpointSession(parts, caller, environment.id) },
  };
}

/** Throws if the environment has nothing that an endpoint could serve. */
export function servedTools(
  { composio }: Parts<'composio'>,
  { name, tools }: EnvironmentConfig,
): ToolSettings {
  if (composio.backend === 'hosted') {
    throw new TollgateError(
      'unsupported_setting',
      "This server's tools are hosted Composio's, which only a sandbox can use. To give them to MCP clients, the operator switches composio.backend to the built-in engine.",
    );
  }
  if (tools?.composio) return tools.composio;
  throw new TollgateError(
    'unsupported_setting',
    `The environment "${name}" has no tools for an MCP client. An admin adds [tools.composio] to it.`,
  );
}

/** So that search does not offer what cannot run here. */
function withoutBrowsers(filters: Filters, catalog: Catalog): Filters {
  const browsers = catalog.toolkits.filter(isBrowser).map(({ slug }) => slug);
  const { enable, disable = [] } = filters.toolkits;
  const toolkits = enable
    ? { enable: enable.filter((slug) => !browsers.includes(slug)) }
    : { disable: [...disable, ...browsers] };
  return { ...filters, toolkits };
}
