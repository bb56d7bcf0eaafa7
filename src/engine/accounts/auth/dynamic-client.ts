// Tollgate registers itself with a provider that it has discovered (RFC 7591).

import { RegistrationRejectedError, registerClient } from '@modelcontextprotocol/client';
import { TollgateError } from '../../../base/errors.ts';
import type { FetchParts } from '../../../base/outbound/fetch-bounded.ts';
import type { OAuthClient } from '../../../credentials/credential.ts';
import { Secret } from '../../../credentials/secret.ts';
import { plainLineOf } from '../../openapi/prose.ts';
import { type Provider, providerFetch } from './discovery.ts';

type Registration = { client: OAuthClient; expires: boolean } | { problem: string; isAboutRedirect: boolean };

/** Returns the new client, or why there is none. */
export async function register(
  parts: FetchParts,
  provider: Provider,
  redirectUri: string,
): Promise<Registration> {
  if (!provider.metadata.registration_endpoint)
    return {
      problem: 'Its OAuth provider does not let clients register themselves.',
      isAboutRedirect: false,
    };
  // Many providers give a client only the scopes that it registered. Others refuse to register a server's scopes.
  const scope = provider.method.scopes.join(' ') || undefined;
  try {
    return await registerWith(parts, provider, redirectUri, scope).catch((error) => {
      if (!scope || !(error instanceof RegistrationRejectedError)) throw error;
      return registerWith(parts, provider, redirectUri, undefined);
    });
  } catch (error) {
    if (error instanceof TollgateError) throw error;
    const said =
      error instanceof RegistrationRejectedError && `${error.status}: ${plainLineOf(error.body, 200)}`;
    return {
      problem: `Its OAuth provider did not register Tollgate (${said || 'its answer could not be read'}).`,
      isAboutRedirect: /redirect/i.test(said || ''),
    };
  }
}

async function registerWith(
  parts: FetchParts,
  { method, metadata, server }: Provider,
  redirectUri: string,
  scope: string | undefined,
): Promise<Registration> {
  // A secret that is handed to anyone proves little, and many providers let it expire.
  const mayBePublic = metadata.token_endpoint_auth_methods_supported?.includes('none');
  const withSecret = method.clientAuth === 'body' ? 'client_secret_post' : 'client_secret_basic';
  const asked = mayBePublic ? 'none' : withSecret;
  const mayRefresh = metadata.grant_types_supported?.includes('refresh_token') ?? true;
  const given = await registerClient(metadata.issuer, {
    metadata,
    scope,
    fetchFn: providerFetch(parts, server),
    clientMetadata: {
      client_name: 'Tollgate',
      // A native client may use any port of the loopback address (RFC 8252 section 7.3).
      application_type: /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])[:/]/.test(redirectUri) ? 'native' : 'web',
      redirect_uris: [redirectUri],
      grant_types: ['authorization_code', ...(mayRefresh ? ['refresh_token'] : [])],
      response_types: ['code'],
      token_endpoint_auth_method: asked,
    },
  });
  const client: OAuthClient = {
    id: given.client_id,
    secret: given.client_secret ? new Secret(given.client_secret) : undefined,
    clientAuth: (given.token_endpoint_auth_method || asked) === 'client_secret_basic' ? 'basic' : 'body',
  };
  return { client, expires: Boolean(given.client_secret_expires_at) };
}
