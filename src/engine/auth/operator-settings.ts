import type { Dispatcher } from 'undici';
import { TollgateError } from '../../base/errors.ts';
import { Secret } from '../../base/secret.ts';
import type { Services } from '../../base/services.ts';
import { fixedGrant, type Grant } from '../accounts/credential.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { ToolkitSettings } from '../toolkit/settings.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

export interface OAuthClient {
  id: string;
  /** Undefined for a public client. */
  secret: Secret | undefined;
}

/** What the operator's `[toolkits.*]` table says about one toolkit's credentials. */
export interface OperatorAuth
  extends Pick<ToolkitSettings, 'authorize_url' | 'token_url' | 'revoke_url' | 'scopes'> {
  client?: OAuthClient | undefined;
  /** For a toolkit whose users need no account. */
  grant?: Grant | undefined;
  /** By origin, for the URLs above: they may be private. */
  dispatchers: Map<string, Dispatcher>;
}

/** Reads the variables that the settings name, and stops the start on one that cannot work. */
export function operatorAuthOf(
  services: Services,
  catalog: Catalog,
  settings: Record<string, ToolkitSettings>,
): Map<string, OperatorAuth> {
  return new Map(
    Object.entries(settings).map(([slug, table]) => [slug, read(services, catalog.toolkit(slug), table)]),
  );
}

function read({ variables, outbound }: Services, toolkit: Toolkit, table: ToolkitSettings): OperatorAuth {
  const refuse = (key: string, problem: string): never => {
    throw new TollgateError('cannot_start', `In tollgate.toml, toolkits.${toolkit.slug}.${key} ${problem}`);
  };
  const variable = (key: 'client_secret_env' | 'api_key_env'): string | undefined =>
    table[key] &&
    (variables[table[key]]?.trim() || refuse(key, `names ${table[key]}, which is not set. Set it.`));

  const { client_id, authorize_url, token_url, revoke_url, scopes } = table;
  const { operatorKey, auth } = toolkit;
  if (client_id && !auth.some(({ scheme }) => scheme === 'OAUTH2')) {
    refuse('client_id', `has no effect: ${toolkit.name} does not connect by OAuth. Remove it.`);
  }
  if (table.client_secret_env && !client_id)
    refuse('client_id', 'is missing. Add it beside client_secret_env.');
  if (table.api_key_env && !operatorKey) {
    refuse('api_key_env', `has no effect. Remove it, and run: tollgate connect ${toolkit.slug}`);
  }

  const [secret, key] = [variable('client_secret_env'), variable('api_key_env')];
  const urls = [token_url, revoke_url].flatMap((url) => (url ? new URL(url) : []));
  return {
    ...{ authorize_url, token_url, revoke_url, scopes },
    client: client_id ? { id: client_id, secret: secret ? new Secret(secret) : undefined } : undefined,
    grant:
      operatorKey && key
        ? fixedGrant({ scheme: 'API_KEY', directions: '', keys: [operatorKey] }, { [operatorKey.field]: key })
        : undefined,
    dispatchers: new Map(urls.map((url) => [url.origin, outbound.trusting(url)])),
  };
}
