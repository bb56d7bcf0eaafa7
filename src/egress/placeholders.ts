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
