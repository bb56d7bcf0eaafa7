import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { baseVersion } from '../../base/conflicts.ts';
import { readJson } from '../../base/json.ts';
import { toUsd, usdAmount } from '../../base/money.ts';
import { type Problem, problemIn, problemSchema } from '../../base/problem.ts';
import { timestamp } from '../../base/wire.ts';
import type { TriggerInstanceRow } from '../../engine/triggers/rows.ts';
import { type Emails, personFields, presentPersonId } from '../../tenancy/people/wire.ts';
import { toolCallCap } from '../ledger/pricing.ts';
import type { RunRow } from '../sessions/rows.ts';
import type { FiringRow, TriggerRow } from './rows.ts';

export const jsonObject = z.record(z.string(), z.unknown());

const environmentId = z.string().describe('Its id or name. Each run uses its latest version');
const prompt = z
  .string()
  .max(100_000)
  .regex(/\S/, 'must not be empty.')
  .describe("{{field}} stands for one of the event's fields");

const changesSchema = z.strictObject({
  environment_id: environmentId.optional(),
  prompt: prompt.optional(),
  account: z.string().optional().describe("The id or alias of the workspace's account to watch"),
  cron: z.string().trim().max(200).optional(),
  timezone: z.string().trim().max(100).optional().describe('Of `cron`. UTC by default'),
  max_concurrent_runs: z.int().min(1).max(1000).optional().describe('3 by default'),
  max_runs_per_hour: z.int().min(1).max(100_000).optional().describe('60 by default'),
  keep_session_minutes: z
    .int()
    .min(0)
    .max(43_200)
    .optional()
    .describe('How long a session may rest before it is ended, and its files deleted. 60 by default'),
  tool_call_cap: toolCallCap.nullish().describe('For each session'),
  budget_usd: usdAmount.min(0.0001).nullish().describe('For each session'),
});

export const updateSchema = changesSchema.extend({ base_version: baseVersion });

export const definitionSchema = changesSchema.extend({
  name: z
    .string()
    .regex(
      /^(?!trg_)[a-z\d][\w-]{0,63}$/i,
      'must be up to 64 letters, digits, "-" and "_", and not look like an id.',
    )
    .optional()
    .describe('Stands for the id in paths'),
  environment_id: environmentId,
  prompt,
  trigger_slug: z
    .string()
    .optional()
    .describe("An app's event, such as GITHUB_ISSUE_ADDED_EVENT. Or give `cron`"),
  trigger_config: jsonObject.optional(),
});

export type TriggerChanges = z.output<typeof updateSchema>;
export type TriggerDefinition = z.output<typeof definitionSchema>;

export const triggerSchema = z
  .object({
    id: z.string(),
    object: z.literal('trigger'),
    name: z.string(),
    ...personFields,
    version: z.int().describe('Goes up with each change of its settings'),
    status: z
      .enum(['active', 'failing', 'paused'])
      .describe('It is failing while it has an error, unless it is paused'),
    error: problemSchema.nullable().describe('Why it cannot start runs or poll at present. It keeps trying'),
    environment_id: z.string(),
    prompt: z.string(),
    trigger_slug: z.string().nullable(),
    trigger_config: jsonObject.nullable(),
    instance_id: z.string().nullable(),
    account_id: z.string().nullable(),
    last_polled_at: timestamp.nullable(),
    cron: z.string().nullable(),
    timezone: z.string().nullable(),
    next_tick_at: timestamp.nullable(),
    max_concurrent_runs: z.int(),
    max_runs_per_hour: z.int(),
    keep_session_minutes: z.int(),
    tool_call_cap: z.int().nullable(),
    budget_usd: z.number().nullable(),
    created_at: timestamp,
  })
  .meta({ id: 'Trigger' });

export const firingStatus = z.enum(['queued', 'started', 'dropped']);

export const firingSchema = z
  .object({
    id: z.string(),
    object: z.literal('firing'),
    status: firingStatus,
    error: problemSchema.nullable().describe('Why it was dropped'),
    session_id: z.string().nullable(),
    run_id: z.string().nullable(),
    run_status: z.string().nullable(),
    data: z.unknown().optional().describe('The event. Left out of lists'),
    created_at: timestamp,
    started_at: timestamp.nullable(),
  })
  .meta({ id: 'Firing' });

export type Trigger = z.infer<typeof triggerSchema>;
export type Firing = z.infer<typeof firingSchema>;

export function presentTrigger(
  trigger: TriggerRow,
  instance: TriggerInstanceRow | undefined,
  obstacle: Problem | undefined,
  emails: Emails,
): Trigger {
  const error = obstacle ?? problemIn(trigger.problem ?? instance?.problem);
  return {
    id: trigger.id,
    object: 'trigger',
    name: trigger.name,
    ...presentPersonId(trigger.person_id, emails),
    version: trigger.version,
    status: trigger.paused_at === null ? (error ? 'failing' : 'active') : 'paused',
    error,
    environment_id: trigger.environment_id,
    prompt: trigger.prompt,
    trigger_slug: instance?.slug ?? null,
    trigger_config: instance ? readJson(instance.config) : null,
    instance_id: trigger.instance_id,
    account_id: instance?.account_id ?? null,
    last_polled_at: isoTime(instance?.polled_at ?? null),
    cron: trigger.cron,
    timezone: trigger.timezone,
    next_tick_at: isoTime(trigger.next_tick_at),
    max_concurrent_runs: trigger.max_concurrent_runs,
    max_runs_per_hour: trigger.max_runs_per_hour,
    keep_session_minutes: trigger.keep_session_minutes,
    tool_call_cap: trigger.tool_call_cap,
    budget_usd: trigger.budget_micros === null ? null : toUsd(trigger.budget_micros),
    created_at: isoTime(trigger.created_at),
  };
}

export function presentFiring(
  firing: Omit<FiringRow, 'trigger_id' | 'sealed_data'> & { run_status: RunRow['status'] | null },
): Firing {
  const { id, status, session_id, run_id, run_status } = firing;
  return {
    id,
    object: 'firing',
    status,
    error: problemIn(firing.problem),
    session_id,
    run_id,
    run_status,
    created_at: isoTime(firing.created_at),
    started_at: isoTime(firing.started_at),
  };
}
