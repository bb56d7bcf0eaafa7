import type { Parts } from '../../../base/parts.ts';
import type { OAuthAccess } from '../../../tenancy/route.ts';
import { addressAsTyped, RESOURCE_METADATA } from './resource.ts';
import { callerOfAccessToken, isToken } from './tokens.ts';

/** Opens an environment's MCP route to access tokens, and tells a client that has none where to get one. */
export function oauthAccess(parts: Parts<'db' | 'clock' | 'publicUrl'>): OAuthAccess {
  return {
    isToken,
    callerOf: (token, { name = '' }) => callerOfAccessToken(parts, token, name),
    challenge({ url, headers }) {
      const metadata = addressAsTyped(parts.publicUrl, url) + RESOURCE_METADATA + new URL(url).pathname;
      const error = headers.has('authorization') ? 'error="invalid_token", ' : '';
      return `Bearer ${error}resource_metadata="${metadata}"`;
    },
  };
}
