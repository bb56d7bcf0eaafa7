import { z } from 'zod';
import { usdAmount } from '../../base/money.ts';

export const toolCallCap = z.int().min(0);

/** The `[pricing]` table of tollgate.toml. */
export const pricingSchema = z.strictObject({
  tool_call_usd_per_1k: usdAmount.default(0.5),
  tool_call_cap: toolCallCap.default(5000),
  sandbox_usd_per_hour: usdAmount.default(0.1),
  require_credit: z.boolean().default(false),
});

export type Pricing = z.output<typeof pricingSchema>;
