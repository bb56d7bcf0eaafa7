import { invalidField } from '../base/errors.ts';
import { type Limits, tooLarge } from '../base/limits.ts';
import { reveal } from './reveal.ts';
import { Secret, type SecretFields } from './secret.ts';

/** Something that a person types to connect an account. */
export interface Field {
  name: string;
  label: string;
  description?: string;
  kind: 'host' | 'text' | 'secret' | 'password';
}

/** The names that Composio's clients give a single key. Any is accepted, since an app's key may fit several schemes. */
const KEY_NAMES = ['token', 'api_key', 'generic_api_key', 'bearer_token'];
const HOST_LABEL = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/i;

/** Takes the fields' values out of what was sent, and nothing else. `given` comes from `hideTexts`. */
export function readFields(fields: Field[], given: Record<string, unknown>, limits: Limits): SecretFields {
  const firstSecret = fields.find(({ kind }) => kind === 'secret');
  return Object.fromEntries(
    fields.map((field) => {
      const names = field === firstSecret ? [field.name, ...KEY_NAMES] : [field.name];
      const value = names.map((name) => given[name]).find((each) => each instanceof Secret) ?? new Secret('');
      if (value.length > limits.secret_bytes) throw tooLarge(field.label, limits, 'secret_bytes');
      return [field.name, new Secret(validated(field, reveal(value)))];
    }),
  );
}

function validated({ name, kind, description = '' }: Field, typed: string): string {
  // A password may be empty, or end in a space. It travels as base64, so it may be any text.
  if (kind === 'password') return typed.replace(/[\r\n]+$/, '');
  const value = typed.trim();
  if (value === '') throw invalidField(name, `is missing. ${description || 'Add it.'}`);
  if (kind === 'host' && !HOST_LABEL.test(value)) {
    throw invalidField(
      name,
      `must be one part of a host name, with no dots or slashes. ${description}`.trim(),
    );
  }
  if (kind === 'secret' && !/^[ -~]+$/.test(value)) {
    throw invalidField(
      name,
      'must be one line of plain ASCII, because it is sent in an HTTP header. Paste it again.',
    );
  }
  return value;
}
