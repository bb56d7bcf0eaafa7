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

const awsNames = (example: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z
    .array(z.string().regex(/^[a-z\d-]{1,64}$/, `must be a name such as "${example}".`))
    .min(1)
    .max(100)
    .optional();

const awsLimitsSchema = z.strictObject({
  services: awsNames('s3').describe('As they are named in a signature. Any, if omitted'),
  regions: awsNames('us-east-1').describe('Any, if omitted'),
  allow_minting: z.boolean().optional().describe('Also signs calls that give the sandbox real credentials'),
});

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
    query: z
      .string()
      .regex(/^[\w.~-]{1,100}$/, 'must be the name of a query parameter, such as "key".')
      .optional()
      .describe('In place of a header: the query parameter whose whole value it is'),
    in_path: z
      .boolean()
      .optional()
      .describe('In place of a header: it is the part of the path that follows the prefix'),
    aws: awsLimitsSchema.optional().describe('For AWS credentials, with which the proxy signs'),
  })
  .refine(
    ({ header, query, in_path, aws }) => [header, query, in_path, aws].filter(Boolean).length <= 1,
    'must have only one of header, query, in_path and aws. Add a binding for each place.',
  )
  .meta({ id: 'Binding' });

export type Binding = z.output<typeof bindingSchema>;

export interface Scope {
  binding: Binding;
  /** In lower case. Undefined if the value goes elsewhere. */
  header: string | undefined;
  limitsPath: boolean;
  limitsMethods: boolean;
  coversHost(endpoint: Endpoint): boolean;
  covers(endpoint: Endpoint, method: string, path: string): boolean;
  /** Whether it is for AWS credentials, and for this service in this region. */
  signs(service: string, region: string): boolean;
}

export function scopeOf(binding: Binding): Scope {
  const matchesHost = hostMatcher(binding.host, [443]);
  const prefix = (binding.path ?? '').replace(/\/+$/, '');
  const methods = binding.methods?.map((method) => method.toUpperCase());
  const { aws, in_path } = binding;
  // A value in the path can follow the prefix within one segment.
  const matchesPath = (path: string): boolean => (in_path ? path.startsWith(prefix) : isUnder(path, prefix));
  return {
    binding,
    header: headerOf(binding),
    limitsPath: prefix !== '',
    limitsMethods: methods !== undefined,
    coversHost: matchesHost,
    covers: (endpoint, method, path) =>
      matchesHost(endpoint) && matchesPath(path) && (methods?.includes(method) ?? true),
    signs: (service, region) =>
      aws !== undefined &&
      (aws.services?.includes(service) ?? true) &&
      (aws.regions?.includes(region) ?? true),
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
  return `${methods}${binding.host}${binding.path ?? ''} (${placeOf(binding)})`;
}

function placeOf(binding: Binding): string {
  const { query, in_path, aws } = binding;
  if (query) return `query parameter ${query}`;
  if (in_path) return 'next in the path';
  if (!aws) return `header ${headerOf(binding)}`;
  const limits = [
    aws.services && `for ${aws.services.join('/')}`,
    aws.regions && `in ${aws.regions.join('/')}`,
  ];
  return ['AWS signature', ...limits, aws.allow_minting && 'that may mint credentials']
    .filter(Boolean)
    .join(' ');
}

function headerOf({ header = 'authorization', query, in_path, aws }: Binding): string | undefined {
  return query || in_path || aws ? undefined : header.toLowerCase();
}
