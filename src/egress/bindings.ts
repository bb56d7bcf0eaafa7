import { z } from 'zod';
import { type Endpoint, endpointOf, formatEndpoint, hostMatcher, hostPattern } from '../base/hosts.ts';
import { isUnder, mayTraverseUp } from './paths.ts';

/** Tollgate's own servers have names under this domain, which no allow list or user's secret can reach. */
export const BUILT_IN_DOMAIN = 'tollgate.internal';

/** Headers that frame or route a request, and so cannot carry a secret. */
const RESERVED_HEADERS = /^(host|content-length|transfer-encoding|connection|proxy-.*)$/i;

export const credentialHeader = z
  .string()
  .refine(
    (name) => /^[\w-]+$/.test(name) && !RESERVED_HEADERS.test(name),
    'must be the name of a header that carries a credential, such as "x-api-key".',
  );

/** Where a placeholder becomes its real value. */
export const bindingSchema = z
  .strictObject({
    host: hostPattern.describe('Exact or *.suffix; port 443 unless given'),
    path: z
      .string()
      .refine(
        (path) => /^\/[!-~]*$/.test(path) && !/[?#*]/.test(path) && !mayTraverseUp(path),
        'must be a path prefix such as "/v1", with no query, wildcard or ".." part.',
      )
      .optional()
      .describe('A prefix, by whole segments'),
    methods: z
      .array(z.string().regex(/^[A-Za-z]+$/, 'must be an HTTP method such as "GET".'))
      .min(1)
      .optional(),
    header: credentialHeader.optional().describe('"authorization" if omitted'),
  })
  .meta({ id: 'Binding' });

export type Binding = z.output<typeof bindingSchema>;

export interface Scope {
  /** In lower case. */
  header: string;
  limitsPath: boolean;
  limitsMethods: boolean;
  coversHost(endpoint: Endpoint): boolean;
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
    coversHost: matchesHost,
    covers: (endpoint, method, path) =>
      matchesHost(endpoint) && isUnder(path, prefix) && (methods?.includes(method) ?? true),
  };
}

/** The binding to one URL and all that lies below it. */
export function bindingFor(url: URL, header?: string): Binding {
  const endpoint = endpointOf(url);
  return {
    host: endpoint.port === 443 ? endpoint.host : formatEndpoint(endpoint),
    path: url.pathname,
    header,
  };
}

export function isBuiltInHost(host: string): boolean {
  return host === BUILT_IN_DOMAIN || host.endsWith(`.${BUILT_IN_DOMAIN}`);
}

export function describeBinding(binding: Binding): string {
  const methods = binding.methods ? `${binding.methods.join('/').toUpperCase()} ` : '';
  return `${methods}${binding.host}${binding.path ?? ''} (header ${headerOf(binding)})`;
}

function headerOf({ header = 'authorization' }: Binding): string {
  return header.toLowerCase();
}
