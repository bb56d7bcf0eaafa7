import type { Dispatcher } from 'undici';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { type CredentialSource, fixedCredential, type OAuthClient } from '../../../credentials/credential.ts';
import type { SecretVariables } from '../../../credentials/variables.ts';
import type { Catalog } from '../../catalog/catalog.ts';
import type { ToolkitSettings } from '../../toolkit/settings.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { hasTenants } from './methods.ts';

/** What the operator's `[toolkits.*]` table says about one toolkit's credentials. */
export interface OperatorAuth
  extends Pick<ToolkitSettings, 'authorize_url' | 'token_url' | 'revoke_url' | 'scopes'> {
  client?: OAuthClient | undefined;
  /** For a toolkit whose users need no account. */
  operatorKey?: CredentialSource | undefined;
  /** By origin. The operator's own URLs may be private addresses. */
  dispatchers: Map<string, Dispatcher>;
}

type Tables = Record<string, ToolkitSettings>;

/** Stops the start on a setting that cannot work. */
export function checkToolkitSettings(catalog: Catalog, tables: Tables, variables: SecretVariables): void {
  for (const [slug, table] of Object.entries(tables)) {
    const problem = problemIn(table, catalog.toolkit(slug), variables);
    if (problem) throw new TollgateError('cannot_start', `In tollgate.toml, toolkits.${slug}.${problem}`);
  }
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
  if (table.api_key_env && !toolkit.operatorKey)
    return `api_key_env has no effect. Remove it, and run: tollgate connect ${toolkit.slug}`;
  if (table.provider && toolkit.slug !== 'composio_search') return 'provider has no effect. Remove it.';
  const unset = (['client_secret_env', 'api_key_env'] as const).find(
    (key) => table[key] && !variables[table[key]],
  );
  return unset && `${unset} names ${table[unset]}, which is not set. Set it.`;
}

export function operatorAuthOf(
  parts: Parts<'outbound' | 'secretVariables'>,
  catalog: Catalog,
  tables: Tables,
): Map<string, OperatorAuth> {
  return new Map(
    Object.entries(tables).map(([slug, table]) => [slug, read(parts, catalog.toolkit(slug), table)]),
  );
}

function read(
  { secretVariables, outbound }: Parts<'secretVariables' | 'outbound'>,
  { operatorKey }: Toolkit,
  table: ToolkitSettings,
): OperatorAuth {
  const { client_id, authorize_url, token_url, revoke_url, scopes } = table;
  const [secret, key] = [table.client_secret_env, table.api_key_env].map((name) =>
    name ? secretVariables[name] : undefined,
  );
  const method = operatorKey && { scheme: 'API_KEY' as const, directions: '', keys: [operatorKey] };
  const urls = [token_url, revoke_url].flatMap((url) => (url ? new URL(url) : []));
  return {
    ...{ authorize_url, token_url, revoke_url, scopes },
    client: client_id ? { id: client_id, secret, tenant: table.tenant } : undefined,
    operatorKey: method && key ? fixedCredential(method, { [operatorKey.field]: key }) : undefined,
    dispatchers: new Map(urls.map((url) => [url.origin, outbound.trusting(url)])),
  };
}
