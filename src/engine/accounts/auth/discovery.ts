// OAuth as MCP has it: RFC 9728 and RFC 8414 to find the provider, RFC 7591 to register, RFC 8707 to name the server.

import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type FetchLike,
  RegistrationRejectedError,
  registerClient,
} from '@modelcontextprotocol/client';
import type { Dispatcher } from 'undici';
import { TollgateError } from '../../../base/errors.ts';
import { type FetchParts, fetchBounded, withoutQuery } from '../../../base/outbound/fetch-bounded.ts';
import type { OAuthClient } from '../../../credentials/credential.ts';
import { Secret } from '../../../credentials/secret.ts';
import { asObject, asText } from '../../openapi/json.ts';
import { plainLineOf } from '../../openapi/prose.ts';
import type { OAuthMethod } from '../../toolkit/auth.ts';

export interface Provider {
  method: OAuthMethod;
  metadata: AuthorizationServerMetadata;
  server: ProtectedServer;
}

interface ProtectedServer {
  url: string;
  /** For its origin, if the operator has moved it. */
  dispatcher?: Dispatcher | undefined;
  /** Its WWW-Authenticate header. */
  challenge: string;
  /** What to do if its OAuth cannot be used, as a sentence. */
  fix: string;
}

type Registration = (OAuthClient & { expires: boolean }) | { problem: string; isAboutRedirect: boolean };

/** Undefined if the server names no provider. */
export async function discoverProvider(
  parts: FetchParts,
  server: ProtectedServer,
  chosenScopes?: string[],
): Promise<Provider | undefined> {
  const { url: serverUrl, challenge, fix } = server;
  const unusable = (problem: string): TollgateError =>
    new TollgateError('app_error', `The server's OAuth cannot be used: ${problem}. ${fix}`);
  const asked = extractWWWAuthenticateParams(
    new Response(null, { headers: { 'www-authenticate': challenge } }),
  );
  const options = { resourceMetadataUrl: asked.resourceMetadataUrl, fetchFn: guardedFetch(parts, server) };
  const found = await discoverOAuthServerInfo(serverUrl, options).catch((error) => {
    throw error instanceof TollgateError ? error : unusable('its metadata is faulty or names another issuer');
  });
  const { resourceMetadata, authorizationServerMetadata: metadata } = found;
  if (!metadata) return undefined;

  // Otherwise a server could collect tokens that were issued for another server.
  const resource = resourceMetadata?.resource ?? withoutQuery(serverUrl);
  if (
    !URL.canParse(resource) ||
    !checkResourceAllowed({ requestedResource: serverUrl, configuredResource: resource })
  )
    throw unusable(`it asks for tokens that are meant for another address, ${plainLineOf(resource, 200)}`);
  if (!metadata.code_challenge_methods_supported?.includes('S256')) throw unusable('it does not offer PKCE');
  const { authorization_endpoint: authorizeUrl, token_endpoint: tokenUrl, registration_endpoint } = metadata;
  const revokeUrl = asText(asObject(metadata).revocation_endpoint);
  const protocols = ['https:', new URL(serverUrl).protocol];
  const isSafe = (url: string | undefined): boolean =>
    !url || protocols.includes(URL.parse(url)?.protocol ?? '');
  if (![authorizeUrl, tokenUrl, revokeUrl, registration_endpoint].every(isSafe))
    throw unusable('one of its addresses is not HTTPS');

  const offered = asked.scope?.split(' ') ?? resourceMetadata?.scopes_supported ?? [];
  // OpenID providers give a refresh token only for this scope, and only after asking.
  const offline = offered.length > 0 && metadata.scopes_supported?.includes('offline_access');
  const scopes = chosenScopes ?? [...new Set(offline ? [...offered, 'offline_access'] : offered)];
  const method: OAuthMethod = {
    scheme: 'OAUTH2',
    authorizeUrl,
    tokenUrl,
    scopes,
    resource,
    clientAuth: metadata.token_endpoint_auth_methods_supported?.includes('client_secret_post')
      ? 'body'
      : 'basic',
    ...(scopes.includes('offline_access') && { authorizeParams: { prompt: 'consent' } }),
    ...(revokeUrl && { revocation: { url: revokeUrl, style: 'rfc7009' } }),
  };
  return { method, metadata, server };
}

/** Returns the new client, or why there is none. */
export async function register(
  parts: FetchParts,
  { method, metadata, server }: Provider,
  redirectUri: string,
): Promise<Registration> {
  if (!metadata.registration_endpoint)
    return {
      problem: 'Its OAuth provider does not let clients register themselves.',
      isAboutRedirect: false,
    };
  // A secret that is handed to anyone proves little, and many providers let it expire.
  const mayBePublic = metadata.token_endpoint_auth_methods_supported?.includes('none');
  const withSecret = method.clientAuth === 'body' ? 'client_secret_post' : 'client_secret_basic';
  const mayRefresh = metadata.grant_types_supported?.includes('refresh_token') ?? true;
  try {
    const { client_id, client_secret, client_secret_expires_at } = await registerClient(metadata.issuer, {
      metadata,
      fetchFn: guardedFetch(parts, server),
      clientMetadata: {
        client_name: 'Tollgate',
        // A native client may use any port of the loopback address (RFC 8252 section 7.3).
        application_type: /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])[:/]/.test(redirectUri)
          ? 'native'
          : 'web',
        redirect_uris: [redirectUri],
        grant_types: ['authorization_code', ...(mayRefresh ? ['refresh_token'] : [])],
        response_types: ['code'],
        token_endpoint_auth_method: mayBePublic ? 'none' : withSecret,
      },
    });
    return {
      id: client_id,
      secret: client_secret ? new Secret(client_secret) : undefined,
      expires: Boolean(client_secret_expires_at),
    };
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

function guardedFetch(parts: FetchParts, server: ProtectedServer): FetchLike {
  return async (url, { method, headers, body, redirect } = {}) => {
    const bound = { what: "The OAuth provider's reply", limit: 'request_bytes' } as const;
    const { bytes, ...head } = await fetchBounded(parts, new URL(url), bound, {
      method,
      redirect,
      dispatcher: new URL(url).origin === new URL(server.url).origin ? server.dispatcher : undefined,
      headers: Object.fromEntries(new Headers(headers)),
      body: asText(body) || undefined,
    });
    return new Response(bytes.length > 0 ? bytes : null, head);
  };
}
