// A client whose id is the URL of its metadata document (draft-ietf-oauth-client-id-metadata-document).
import { z } from 'zod';
import { parseJson } from '../../../base/documents.ts';
import { TollgateError } from '../../../base/errors.ts';
import { type FetchParts, fetchBounded } from '../../../base/outbound/fetch-bounded.ts';
import { validate } from '../../../base/validation.ts';
import { clientName, type OAuthClient } from './client-metadata.ts';

const documentSchema = z.object({
  client_id: z.string(),
  client_name: clientName,
  redirect_uris: z.array(z.string()),
  token_endpoint_auth_method: z.string().default('none'),
  // ChatGPT prefers a signed assertion, and says here that it can do without.
  token_endpoint_auth_methods_supported: z.array(z.string()).default([]),
});

/** It must be written as a browser would write it, so that the host that is shown is the host that it seems to name. */
export function isDocumentUrl(id: string): boolean {
  const url = URL.parse(id);
  return url?.protocol === 'https:' && url.pathname !== '/' && id === url.origin + url.pathname + url.search;
}

/** Nothing is cached, since the document is read only while a person consents. */
export async function publishedClient(parts: FetchParts, id: string): Promise<OAuthClient> {
  try {
    const { client_name, redirect_uris } = await fetchDocument(parts, id);
    return { name: client_name, redirectUris: redirect_uris, publishedBy: new URL(id).host };
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    const problem = error.code === 'private_address' ? 'It must be at a public address.' : error.message;
    throw new TollgateError(
      'invalid_request',
      `The client describes itself at ${id}, and that document cannot be used. ${problem}`,
    );
  }
}

async function fetchDocument(parts: FetchParts, id: string): Promise<z.output<typeof documentSchema>> {
  const { status, bytes } = await fetchBounded(
    parts,
    new URL(id),
    { what: 'It', limit: 'oauth_bytes' },
    { headers: { accept: 'application/json' }, redirect: 'manual', dispatcher: parts.outbound.publicOnly },
  );
  if (status !== 200) throw unusable(`Its host answered ${status}, not 200.`);
  const document = validate(documentSchema, parseJson(bytes, parts.limits));
  if (document.client_id !== id) throw unusable('Its client_id is not its own address.');
  const methods = [document.token_endpoint_auth_method, ...document.token_endpoint_auth_methods_supported];
  if (!methods.includes('none')) throw unusable('It must allow the token_endpoint_auth_method "none".');
  return document;
}

function unusable(problem: string): TollgateError {
  return new TollgateError('invalid_request', problem);
}
