import { z } from 'zod';
import { HOUR, SECOND } from '../../../base/clock.ts';
import { toUsd } from '../../../base/money.ts';
import type { Stopwatches } from '../../../base/work/instance.ts';
import type { SessionRow } from '../rows.ts';

export const usageSchema = z
  .object({
    tool_calls: z.int(),
    tool_calls_usd: z.number(),
    sandbox_seconds: z.number(),
    sandbox_usd: z.number(),
    total_usd: z
      .number()
      .describe("Tool calls and sandbox time. The model's provider bills its tokens itself"),
    input_tokens: z.int(),
    output_tokens: z.int(),
    cache_read_tokens: z.int(),
    cache_write_tokens: z.int(),
  })
  .meta({ id: 'Usage' });

export type Usage = z.infer<typeof usageSchema>;
type Cost = Record<'toolCalls' | 'sandbox', number>;

/** What a session has used so far, at the prices that were fixed when it was made. */
export function usageOf(session: SessionRow, stopwatches: Stopwatches): Usage {
  const cost = costOf(session, stopwatches);
  return {
    tool_calls: session.tool_calls,
    tool_calls_usd: toUsd(cost.toolCalls),
    sandbox_seconds: sandboxMsOf(session, stopwatches) / SECOND,
    sandbox_usd: toUsd(cost.sandbox),
    total_usd: toUsd(cost.toolCalls + cost.sandbox),
    input_tokens: session.input_tokens,
    output_tokens: session.output_tokens,
    cache_read_tokens: session.cache_read_tokens,
    cache_write_tokens: session.cache_write_tokens,
  };
}

/** The budget covers sandbox time alone. */
export function isBudgetSpent(session: SessionRow, stopwatches: Stopwatches): boolean {
  return session.budget_micros !== null && costOf(session, stopwatches).sandbox >= session.budget_micros;
}

export function sandboxMsOf(
  { sandbox_ms, busy_on, busy_offset_ms }: SessionRow,
  stopwatches: Stopwatches,
): number {
  return Math.max(sandbox_ms, busy_offset_ms + stopwatches.elapsedOn(busy_on));
}

/** In micros. Only totals are rounded, so many small charges add up to the same as one large one. */
export function costOf(session: SessionRow, stopwatches: Stopwatches): Cost {
  return {
    toolCalls: Math.round((session.tool_calls * session.tool_call_micros_per_1k) / 1000),
    sandbox: Math.round((sandboxMsOf(session, stopwatches) * session.sandbox_micros_per_hour) / HOUR),
  };
}
