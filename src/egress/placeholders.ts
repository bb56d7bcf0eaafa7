import { z } from 'zod';
import { randomHex } from '../base/ids.ts';

const TAG = 'tgph';
/** The shortest text that may follow a prefix: the tag and 64 random bits. */
const MARK_LENGTH = TAG.length + 16;
// Every placeholder has a mark, by which the proxy recognises, and refuses, another session's too.
const MARK = /tgph(?:_[0-9a-f]{32}|[0-9a-f]{16})/g;

/** What a placeholder looks like, for a client that checks a key's form before it sends it. */
export const placeholderShapeSchema = z
  .strictObject({
    prefix: z
      .string()
      .max(24)
      .regex(/^(?!.*tgph)[\w.-]*$/, 'must be letters, digits, "_", "-" and ".", such as "ghp_".')
      .default(''),
    length: z.int().max(1000).optional().describe('Of the whole placeholder, its prefix included'),
  })
  .refine(({ prefix, length }) => length === undefined || length >= prefix.length + MARK_LENGTH, {
    path: ['length'],
    error: `must leave at least ${MARK_LENGTH} characters after the prefix.`,
  })
  .meta({ id: 'PlaceholderShape' });

export type PlaceholderShape = z.output<typeof placeholderShapeSchema>;

/** With a length, only letters and digits follow the prefix. */
export function newPlaceholder({ prefix, length }: PlaceholderShape = { prefix: '' }): string {
  const rest = length === undefined ? `_${randomHex(32)}` : randomHex(length - prefix.length - TAG.length);
  return prefix + TAG + rest;
}

export function marksIn(text: string): string[] {
  return text.match(MARK) ?? [];
}

/** A header's value with any Basic encoding removed, and a function that encodes a new value the same way. */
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

/** Whether a credential is one of `placeholders` and nothing that a server could take for another key. */
export function isOnlyPlaceholder(value: string, placeholders: string[]): boolean {
  const { text } = unwrap(value);
  const masked = placeholders.reduce((sofar, placeholder) => sofar.replaceAll(placeholder, '\0'), text);
  if (text === value) return /^([a-z-]{1,20} +)?([a-z_-]{1,40}=)?("?)\0\3$/i.test(masked);
  const [, user, password = ''] = /^([^:]*):?(.*)$/s.exec(masked) ?? [];
  return !text.includes('\0') && (password === '\0' || (user === '\0' && FILLER_PASSWORD.test(password)));
}
