import { parseJson } from '../../../base/documents.ts';
import { TollgateError } from '../../../base/errors.ts';
import { wholeBody } from '../../../base/limits.ts';
import { publicRoute } from '../../../tenancy/route.ts';
import { type ConsentParts, consentRoutes } from './consent.ts';
import { metadataRoutes } from './metadata.ts';
import { register } from './registration.ts';
import { revokeToken } from './tokens.ts';

const FORM = 'application/x-www-form-urlencoded';

/** The authorization server for MCP clients. Its errors have OAuth's shape, which clients act on. */
export function authorizationRoutes(parts: ConsentParts) {
  const read = (request: Request): Promise<Buffer> =>
    wholeBody(request, 'The request', parts.limits, 'oauth_bytes');
  const readForm = async (request: Request): Promise<URLSearchParams> =>
    new URLSearchParams((await read(request)).toString());
  const endpoint = { method: 'POST', allowsOtherSites: true } as const;

  return [
    ...metadataRoutes(parts),
    ...consentRoutes(parts),
    publicRoute({
      ...endpoint,
      path: '/oauth/register',
      name: 'registerOAuthClient',
      summary: 'Register an MCP client (RFC 7591). That gives it no access',
      body: { mediaType: 'application/json', description: "The client's metadata" },
      status: 201,
      reply: { mediaType: 'application/json', description: 'Its id, and its secret if it asked for one' },
      async handle({ request }) {
        try {
          const client = register(parseJson(await read(request), parts.limits));
          return Response.json(client, { status: 201, headers: { 'cache-control': 'no-store' } });
        } catch (error) {
          if (!(error instanceof TollgateError)) throw error;
          const isRedirect = error.param?.startsWith('redirect_uris');
          return refusal(isRedirect ? 'invalid_redirect_uri' : 'invalid_client_metadata', error.message);
        }
      },
    }),
    publicRoute({
      ...endpoint,
      path: '/oauth/token',
      name: 'exchangeOAuthToken',
      summary: "Exchange an MCP client's code or refresh token for new tokens",
      body: { mediaType: FORM, description: 'A token request of OAuth 2.1' },
      reply: { mediaType: 'application/json', description: 'An access token and a refresh token' },
      async handle({ request }) {
        const form = await readForm(request);
        return (await import('./exchange.ts')).exchange(parts, request.headers, form);
      },
    }),
    publicRoute({
      ...endpoint,
      path: '/oauth/revoke',
      name: 'revokeOAuthToken',
      summary: "Revoke an MCP client's token (RFC 7009). A refresh token ends the client",
      body: { mediaType: FORM, description: 'The token, as "token"' },
      reply: { mediaType: 'application/json', description: 'An empty object, also for an unknown token' },
      async handle({ request }) {
        const token = (await readForm(request)).get('token');
        if (!token) return refusal('invalid_request', 'token is required.');
        await revokeToken(parts, token);
        return Response.json({});
      },
    }),
  ];
}

function refusal(error: string, error_description: string): Response {
  return Response.json({ error, error_description }, { status: 400 });
}
