import { invalidField, TollgateError } from '../../../base/errors.ts';
import { type Limits, tooLarge } from '../../../base/limits.ts';
import type { AuthMethod } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';

/** Something that a person types to connect an account. */
export interface Field {
  name: string;
  label: string;
  description?: string;
  kind: 'host' | 'text' | 'secret' | 'password';
}

/** What Composio's clients call a lone key. Which of its schemes an app's key falls under is a matter of taste. */
const KEY_NAMES = ['token', 'api_key', 'generic_api_key', 'bearer_token'];
const HOST_LABEL = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/i;

export function needsNoAccount({ auth }: Toolkit): boolean {
  return auth.every(({ scheme }) => scheme === 'NO_AUTH');
}

export function directionsOf(method: AuthMethod | undefined): string {
  return method && 'directions' in method ? method.directions : '';
}

/** The toolkit's way to connect with one pasted value, if it has one. */
export function tokenMethodOf(toolkit: Toolkit): AuthMethod | undefined {
  const pasted = toolkit.auth.find((method) => credentialFieldsOf(method).length === 1);
  if (pasted || !toolkit.auth.some(({ scheme }) => scheme === 'OAUTH2')) return pasted;
  const directions = `Paste an OAuth access token for ${toolkit.name}. It works until it expires.`;
  return { scheme: 'BEARER_TOKEN', directions };
}

export function methodOf(toolkit: Toolkit, scheme: string, param?: string): AuthMethod {
  const method =
    toolkit.auth.find((each) => each.scheme === scheme) ??
    (['API_KEY', 'BEARER_TOKEN'].includes(scheme) ? tokenMethodOf(toolkit) : undefined);
  if (method) return method;
  const schemes = toolkit.auth.map((each) => each.scheme).join(', ');
  throw new TollgateError(
    'invalid_request',
    `${toolkit.name} does not take ${scheme}. Use one of: ${schemes}.`,
    {
      param,
    },
  );
}

export function fieldsOf(toolkit: Toolkit, method: AuthMethod): Field[] {
  const hostFields = (toolkit.hostFields ?? []).map((field): Field => ({ ...field, kind: 'host' }));
  return [...hostFields, ...credentialFieldsOf(method)];
}

function credentialFieldsOf(method: AuthMethod): Field[] {
  switch (method.scheme) {
    case 'BEARER_TOKEN':
      return [{ name: 'token', label: 'Token', kind: 'secret' }];
    case 'API_KEY':
      return method.keys.map(({ field, label }) => ({ name: field, label, kind: 'secret' }));
    case 'BASIC': {
      const label = method.labels?.username ?? 'User name';
      if (method.fixedPassword !== undefined) return [{ name: 'username', label, kind: 'secret' }];
      return [
        { name: 'username', label, kind: 'text' },
        { name: 'password', label: method.labels?.password ?? 'Password', kind: 'password' },
      ];
    }
    case 'S2S_OAUTH2':
      return [
        { name: 'client_id', label: 'Client ID', kind: 'text' },
        { name: 'client_secret', label: 'Client secret', kind: 'secret' },
      ];
    default:
      return [];
  }
}

/** Takes the fields' values out of what was sent, and nothing else. */
export function readFields(
  fields: Field[],
  given: Record<string, unknown>,
  limits: Limits,
): Record<string, string> {
  const firstSecret = fields.find(({ kind }) => kind === 'secret');
  return Object.fromEntries(
    fields.map((field) => {
      const names = field === firstSecret ? [field.name, ...KEY_NAMES] : [field.name];
      const value = names.map((name) => given[name]).find((each) => typeof each === 'string') ?? '';
      if (value.length > limits.secret_bytes) throw tooLarge(field.label, limits, 'secret_bytes');
      return [field.name, checked(field, value)];
    }),
  );
}

function checked({ name, kind, description = '' }: Field, typed: string): string {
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
