import { z } from 'zod';

const days = z.number().positive().max(100_000);

/** The `[retention]` table of tollgate.toml. What has no default is kept for ever. */
export const retentionSchema = z
  .strictObject({
    transcript_days: days.optional().describe('What was said in a session, from its end. For ever if unset'),
    approval_days: days.optional().describe('A closed approval, from its expiry. For ever if unset'),
    history_days: days.optional().describe('Who changed which setting. For ever if unset'),
    call_days: days.default(400).describe('The record of a tool call'),
    call_argument_days: days.default(30).describe("A recorded tool call's arguments"),
    audit_days: days.default(30).describe('The log of each request that a sandbox makes'),
    compute_log_days: days
      .default(30)
      .describe("After this long at rest, a job's or deployment's log is cut to its last lines"),
    delivery_days: days.default(30).describe('A webhook delivery that has succeeded or been given up'),
    // An event's key must outlast a trigger's repeats of it. A calendar's can go on for 28 days.
    trigger_days: days
      .min(30, 'must be at least 30, or an event that an app repeats could start a second run.')
      .default(30)
      .describe("Apps' events, and the history of triggers"),
  })
  .describe('How long records are kept');

export type Retention = z.output<typeof retentionSchema>;
