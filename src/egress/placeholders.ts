import { randomHex } from '../base/ids.ts';

// The fixed marker lets the proxy recognise, and refuse, another session's placeholder too.
const PLACEHOLDER = /tgph_[0-9a-f]{32}/g;

export function newPlaceholder(): string {
  return `tgph_${randomHex(32)}`;
}

export function placeholdersIn(text: string): string[] {
  return text.match(PLACEHOLDER) ?? [];
}

/** A header's value with any Basic encoding taken off, and the way to put it back on. */
export function unwrap(value: string): { text: string; wrap(text: string): string } {
  const [, scheme, encoded] = /^(basic +)([A-Za-z0-9+/]+={0,2})$/i.exec(value) ?? [];
  if (!encoded) return { text: value, wrap: (text) => text };
  return {
    text: Buffer.from(encoded, 'base64').toString('latin1'),
    wrap: (text) => scheme + Buffer.from(text, 'latin1').toString('base64'),
  };
}

/** The passwords that services ask for when a token is the user name. */
const FILLER_PASSWORD = /^(|x|x-oauth-basic|api_token)$/i;

/** Whether a credential is a placeholder and nothing that a server could take for another key. */
export function isOnlyPlaceholder(value: string): boolean {
  const { text } = unwrap(value);
  const masked = text.replaceAll(PLACEHOLDER, '\0');
  if (text === value) return /^([a-z-]{1,20} +)?([a-z_-]{1,40}=)?("?)\0\3$/i.test(masked);
  const [, user, password = ''] = /^([^:]*):?(.*)$/s.exec(masked) ?? [];
  return !text.includes('\0') && (password === '\0' || (user === '\0' && FILLER_PASSWORD.test(password)));
}
