import { z } from 'zod';
import { hostPattern, parseAuthority } from '../base/hosts.ts';
import { upstreamProxySchema } from '../credentials/upstream-proxy.ts';

const hostAndPort = z
  .string()
  .refine(
    (text) => parseAuthority(text)?.port !== undefined,
    'must be a host and a port, as in "example.com:443".',
  );

/** The `[outbound]` table of tollgate.toml. */
export const outboundSchema = z
  .strictObject({
    allow_private: z
      .array(hostPattern)
      .default([])
      .describe('Private hosts that an environment or a binding may name'),
    connect_to: z
      .record(hostAndPort, hostAndPort)
      .default({})
      .describe('From a host and port to those that are dialled in their place'),
    proxy: upstreamProxySchema.optional().describe('An upstream HTTP proxy'),
    no_proxy: z.array(hostPattern).default([]).describe('Hosts that are reached without that proxy'),
  })
  .refine(({ proxy, no_proxy }) => proxy || no_proxy.length === 0, {
    path: ['no_proxy'],
    error: 'has no effect without outbound.proxy. Set that, or remove this.',
  })
  .describe('How the server reaches other hosts');
