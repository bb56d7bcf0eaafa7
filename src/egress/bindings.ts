import { z } from 'zod';
import { type Endpoint, hostMatcher, hostPattern } from '../base/hosts.ts';
import { isUnder, mayClimb } from './paths.ts';

/** Headers that frame or route a request, and so cannot carry a secret. */
const RESERVED_HEADERS = /^(host|content-length|transfer-encoding|connection|proxy-.*)$/i;

/** Where a placeholder becomes its real value. */
export const bindingSchema = z
  .strictObject({
    host: hostPattern.describe('Exact or *.suffix; port 443 unless given'),
    path: z
      .string()
      .refine(
        (path) => /^\/[!-~]*$/.test(path) && !/[?#*]/.test(path) && !mayClimb(path),
        'must be a path prefix such as "/v1", with no query, wildcard or ".." part.',
      )
      .optional()
      .describe('A prefix, by whole segments'),
    methods: z
      .array(z.string().regex(/^[A-Za-z]+$/, 'must be an HTTP method such as "GET".'))
      .min(1)
      .optional(),
    header: z
      .string()
      .refine(
        (name) => /^[\w-]+$/.test(name) && !RESERVED_HEADERS.test(name),
        'must be the name of a header that carries a credential, such as "x-api-key".',
      )
      .optional()
      .describe('"authorization" if omitted'),
  })
  .meta({ id: 'Binding' });

export type Binding = z.output<typeof bindingSchema>;

export interface Scope {
  /** In lower case. */
  header: string;
  limitsPath: boolean;
  limitsMethods: boolean;
  covers(endpoint: Endpoint, method: string, path: string): boolean;
}

export function scopeOf(binding: Binding): Scope {
  const matchesHost = hostMatcher(binding.host, [443]);
  const prefix = (binding.path ?? '').replace(/\/+$/, '');
  const methods = binding.methods?.map((method) => method.toUpperCase());
  return {
    header: headerOf(binding),
    limitsPath: prefix !== '',
    limitsMethods: methods !== undefined,
    covers: (endpoint, method, path) =>
      matchesHost(endpoint) && isUnder(path, prefix) && (methods?.includes(method) ?? true),
  };
}

export function describeBinding(binding: Binding): string {
  const methods = binding.methods ? `${binding.methods.join('/').toUpperCase()} ` : '';
  return `${methods}${binding.host}${binding.path ?? ''} (header ${headerOf(binding)})`;
}

function headerOf({ header = 'authorization' }: Binding): string {
  return header.toLowerCase();
}
