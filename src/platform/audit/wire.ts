import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { readJson } from '../../base/json.ts';
import { timestamp } from '../../base/wire.ts';
import type { EgressRow } from './rows.ts';

export const egressEntrySchema = z
  .object({
    id: z.string(),
    object: z.literal('egress'),
    method: z.string().describe('CONNECT for a connection under network.tunnel'),
    host: z.string(),
    port: z.int(),
    path: z.string().describe('Without the query'),
    verdict: z.enum(['allowed', 'refused']),
    code: z.string().nullable().describe('Why it was refused, or that its host was unreachable'),
    status: z.int().nullable().describe('What the sandbox was answered. Null if it left first'),
    secrets: z.array(z.string()).describe('The names of those that were swapped in'),
    workload_id: z.string().nullable().describe('The training job or deployment that made it, if one did'),
    count: z
      .int()
      .nullable()
      .describe(
        'Null for one request. Past limits.audit_bytes, how many such requests a day had; it then has no path or status',
      ),
    created_at: timestamp,
  })
  .meta({ id: 'EgressEntry' });

export type EgressEntry = z.infer<typeof egressEntrySchema>;

export function presentEgress({ id, owner_id: _, secrets, created_at, ...request }: EgressRow): EgressEntry {
  return { id, object: 'egress', ...request, secrets: readJson(secrets), created_at: isoTime(created_at) };
}
