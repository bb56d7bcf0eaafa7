// The token endpoint. The library reads the request and the client's credentials, and checks PKCE, the redirect URI
// and that a token is its client's. The model below is what Tollgate adds.
import { unescape as percentDecode } from 'node:querystring';
import OAuth2Server from '@node-oauth/oauth2-server';
import { SECOND } from '../../../base/clock.ts';
import { digest } from '../../../base/ids.ts';
import type { Parts } from '../../../base/parts.ts';
import { GRANT_TYPES } from './client-metadata.ts';
import { isDocumentUrl } from './published-client.ts';
import { registeredClient } from './registration.ts';
import { environmentNameIn } from './resource.ts';
import { findRedeemable, LIFETIME_MS, newToken, type Redeemable, redeem, type TokenParts } from './tokens.ts';

type ExchangeParts = TokenParts & Parts<'publicUrl'>;

type FullModel = OAuth2Server.AuthorizationCodeModel & OAuth2Server.RefreshTokenModel;
/** The part that the token endpoint calls. */
type Model = Omit<FullModel, 'getAccessToken' | 'saveAuthorizationCode'>;

export async function exchange(
  parts: ExchangeParts,
  headers: Headers,
  form: URLSearchParams,
): Promise<Response> {
  // A token opens its environment whatever scope is asked for.
  const { scope: _scope, ...body } = Object.fromEntries(form);
  const server = new OAuth2Server({
    model: modelFor(parts, body) as FullModel,
    accessTokenLifetime: LIFETIME_MS.access / SECOND,
    requirePKCE: true,
    // `getClient` asks for the secret of each client that has one.
    requireClientAuthentication: Object.fromEntries(GRANT_TYPES.map((type) => [type, false])),
  });
  const reply = new OAuth2Server.Response();
  try {
    const request = { method: 'POST', headers: Object.fromEntries(headers), query: {}, body };
    await server.token(new OAuth2Server.Request(request), reply);
    return Response.json(reply.body, { headers: reply.headers ?? {} });
  } catch (error) {
    if (!(error instanceof OAuth2Server.OAuthError)) throw error;
    // A failure of ours is logged and explained like any other.
    if (error instanceof OAuth2Server.ServerError) throw error.inner ?? error;
    const refusal = { error: error.name, error_description: error.message };
    return Response.json(refusal, { status: error.code, headers: reply.headers ?? {} });
  }
}

function modelFor(
  parts: ExchangeParts,
  { resource, redirect_uri: sentRedirect }: Record<string, string>,
): Model {
  /** The library passes `user` on to `saveToken` as it is. */
  async function find(token: string, kind: 'code' | 'refresh') {
    const found = await findRedeemable(parts, token, kind);
    if (!found) return undefined;
    const named = resource ? environmentNameIn(parts.publicUrl, resource) : found.environment_id;
    if (named !== found.environment_name && named !== found.environment_id) {
      throw new OAuth2Server.OAuthError('The consent was for another resource.', {
        name: 'invalid_target',
        code: 400,
      });
    }
    return { client: { id: found.oauth_client_id, grants: GRANT_TYPES }, user: found };
  }

  return {
    getClient: async (id, secret) => authenticClient(id, secret ?? ''),
    async getAuthorizationCode(authorizationCode) {
      const found = await find(authorizationCode, 'code');
      if (!found) return undefined;
      const { expires_at, redirect_uri, code_challenge } = found.user;
      // OAuth 2.1 no longer has a client repeat it, since PKCE does its job. The library checks any that is not empty.
      const redirectUri = sentRedirect ? redirect_uri : '';
      const pkce = { codeChallenge: code_challenge ?? '', codeChallengeMethod: 'S256' };
      return { ...found, ...pkce, authorizationCode, redirectUri, expiresAt: new Date(expires_at) };
    },
    async getRefreshToken(refreshToken) {
      const found = await find(refreshToken, 'refresh');
      return found && { ...found, refreshToken };
    },
    generateAccessToken: async () => newToken(),
    generateRefreshToken: async () => newToken(),
    // `saveToken` spends the old token in the transaction that stores the new ones, once every check has passed.
    revokeAuthorizationCode: async () => true,
    revokeToken: async () => true,
    async saveToken(token, client, user) {
      const { accessToken: access, refreshToken: refresh } = token;
      if (await redeem(parts, user as Redeemable, { access, refresh })) {
        return { ...token, accessToken: access, client, user };
      }
      throw new OAuth2Server.InvalidGrantError(
        'This was used before, so the client must be connected again.',
      );
    },
  };
}

function authenticClient(sentId: string, secret: string): OAuth2Server.Client | undefined {
  // A published client has no secret, and its document was read at the consent.
  if (isDocumentUrl(sentId)) return { id: sentId, grants: GRANT_TYPES };
  // In a Basic header, some clients percent-encode even "-" and "_".
  const id = percentDecode(sentId);
  const client = registeredClient(id);
  const isAuthentic = client && [null, digest(percentDecode(secret))].includes(client.secretHash);
  return isAuthentic ? { id, grants: GRANT_TYPES } : undefined;
}
