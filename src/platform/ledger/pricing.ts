import { z } from 'zod';
import { usdAmount } from '../../base/money.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    pricing: Pricing;
  }
}

export const toolCallCap = z.int().min(0);

/** The `[pricing]` table of tollgate.toml. */
export const pricingSchema = z
  .strictObject({
    tool_call_usd_per_1k: usdAmount.default(0.5).describe('Dollars for a thousand tool calls'),
    tool_call_cap: toolCallCap.default(5000).describe('The tool calls after which a session pauses'),
    sandbox_usd_per_hour: usdAmount.default(0.1).describe('Dollars for an hour of sandbox time'),
    require_credit: z.boolean().default(false).describe('Starts nothing in a workspace that has no credit'),
  })
  .describe('What sessions are charged');

type Pricing = z.output<typeof pricingSchema>;
