import { z } from 'zod';

const days = z.number().positive().max(100_000);

/** The `[retention]` table of tollgate.toml. What has no default is kept for ever. */
export const retentionSchema = z.strictObject({
  transcript_days: days.optional(),
  approval_days: days.optional(),
  audit_days: days.default(30),
  compute_log_days: days.default(30),
  delivery_days: days.default(30),
  // An event's key must outlast a trigger's repeats of it. A calendar's can go on for 28 days.
  trigger_days: days
    .min(30, 'must be at least 30, or an event that an app repeats could start a second run.')
    .default(30),
});

export type Retention = z.output<typeof retentionSchema>;
