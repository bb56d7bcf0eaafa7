// Dynamic registration (RFC 7591) stores nothing: a client's id is its metadata, encoded, as appendix A.5.2 describes.
// So strangers can fill no table, and no client is left holding an id that was pruned. The id needs no signature,
// since anyone may register anything: a changed id is only another client, to which nobody has consented.
import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import { digest, randomHex } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import { validate } from '../../../base/validation.ts';
import { AUTH_METHODS, clientName, GRANT_TYPES, type OAuthClient, redirectUri } from './client-metadata.ts';
import { newToken } from './tokens.ts';

/** The id travels in a URL. */
export const CLIENT_ID_LENGTH = 1500;

const redirectUris = z.array(redirectUri).min(1).max(10);

/** Other fields are ignored, such as the grant types that a client could use elsewhere. */
const requestSchema = z.object({
  client_name: clientName,
  redirect_uris: redirectUris,
  token_endpoint_auth_method: z.enum(AUTH_METHODS).nullish(),
});

/** The name, the redirect URIs, the hash of the secret if there is one, and what makes the id unique. */
const idSchema = z.tuple([clientName, redirectUris, z.string().nullable(), z.string()]);

export function register(request: unknown): object {
  const { client_name, redirect_uris, token_endpoint_auth_method } = validate(requestSchema, request);
  const method = token_endpoint_auth_method ?? 'client_secret_basic';
  const secret = method === 'none' ? null : newToken();
  const fields = [client_name, redirect_uris, secret && digest(secret), randomHex(8)];
  const client_id = Buffer.from(JSON.stringify(fields)).toString('base64url');
  if (client_id.length > CLIENT_ID_LENGTH) {
    throw new TollgateError('invalid_request', 'redirect_uris are too long together. Register fewer.', {
      param: 'redirect_uris',
    });
  }
  return {
    client_id,
    ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
    client_name,
    redirect_uris,
    token_endpoint_auth_method: method,
    grant_types: GRANT_TYPES,
    response_types: ['code'],
  };
}

/** Undefined if the id is not one that `register` could have made. */
export function registeredClient(id: string): (OAuthClient & { secretHash: string | null }) | undefined {
  try {
    const [name, redirectUris, secretHash] = idSchema.parse(
      readJson(Buffer.from(id, 'base64url').toString()),
    );
    return { name, redirectUris, secretHash, publishedBy: null };
  } catch {
    return undefined;
  }
}
