import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { findRow } from '../../base/database/queries.ts';
import { notFound } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { timestamp } from '../../base/wire.ts';
import { argumentsOf } from '../calls/arguments.ts';
import { adminRoute, jsonObject } from './wire.ts';

const LEVELS = { succeeded: 'info', failed: 'error', refused: 'error', unknown: 'warn' } as const;

const logSchema = z.object({
  id: z.string(),
  timestamp,
  type: z.literal('tool.execution'),
  status: z.enum(['success', 'failed']).describe('metadata.outcome also tells refused and unknown apart'),
  level: z.enum(['info', 'error', 'warn']),
  metadata: jsonObject,
  metrics: jsonObject,
  parent: z.null(),
  timings: z.object({ start_time: z.int(), end_time: z.int() }).optional(),
  context: z.object({ session_id: z.string().optional() }),
  source: z.object({}),
  data: jsonObject.describe('The arguments, while they are kept. The record holds no results'),
});

/** A recorded call, in the form that the SDK's `logs.get` reads. */
export function logRoute({ db, cipher }: Parts<'db' | 'cipher'>) {
  return adminRoute({
    method: 'GET',
    path: '/logs/tool_execution/{id}',
    name: 'getToolExecutionLog',
    summary: 'Show the call that a log_id names',
    reply: logSchema,
    async handle({ caller, params: { id } }): Promise<z.infer<typeof logSchema>> {
      const call = await findRow(db, 'tool_calls', { id, workspace_id: caller.workspaceId });
      if (!call) throw notFound('log', id);
      const { created_at, duration_ms, outcome, code, user_id } = call;
      return {
        id,
        timestamp: isoTime(created_at),
        type: 'tool.execution',
        status: outcome === 'succeeded' ? 'success' : 'failed',
        level: LEVELS[outcome],
        metadata: {
          tool: { slug: call.tool },
          toolkit: { slug: call.toolkit },
          ...{ user_id, connected_account_id: call.account_id, outcome, code },
        },
        metrics: { duration_ms },
        parent: null,
        timings:
          duration_ms === null ? undefined : { start_time: created_at, end_time: created_at + duration_ms },
        context: { session_id: call.tool_session_id ?? undefined },
        source: {},
        data: { arguments: argumentsOf(cipher, call)?.arguments },
      };
    },
  });
}
