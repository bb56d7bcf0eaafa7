import { z } from 'zod';
import { invalidField } from '../../base/errors.ts';
import { withSeparator } from '../openapi/compile/key-prefix.ts';
import type { AuthMethod } from '../toolkit/auth.ts';
import { addressSchema } from './address.ts';

/** Flat text, so that the same fields serve in a body, in a query and as flags. */
export const overrideFields = {
  auth: z
    .enum(['none', 'bearer', 'basic', 'header', 'query', 'oauth', 'client_credentials'])
    .optional()
    .describe('How the app takes a credential, in place of what the description or the server says'),
  key_name: z
    .string()
    .regex(/^[\w.-]{1,100}$/, 'must be a name such as X-API-Key.')
    .optional()
    .describe('The header or query parameter that carries the key'),
  key_prefix: z
    .string()
    .trim()
    .regex(/^[ -~]{1,100}$/, 'must be one line of ASCII, such as Token or "Token token=".')
    .optional()
    .describe('What goes before the key in its header. A space follows it, unless it ends in ='),
  authorize_url: addressSchema.optional(),
  token_url: addressSchema.optional(),
  scopes: z
    .string()
    .regex(/^[ -~]{0,4000}$/, 'must be scopes, separated by spaces or commas.')
    .optional()
    .describe('The OAuth scopes to ask for, separated by spaces or commas'),
};

export type AuthOverride = z.output<z.ZodObject<typeof overrideFields>>;

type Detail = Exclude<keyof AuthOverride, 'auth'>;

/** The values of `auth` with which each of the other fields has a use. */
const USES: [Detail, string[]][] = [
  ['key_name', ['header', 'query']],
  ['key_prefix', ['header']],
  ['authorize_url', ['oauth']],
  ['token_url', ['oauth', 'client_credentials']],
  ['scopes', ['oauth', 'client_credentials']],
];

export function scopesIn(text: string | undefined): string[] | undefined {
  return text?.split(/[ ,]+/).filter(Boolean);
}

export function refuseStrayFields(given: AuthOverride): void {
  for (const [field, kinds] of USES) {
    if (given[field] !== undefined && !kinds.includes(given.auth ?? ''))
      throw invalidField(
        field,
        `has no effect unless auth is ${kinds.join(' or ')}. Set that, or remove it.`,
      );
  }
}

/** Undefined if the admin named no way to connect. */
export function authFrom(given: AuthOverride & { keptAuth?: AuthMethod[] }): AuthMethod[] | undefined {
  const { auth, key_prefix } = given;
  const needed = (field: Detail): string => {
    const value = given[field];
    if (value === undefined) throw invalidField(field, `is missing. Add it, since auth is ${auth}.`);
    return value;
  };
  const scopes = scopesIn(given.scopes) ?? [];
  switch (auth) {
    case undefined:
      return given.keptAuth;
    case 'none':
      return [{ scheme: 'NO_AUTH' }];
    case 'bearer':
      return [{ scheme: 'BEARER_TOKEN', directions: 'Get an access token from the app.' }];
    case 'basic':
      return [{ scheme: 'BASIC', directions: 'Use a user name and password of the app.' }];
    case 'header':
    case 'query': {
      const key = { field: 'api_key', label: 'API key', in: auth, name: needed('key_name') };
      const keys = [{ ...key, ...(key_prefix && { prefix: withSeparator(key_prefix) }) }];
      return [{ scheme: 'API_KEY', directions: 'Get an API key from the app.', keys }];
    }
    case 'oauth':
      return [
        { scheme: 'OAUTH2', authorizeUrl: needed('authorize_url'), tokenUrl: needed('token_url'), scopes },
      ];
    case 'client_credentials':
      return [{ scheme: 'S2S_OAUTH2', tokenUrl: needed('token_url'), scopes }];
  }
}
