import { TollgateError } from '../../../base/errors.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import { clientIn, type OAuthApp } from '../../../credentials/oauth.ts';
import type { SecretFields } from '../../../credentials/secret.ts';
import type { AuthMethod, ClientCredentialsMethod, OAuthMethod } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import type { AuthConfigRow } from '../rows.ts';
import { atTenant } from './methods.ts';

export type OAuthAppParts = Parts<'authConfigs' | 'limits' | 'operatorAuth' | 'outbound'>;

/** One way to connect one toolkit. */
export interface ConnectOption<Method = AuthMethod> {
  toolkit: Toolkit;
  config: AuthConfigRow;
  method: Method;
  /** As JSON, if they are narrower than the config's. */
  scopes?: string | null;
}

/** Combines the toolkit's method, the operator's settings and the auth config. `values` may hold an account's own client. */
export function oauthAppOf<Method extends OAuthMethod | ClientCredentialsMethod>(
  { authConfigs, operatorAuth, outbound, limits }: OAuthAppParts,
  { toolkit, config, method, values, scopes }: ConnectOption<Method> & { values: SecretFields },
): OAuthApp<Method> {
  const operator = operatorAuth.get(toolkit.slug);
  const client = clientIn(values) ?? authConfigs.clientOf(config);
  if (!client) {
    throw new TollgateError(
      'oauth_app_missing',
      `This ${toolkit.name} account has no OAuth app to act through. Set client_id under [toolkits.${toolkit.slug}] in tollgate.toml, or in its auth config.`,
    );
  }
  const forTenant = (url: string): string => atTenant(url, client.tenant);
  const moved = { ...method, tokenUrl: forTenant(operator?.token_url ?? method.tokenUrl) };
  if (method.scheme === 'OAUTH2') {
    // A token from the operator's own server must not be sent to the public one, even to revoke it.
    const url = operator?.revoke_url ?? (operator?.token_url ? undefined : method.revocation?.url);
    Object.assign(moved, {
      authorizeUrl: forTenant(operator?.authorize_url ?? method.authorizeUrl),
      refreshUrl: operator?.token_url ? undefined : method.refreshUrl,
      revocation: url && { url: forTenant(url), style: method.revocation?.style ?? 'rfc7009' },
    });
  }
  return {
    name: toolkit.name,
    method: moved,
    values,
    client,
    scopes: readJson(scopes ?? config.scopes ?? 'null') ?? operator?.scopes ?? method.scopes,
    dispatcherFor: (url) => operator?.dispatchers.get(url.origin) ?? outbound.named,
    limits,
  };
}
