import type { Dispatcher } from 'undici';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { type CredentialSource, fixedCredential, type OAuthClient } from '../../../credentials/credential.ts';
import type { SecretVariables } from '../../../credentials/variables.ts';
import type { Catalog } from '../../catalog/catalog.ts';
import type { ToolkitSettings } from '../../toolkit/settings.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { familyOf, toolkitOrFamily } from './families.ts';
import { appHostOf, hasTenants } from './methods.ts';

/** What the operator's `[toolkits.*]` table says about one toolkit's credentials. */
export interface OperatorAuth
  extends Pick<ToolkitSettings, 'authorize_url' | 'token_url' | 'revoke_url' | 'scopes'> {
  client?: OAuthClient | undefined;
  /** The table that names the client: a toolkit's or a family's. It is in the client's redirect URI. */
  registeredAs: string;
  /** For a toolkit whose users need no account. */
  operatorKey?: CredentialSource | undefined;
  /** By origin. The operator's own URLs may be private addresses. */
  dispatchers: Map<string, Dispatcher>;
}

type Tables = Record<string, ToolkitSettings>;

/** Stops the start on a setting that cannot work. */
export function checkToolkitSettings(catalog: Catalog, tables: Tables, variables: SecretVariables): void {
  for (const [slug, table] of Object.entries(tables)) {
    const problem = catalog.findToolkit(slug)
      ? problemIn(table, catalog.toolkit(slug), variables)
      : problemInFamily(table, toolkitOrFamily(catalog, slug), variables);
    if (problem) throw new TollgateError('cannot_start', `In tollgate.toml, toolkits.${slug}.${problem}`);
  }
}

function problemInFamily(
  table: ToolkitSettings,
  member: Toolkit,
  variables: SecretVariables,
): string | undefined {
  const own = (['base_url', 'scopes', 'pace'] as const).find((key) => table[key]);
  return own
    ? `${own} belongs to one toolkit. Move it to a table such as [toolkits.${member.slug}].`
    : problemIn(table, member, variables);
}

function problemIn(table: ToolkitSettings, toolkit: Toolkit, variables: SecretVariables): string | undefined {
  if (table.client_id && !toolkit.auth.some(({ scheme }) => scheme === 'OAUTH2')) {
    return `client_id has no effect: ${toolkit.name} does not connect by OAuth. Remove it.`;
  }
  if (table.client_secret_env && !table.client_id)
    return 'client_id is missing. Add it beside client_secret_env.';
  if (table.tenant && !table.client_id) return 'client_id is missing. Add it beside tenant.';
  if (table.tenant && !hasTenants(toolkit))
    return `tenant has no effect: ${toolkit.name} has no tenants. Remove it.`;
  if (table.host && !table.client_id) return 'client_id is missing. Add it beside host.';
  try {
    if (table.host) appHostOf(toolkit, table.host, 'host');
  } catch (error) {
    return (error as Error).message;
  }
  if (table.api_key_env && !toolkit.operatorKey)
    return `api_key_env has no effect. Remove it, and run: tollgate connect ${toolkit.slug}`;
  if (table.provider && toolkit.slug !== 'composio_search') return 'provider has no effect. Remove it.';
  const unset = (['client_secret_env', 'api_key_env'] as const).find(
    (key) => table[key] && !variables[table[key]],
  );
  return unset && `${unset} names ${table[unset]}, which is not set. Set it.`;
}

/**
 * By the name of each table. A family that has no table gets that of its first toolkit with an OAuth app. That is the
 * first in the file, so that a table which is added at the end changes no account's app.
 */
export function operatorAuthOf(
  parts: Parts<'outbound' | 'secretVariables'>,
  catalog: Catalog,
  tables: Tables,
): Map<string, OperatorAuth> {
  const byName = new Map<string, OperatorAuth>();
  for (const [name, table] of Object.entries(tables)) {
    const toolkit = toolkitOrFamily(catalog, name);
    const auth = read(parts, toolkit, name, table);
    byName.set(toolkit.slug === name ? name : familyKey(name), auth);
    const family = auth.client && !movesProvider(auth) && familyOf(toolkit);
    if (family && !byName.has(familyKey(family))) byName.set(familyKey(family), auth);
  }
  return byName;
}

/** A toolkit with no OAuth app of its own has its family's, at the provider where that one is registered. */
export function operatorAuthFor(
  { operatorAuth }: Parts<'operatorAuth'>,
  toolkit: Toolkit,
): OperatorAuth | undefined {
  // An import may have the slug of a built-in toolkit that is newer than it.
  if (toolkit.kind === 'imported') return undefined;
  const [own, family] = [operatorAuth.get(toolkit.slug), familyOf(toolkit)];
  const shared = family && !own?.client && !movesProvider(own) && operatorAuth.get(familyKey(family));
  return shared ? { ...shared, scopes: own?.scopes } : own;
}

/** A provider that was moved for one toolkit is not the one that the rest of its family signs in at. */
function movesProvider(auth: OperatorAuth | undefined): boolean {
  return Boolean(auth?.authorize_url ?? auth?.token_url ?? auth?.revoke_url);
}

/** No slug has a space, so no toolkit can get a family's settings by having its name. */
function familyKey(family: string): string {
  return `family ${family}`;
}

function read(
  { secretVariables, outbound }: Parts<'secretVariables' | 'outbound'>,
  toolkit: Toolkit,
  registeredAs: string,
  table: ToolkitSettings,
): OperatorAuth {
  const { operatorKey } = toolkit;
  const host = table.host && appHostOf(toolkit, table.host, 'host');
  const { client_id, authorize_url, token_url, revoke_url, scopes } = table;
  const [secret, key] = [table.client_secret_env, table.api_key_env].map((name) =>
    name ? secretVariables[name] : undefined,
  );
  const method = operatorKey && { scheme: 'API_KEY' as const, directions: '', keys: [operatorKey] };
  // A vendor's MCP server is often its own provider.
  const serverUrl = toolkit.kind === 'vendor_mcp' ? table.base_url : undefined;
  const urls = [token_url, revoke_url, serverUrl].flatMap((url) => (url ? new URL(url) : []));
  return {
    ...{ authorize_url, token_url, revoke_url, scopes, registeredAs },
    client: client_id ? { id: client_id, secret, tenant: table.tenant, host } : undefined,
    operatorKey: method && key ? fixedCredential(method, { [operatorKey.field]: key }) : undefined,
    dispatchers: new Map(urls.map((url) => [url.origin, outbound.trusting(url)])),
  };
}
