// OAuth as MCP has it: RFC 9728 and RFC 8414 to find the provider, RFC 8707 to name the server.

import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  type FetchLike,
} from '@modelcontextprotocol/client';
import type { Dispatcher } from 'undici';
import { TollgateError } from '../../../base/errors.ts';
import { isJsonObject, jsonIn } from '../../../base/json.ts';
import { type FetchParts, fetchBounded, withoutQuery } from '../../../base/outbound/fetch-bounded.ts';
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
  /** Its WWW-Authenticate header. Undefined if it lets in a client that has no account. */
  challenge: string | undefined;
  /** What to do if its OAuth cannot be used, as a sentence. */
  fix: string;
}

/** Undefined if the server names no provider. */
export async function discoverProvider(
  parts: FetchParts,
  server: ProtectedServer,
  chosenScopes?: string[],
): Promise<Provider | undefined> {
  const { url: serverUrl, challenge, fix } = server;
  const asked = extractWWWAuthenticateParams(
    new Response(null, { headers: { 'www-authenticate': challenge ?? '' } }),
  );
  const { resourceMetadataUrl } = asked;
  const fetchFn = providerFetch(parts, server);
  const resourceMetadata = await discoverOAuthProtectedResourceMetadata(
    serverUrl,
    { resourceMetadataUrl },
    fetchFn,
  ).catch(() => undefined);
  // A server that asks for no sign-in may be on a site that answers any path with a page, or has a provider of its own.
  const isUnasked = challenge === undefined && !resourceMetadata;
  const unusable = (problem: string): undefined => {
    if (isUnasked) return undefined;
    throw new TollgateError('app_error', `The server's OAuth cannot be used: ${problem}. ${fix}`);
  };
  const issuer = resourceMetadata?.authorization_servers?.[0] ?? new URL(serverUrl).origin;
  const metadata = await discoverAuthorizationServerMetadata(issuer, {
    fetchFn,
    skipIssuerValidation: true,
  }).catch((error) => {
    if (error instanceof TollgateError) throw error;
    return unusable('its metadata is faulty');
  });
  if (!metadata) return undefined;
  if (!isNearIssuer(issuer, metadata.issuer)) return unusable('its metadata names another issuer');

  // Otherwise a server could collect tokens that were issued for another server.
  const resource = resourceMetadata?.resource ?? withoutQuery(serverUrl);
  if (!isResourceOf(serverUrl, resource))
    return unusable(`it asks for tokens that are meant for another address, ${plainLineOf(resource, 200)}`);
  if (!metadata.code_challenge_methods_supported?.includes('S256')) return unusable('it does not offer PKCE');
  const { authorization_endpoint: authorizeUrl, token_endpoint: tokenUrl, registration_endpoint } = metadata;
  const revokeUrl = asText(asObject(metadata).revocation_endpoint);
  const protocols = ['https:', new URL(serverUrl).protocol];
  const isSafe = (url: string | undefined): boolean =>
    !url || protocols.includes(URL.parse(url)?.protocol ?? '');
  if (![authorizeUrl, tokenUrl, revokeUrl, registration_endpoint].every(isSafe))
    return unusable('one of its addresses is not HTTPS');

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
    authorizeParams: offlineParamsOf(authorizeUrl, scopes),
    ...(revokeUrl && { revocation: { url: revokeUrl, style: 'rfc7009' } }),
  };
  return { method, metadata, server };
}

/**
 * RFC 8414 wants the two to be the same text, and Atlassian's, Slack's and others' are not. Nothing here is kept by
 * issuer, and each toolkit has its own redirect URI, so a near one cannot collect another provider's codes.
 */
function isNearIssuer(asked: string, named: string): boolean {
  const [one, other] = [`.${URL.parse(asked)?.host}`, `.${URL.parse(named)?.host}`];
  return one.endsWith(other) || other.endsWith(one);
}

/** Servers differ over a last slash, and one at /sse often names its newer address. */
function isResourceOf(serverUrl: string, configuredResource: string): boolean {
  const address = withoutQuery(serverUrl).replace(/\/?$/, '/');
  return (
    URL.canParse(configuredResource) &&
    [address, address.replace(/\/sse\/$/, '/mcp/')].some((requestedResource) =>
      checkResourceAllowed({ requestedResource, configuredResource }),
    )
  );
}

/** What a provider must be asked before it gives a refresh token. */
function offlineParamsOf(authorizeUrl: string, scopes: string[]): Record<string, string> | undefined {
  if (URL.parse(authorizeUrl)?.host === 'accounts.google.com')
    return { access_type: 'offline', prompt: 'consent' };
  return scopes.includes('offline_access') ? { prompt: 'consent' } : undefined;
}

/** The MCP client's `fetch` for a provider's documents. It drops their null fields, which the client would refuse. */
export function providerFetch(parts: FetchParts, server: ProtectedServer): FetchLike {
  return async (url, { method, headers, body, redirect } = {}) => {
    const bound = { what: "The OAuth provider's reply", limit: 'request_bytes' } as const;
    const { bytes, ...head } = await fetchBounded(parts, new URL(url), bound, {
      method,
      redirect,
      dispatcher: new URL(url).origin === new URL(server.url).origin ? server.dispatcher : undefined,
      headers: Object.fromEntries(new Headers(headers)),
      body: asText(body) || undefined,
    });
    const text = bytes.toString();
    const json = jsonIn(text);
    const cleaned = isJsonObject(json) ? JSON.stringify(json, (_key, value) => value ?? undefined) : text;
    return new Response(cleaned || null, head);
  };
}
