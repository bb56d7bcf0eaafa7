import { TollgateError } from '../../../base/errors.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import type { OAuthClient } from '../../../credentials/credential.ts';
import { type DiscoveredProvider, providerIn } from '../../../credentials/discovered-provider.ts';
import { hostsIn, withDefaultHosts } from '../../../credentials/host-fields.ts';
import { clientIn, type OAuthApp } from '../../../credentials/oauth.ts';
import type { SecretFields } from '../../../credentials/secret.ts';
import type { AuthMethod, ClientCredentialsMethod, OAuthMethod } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import type { AuthConfigRow } from '../rows.ts';
import { scopesOfConfig } from './auth-configs.ts';
import { anyHostFieldOf, atTenant, isDiscovered } from './methods.ts';
import { operatorAuthFor } from './operator-settings.ts';

export type OAuthAppParts = Parts<'authConfigs' | 'limits' | 'operatorAuth' | 'outbound'>;

/** One way to connect one toolkit. */
export interface ConnectOption<Method = AuthMethod> {
  toolkit: Toolkit;
  config: AuthConfigRow;
  method: Method;
  /** As JSON, if they are narrower than the config's. */
  scopes?: string | null;
  /** Those of the user's other accounts, which a sign-in would otherwise take away. */
  keptScopes?: string[];
}

/** Combines the toolkit's method, the operator's settings and the auth config. `values` may hold an account's own client. */
export function oauthAppOf<Method extends OAuthMethod | ClientCredentialsMethod>(
  parts: OAuthAppParts,
  given: ConnectOption<Method> & { values: SecretFields },
): OAuthApp<Method> {
  const { authConfigs, outbound, limits } = parts;
  const provider = isDiscovered(given.method) ? requireProvider(given) : undefined;
  const way = provider ? { ...given, method: provider.method as Method } : given;
  const { toolkit, config, method } = way;
  const values = withDefaultHosts(toolkit.hostFields, way.values);
  const operator = operatorAuthFor(parts, toolkit);
  const registered: OAuthClient | undefined = provider?.clientId
    ? { id: provider.clientId, secret: values.client_secret }
    : undefined;
  const client = registered ?? clientIn(values) ?? authConfigs.clientOf(config, toolkit);
  if (!client) {
    throw new TollgateError(
      'oauth_app_missing',
      `This ${toolkit.name} account has no OAuth app to act through. Set client_id under [toolkits.${toolkit.slug}] in tollgate.toml, or in its auth config.`,
    );
  }
  if (!values.client_id) requireHostOfApp(way, client);
  const forTenant = (url: string): string => atTenant(url, client.tenant);
  const moved = {
    ...method,
    clientAuth: client.clientAuth ?? method.clientAuth,
    tokenUrl: forTenant(operator?.token_url ?? method.tokenUrl),
  };
  if (method.scheme === 'OAUTH2') {
    // A token from the operator's own server must not be sent to the public one, even to revoke it.
    const url = operator?.revoke_url ?? (operator?.token_url ? undefined : method.revocation?.url);
    Object.assign(moved, {
      authorizeUrl: forTenant(operator?.authorize_url ?? method.authorizeUrl),
      sites: operator?.token_url ? undefined : method.sites,
      refreshUrl: operator?.token_url ? undefined : method.refreshUrl,
      revocation: url && { url: forTenant(url), style: method.revocation?.style ?? 'rfc7009' },
    });
  }
  return {
    name: toolkit.name,
    method: moved,
    values,
    client,
    scopes: scopesOf(parts, way),
    dispatcherFor: (url) => operator?.dispatchers.get(url.origin) ?? outbound.named,
    limits,
  };
}

/** Scopes come from the link, else its auth config, else the operator, else the toolkit. The kept ones are added. */
export function scopesOf(
  parts: Parts<'operatorAuth'>,
  { toolkit, config, method, scopes, keptScopes = [] }: ConnectOption<OAuthMethod | ClientCredentialsMethod>,
): string[] {
  const own: string[] =
    readJson(scopes ?? 'null') ??
    scopesOfConfig(config, toolkit) ??
    operatorAuthFor(parts, toolkit)?.scopes ??
    method.scopes;
  return [...new Set([...own, ...keptScopes])];
}

/** Each OAuth app has its own URI, so that one provider cannot receive another's authorization code. */
export function redirectUriOf({ publicUrl }: Parts<'publicUrl'>, registeredAs: string): string {
  return `${publicUrl}/connect/${registeredAs}/callback`;
}

/** The toolkit or the family that the OAuth app of a config was registered for. */
export function registeredAs(
  parts: Parts<'operatorAuth'>,
  { toolkit, config }: Pick<ConnectOption, 'toolkit' | 'config'>,
): string {
  return (config.is_managed ? operatorAuthFor(parts, toolkit)?.registeredAs : undefined) ?? config.toolkit;
}

function requireProvider({
  toolkit,
  values,
}: {
  toolkit: Toolkit;
  values: SecretFields;
}): DiscoveredProvider {
  const provider = providerIn(values);
  if (provider) return provider;
  throw new TollgateError(
    'oauth_app_missing',
    `This ${toolkit.name} token was issued to another OAuth client, so Tollgate can neither renew nor revoke it. Connect the account by a link.`,
  );
}

function requireHostOfApp(
  { toolkit, method, values }: ConnectOption & { values: SecretFields },
  client: OAuthClient,
): void {
  const field = anyHostFieldOf(toolkit, method);
  const [wanted, registered] = [field && hostsIn([field], values)[field.name], client.host ?? field?.default];
  if (!field || (wanted !== undefined && wanted === registered)) return;
  throw new TollgateError(
    'oauth_app_missing',
    `The OAuth app for ${toolkit.name} is registered at ${registered ?? 'no host'}, so it cannot sign anyone in at ${wanted ?? 'another'}. Set the app's host, or paste a token.`,
  );
}
