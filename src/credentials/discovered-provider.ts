// The provider that a sign-in discovered is stored with the account's credential. So its refresh token goes only to the
// address that issued it, whatever the server's metadata says later.

import { readJson } from '../base/json.ts';
import type { OAuthMethod } from './auth-methods.ts';
import { reveal } from './reveal.ts';
import { Secret, type SecretFields } from './secret.ts';

/** Nothing in it is secret. The secret of a registered client is the account's `client_secret`. */
export interface DiscoveredProvider {
  method: OAuthMethod;
  /** Undefined if the client is the operator's or the workspace's own. */
  clientId?: string | undefined;
  /** The redirect URI of a registered client that does not expire, and so can serve the next account too. */
  reusableWith?: string | undefined;
}

export function providerIn({ oauth_provider }: SecretFields): DiscoveredProvider | undefined {
  return oauth_provider && readJson(reveal(oauth_provider));
}

export function valuesOfProvider(provider: DiscoveredProvider, client_secret?: Secret): SecretFields {
  return { oauth_provider: new Secret(JSON.stringify(provider)), ...(client_secret && { client_secret }) };
}
