import { z } from 'zod';
import { spellOutHidden } from '../../../base/hidden-characters.ts';
import { isLoopbackName } from '../../../base/hosts.ts';
import { callbackUrl } from '../../../base/wire.ts';

export const GRANT_TYPES = ['authorization_code', 'refresh_token'];
export const AUTH_METHODS = ['none', 'client_secret_basic', 'client_secret_post'] as const;

const NAME_LENGTH = 100;

/** A program that asks for access, as it describes itself. */
export interface OAuthClient {
  name: string;
  redirectUris: string[];
  /** The host of its metadata document. Null if it registered itself. */
  publishedBy: string | null;
}

/** Anyone can choose a name, so it is made one short line that hides nothing. */
export const clientName = z
  .string()
  .nullish()
  .transform((name) => spellOutHidden(name?.replace(/\s+/g, ' ').trim() || 'Unnamed client'))
  .transform((name) => name.slice(0, NAME_LENGTH).toWellFormed());

export const redirectUri = z
  .string()
  .refine(
    (text) =>
      callbackUrl.safeParse(text).success && /^[!-"$-~]+$/.test(text) && isPrivateRoute(new URL(text)),
    "must be an https address, an http address on localhost, or an app's own scheme, with no password or fragment.",
  );

/** Whether a code that is sent there stays off the open network. */
function isPrivateRoute({ protocol, hostname, username, password }: URL): boolean {
  if (username || password) return false;
  return protocol === 'http:' ? isLoopbackName(hostname) : !['ftp:', 'ws:', 'wss:'].includes(protocol);
}

/** A program on the person's computer listens on whichever port is free (RFC 8252, section 7.3). */
export function allowsRedirect({ redirectUris }: OAuthClient, wanted: string): boolean {
  return redirectUris.map(withoutLoopbackPort).includes(withoutLoopbackPort(wanted));
}

function withoutLoopbackPort(uri: string): string {
  const url = URL.parse(uri);
  if (url?.protocol !== 'http:' || !isLoopbackName(url.hostname)) return uri;
  url.port = '';
  return url.href;
}
