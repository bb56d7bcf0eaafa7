import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { publicRoute } from '../../../tenancy/route.ts';
import { AUTH_METHODS, GRANT_TYPES } from './client-metadata.ts';
import { addressAsTyped, RESOURCE_METADATA } from './resource.ts';

const documentSchema = z.record(z.string(), z.unknown());

/** How a client finds its way from an environment's URL to the consent page. None of it reads the database. */
export function metadataRoutes({ publicUrl }: Parts<'publicUrl'>) {
  const server = {
    issuer: publicUrl,
    authorization_endpoint: `${publicUrl}/oauth/authorize`,
    token_endpoint: `${publicUrl}/oauth/token`,
    registration_endpoint: `${publicUrl}/oauth/register`,
    revocation_endpoint: `${publicUrl}/oauth/revoke`,
    // Scopes mean nothing here, but some clients keep a refresh token only if this one is offered.
    scopes_supported: ['offline_access'],
    response_types_supported: ['code'],
    response_modes_supported: ['query'],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: AUTH_METHODS,
    revocation_endpoint_auth_methods_supported: AUTH_METHODS,
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  };
  const document = { method: 'GET', allowsOtherSites: true, reply: documentSchema } as const;

  return [
    publicRoute({
      ...document,
      path: `${RESOURCE_METADATA}/environments/{name}/mcp`,
      name: 'getProtectedResourceMetadata',
      summary: 'Where an MCP client gets a token for an environment (RFC 9728). It answers for any name',
      handle: async ({ request: { url } }) => ({
        resource: addressAsTyped(publicUrl, url) + new URL(url).pathname.replace(RESOURCE_METADATA, ''),
        authorization_servers: [publicUrl],
        bearer_methods_supported: ['header'],
      }),
    }),
    publicRoute({
      ...document,
      path: '/.well-known/oauth-authorization-server',
      name: 'getAuthorizationServerMetadata',
      summary: "The endpoints of MCP's authorization flow (RFC 8414)",
      handle: async () => server,
    }),
    // RFC 8414 puts its document at the root of the host, which a server under a path of a proxy never sees.
    // Clients then try OpenID Connect's place, and insist on its fields.
    publicRoute({
      ...document,
      path: '/.well-known/openid-configuration',
      name: 'getAuthorizationServerMetadataUnderPath',
      summary: 'The same endpoints, only where public_url has a path',
      async handle() {
        if (new URL(publicUrl).pathname === '/') {
          throw new TollgateError('not_found', 'Read /.well-known/oauth-authorization-server instead.');
        }
        return {
          ...server,
          jwks_uri: `${publicUrl}/oauth/keys`,
          subject_types_supported: ['public'],
          id_token_signing_alg_values_supported: [],
        };
      },
    }),
    publicRoute({
      ...document,
      path: '/oauth/keys',
      name: 'getSigningKeys',
      summary: 'An empty set of keys, since no token is signed',
      handle: async () => ({ keys: [] }),
    }),
  ];
}
