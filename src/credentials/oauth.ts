import { hash } from 'node:crypto';
import { type Dispatcher, request } from 'undici';
import { SECOND } from '../base/clock.ts';
import { TollgateError } from '../base/errors.ts';
import { isContainer } from '../base/json.ts';
import { type Limits, readBounded } from '../base/limits.ts';
import { unreachable } from '../base/outbound/outbound.ts';
import { VERSION } from '../base/version.ts';
import type { OAuthClient } from '../engine/accounts/auth/operator-settings.ts';
import type { ClientCredentialsMethod, OAuthMethod } from './auth-methods.ts';
import { readTokenReply, type Tokens } from './token-reply.ts';

export const OAUTH_TIMEOUT_MS = 20 * SECOND;

/** One client at one provider. */
export interface OAuthApp<Method = OAuthMethod | ClientCredentialsMethod> {
  /** The toolkit's. */
  name: string;
  /** With the operator's addresses and the account's host in its URLs. */
  method: Method;
  client: OAuthClient;
  scopes: string[];
  dispatcherFor(url: URL): Dispatcher;
  limits: Limits;
  /** `OAUTH_TIMEOUT_MS` if omitted. */
  timeoutMs?: number;
}

interface Call {
  method?: 'DELETE';
  url: string;
  fields: Record<string, string | undefined>;
  encoding: 'form' | 'json' | undefined;
  as: 'body' | 'basic' | { bearer: string } | undefined;
}

/** RFC 6749 section 4.1.1, with PKCE (RFC 7636). */
export function authorizationUrl(
  app: OAuthApp<OAuthMethod>,
  flow: { redirectUri: string; state: string; verifier: string },
): string {
  const { authorizeUrl, authorizeParams, scopeParam = 'scope', resource } = app.method;
  const url = new URL(authorizeUrl);
  const params = {
    ...authorizeParams,
    response_type: 'code',
    client_id: app.client.id,
    redirect_uri: flow.redirectUri,
    state: flow.state,
    ...(usesPkce(app) && {
      code_challenge: hash('sha256', flow.verifier, 'base64url'),
      code_challenge_method: 'S256',
    }),
    [scopeParam]: scopeOf(app),
    resource,
  };
  for (const [name, value] of Object.entries(params)) if (value) url.searchParams.set(name, value);
  return url.href;
}

export function redeemCode(
  app: OAuthApp<OAuthMethod>,
  code: string,
  redirect_uri: string,
  verifier: string,
): Promise<Tokens> {
  const code_verifier = usesPkce(app) ? verifier : undefined;
  return requestTokens(app, { grant_type: 'authorization_code', code, redirect_uri, code_verifier });
}

export function refreshTokens(app: OAuthApp, refresh_token: string): Promise<Tokens> {
  const url = app.method.scheme === 'OAUTH2' ? app.method.refreshUrl : undefined;
  return requestTokens(app, { grant_type: 'refresh_token', refresh_token }, url);
}

export function clientTokens(app: OAuthApp): Promise<Tokens> {
  return requestTokens(app, { grant_type: 'client_credentials', scope: scopeOf(app) });
}

/** Returns the names of the tokens that were revoked, and throws if the provider would not. */
export async function revokeTokens(app: OAuthApp<OAuthMethod>, tokens: Partial<Tokens>): Promise<string[]> {
  const { revocation, clientAuth } = app.method;
  const { access_token = '', refresh_token } = tokens;
  if (!revocation) return [];
  const url = revocation.url;
  const calls: Record<typeof revocation.style, Call> = {
    // Revoking the refresh token ends its access tokens too (RFC 7009 section 2.1).
    rfc7009: { url, fields: { token: refresh_token ?? access_token }, encoding: 'form', as: clientAuth },
    bearer: { url, fields: {}, encoding: 'form', as: { bearer: access_token } },
    json: { url, fields: { token: access_token }, encoding: 'json', as: 'basic' },
    delete: { method: 'DELETE', url, fields: { access_token }, encoding: 'json', as: 'basic' },
  };
  const { status, text } = await send(app, calls[revocation.style]);
  if (status >= 300 || /"ok":\s*false/.test(text)) {
    throw new TollgateError('app_error', `${app.name} refused to revoke the token (status ${status}).`);
  }
  return refresh_token && revocation.style === 'rfc7009'
    ? ['access_token', 'refresh_token']
    : ['access_token'];
}

export function usesPkce({ method, client }: OAuthApp<OAuthMethod>): boolean {
  return !(method.isPkceOnlyForPublicClients && client.secret);
}

function scopeOf({ scopes, method }: OAuthApp): string | undefined {
  return scopes.join(method.scopeSeparator ?? ' ') || undefined;
}

async function requestTokens(
  app: OAuthApp,
  fields: Call['fields'],
  url = app.method.tokenUrl,
): Promise<Tokens> {
  const { encoding, clientAuth, resource, tokensIn } = app.method;
  const reply = await send(app, { url, fields: { ...fields, resource }, encoding, as: clientAuth });
  return readTokenReply(app.name, reply, tokensIn);
}

async function send(app: OAuthApp, call: Call): Promise<{ status: number; text: string }> {
  const { id, secret } = app.client;
  const basic = secret && [id, secret.reveal()].map(encodeURIComponent).join(':');
  const authorization = isContainer(call.as)
    ? `Bearer ${call.as.bearer}`
    : call.as === 'basic' && basic && `Basic ${btoa(basic)}`;
  const fields = Object.entries({
    ...call.fields,
    ...(!authorization && { client_id: id, client_secret: secret?.reveal() }),
  }).filter((field): field is [string, string] => field[1] !== undefined);
  const isJson = call.encoding === 'json';
  const url = new URL(call.url);
  try {
    const reply = await request(url, {
      dispatcher: app.dispatcherFor(url),
      method: call.method ?? 'POST',
      headers: {
        accept: 'application/json',
        'content-type': isJson ? 'application/json' : 'application/x-www-form-urlencoded',
        'user-agent': `tollgate/${VERSION}`,
        ...(authorization && { authorization }),
      },
      body: isJson ? JSON.stringify(Object.fromEntries(fields)) : String(new URLSearchParams(fields)),
      signal: AbortSignal.timeout(app.timeoutMs ?? OAUTH_TIMEOUT_MS),
    });
    const bytes = await readBounded(reply.body, `${app.name}'s reply`, app.limits, 'secret_bytes');
    return { status: reply.statusCode, text: bytes.toString() };
  } catch (error) {
    throw unreachable(url.host, error);
  }
}
