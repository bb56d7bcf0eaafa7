import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { toUsd } from '../../base/money.ts';
import type { Parts } from '../../base/parts.ts';
import { timestamp } from '../../base/wire.ts';
import type { Stopwatches } from '../../base/work/instance.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { emailsOf } from '../../tenancy/people/people.ts';
import { type Emails, personFields, presentPersonId } from '../../tenancy/people/wire.ts';
import { RIGHTS, type Right, rightsAmong } from './access/rights.ts';
import { usageOf, usageSchema } from './cost/usage.ts';
import { leftOutSchema } from './files/wire.ts';
import { environmentOf } from './placeholders.ts';
import { isPrepared } from './preparation/turns.ts';
import type { RunRow, SessionRow } from './rows.ts';

export const sessionSchema = z
  .object({
    id: z.string(),
    object: z.literal('session'),
    ...personFields,
    has_personal_accounts: z.boolean().describe('Then only its person may work in it'),
    rights: z.array(z.enum(RIGHTS)).describe('What this key may do with it'),
    status: z.enum(['starting', 'idle', 'running', 'paused', 'ended', 'failed']),
    failure_code: z.string().nullable(),
    held_at: timestamp
      .nullable()
      .describe('When a person paused it or stopped its run. No run starts by itself until it is resumed'),
    is_held_by_admin: z
      .boolean()
      .describe('Then no member who is a person may work in it until it is resumed'),
    environment_id: z.string().nullable().describe('Null if it began with a file that is not saved'),
    environment_name: z.string(),
    environment_version: z.int().nullable(),
    image: z
      .string()
      .nullable()
      .describe("Its environment's image, with the digest that it had when the session began"),
    harness: z.string(),
    is_prepared: z.boolean().describe('False until its image, repositories and setup are in place'),
    keep_alive_minutes: z
      .number()
      .nullable()
      .describe('Null if each run and command has a sandbox of its own'),
    kept_since: timestamp.nullable().describe('When its kept sandbox started. Null while it has none'),
    tool_session_id: z.string().nullable(),
    tool_calls: z.int(),
    tool_call_cap: z.int(),
    tool_call_usd_per_1k: z.number(),
    sandbox_usd_per_hour: z.number(),
    budget_usd: z.number().nullable(),
    admin_budget_usd: z.number().nullable().describe('The most that a member who is a person may set'),
    usage: usageSchema,
    last_event_seq: z.int().describe('Stream from here to get only new events'),
    left_out: z
      .array(leftOutSchema)
      .optional()
      .describe('In the reply to an upload: what held a stored value'),
    created_at: timestamp,
    updated_at: timestamp,
  })
  .meta({ id: 'Session' });

export const runSchema = z
  .object({
    id: z.string(),
    object: z.literal('run'),
    session_id: z.string(),
    ...personFields,
    status: z.enum(['running', 'completed', 'failed', 'interrupted']),
    prompt: z.string(),
    output: z.string().nullable(),
    error: z.object({ code: z.string(), message: z.string() }).nullable(),
    created_at: timestamp,
    finished_at: timestamp.nullable(),
  })
  .meta({ id: 'Run' });

export type Session = z.infer<typeof sessionSchema>;
export type Run = z.infer<typeof runSchema>;

type ShowParts = Parts<'db' | 'instance'>;

/** Sessions as the caller sees them. */
export async function showSessions(
  { db, instance }: ShowParts,
  caller: Caller,
  rows: SessionRow[],
): Promise<Session[]> {
  const rightsIn = await rightsAmong(db, caller, rows);
  const emails = await emailsOf(
    db,
    rows.map(({ person_id }) => person_id),
  );
  return rows.map((session) => presentSession(session, instance, emails, rightsIn(session)));
}

export async function showSession(
  parts: ShowParts & Parts<'sessions'>,
  caller: Caller,
  id: string,
): Promise<Session> {
  const [session] = await showSessions(parts, caller, [await parts.sessions.get(caller.workspaceId, id)]);
  return session as Session;
}

function presentSession(
  session: SessionRow,
  stopwatches: Stopwatches,
  emails: Emails,
  rights: Right[],
): Session {
  const { name, harness, image = null, keep_alive_minutes = null } = environmentOf(session);
  return {
    id: session.id,
    object: 'session',
    ...presentPersonId(session.person_id, emails),
    has_personal_accounts: session.has_personal_accounts === 1,
    rights,
    status: session.status,
    failure_code: session.failure_code,
    held_at: isoTime(session.held_at),
    is_held_by_admin: session.is_held_by_admin === 1,
    environment_id: session.environment_id,
    environment_name: name,
    environment_version: session.environment_version,
    image,
    harness,
    is_prepared: isPrepared(session),
    keep_alive_minutes,
    kept_since: isoTime(session.kept_since),
    tool_session_id: session.tool_session_id,
    tool_calls: session.tool_calls,
    tool_call_cap: session.tool_call_cap,
    tool_call_usd_per_1k: toUsd(session.tool_call_micros_per_1k),
    sandbox_usd_per_hour: toUsd(session.sandbox_micros_per_hour),
    budget_usd: session.budget_micros === null ? null : toUsd(session.budget_micros),
    admin_budget_usd: session.admin_budget_micros === null ? null : toUsd(session.admin_budget_micros),
    usage: usageOf(session, stopwatches),
    last_event_seq: session.last_seq,
    created_at: isoTime(session.created_at),
    updated_at: isoTime(session.updated_at),
  };
}

export function presentRun({ id, session_id, status, prompt, output, ...run }: RunRow, emails: Emails): Run {
  return {
    id,
    object: 'run',
    session_id,
    ...presentPersonId(run.person_id, emails),
    status,
    prompt,
    output,
    error: run.error_code === null ? null : { code: run.error_code, message: run.error_message ?? '' },
    created_at: isoTime(run.created_at),
    finished_at: isoTime(run.finished_at),
  };
}
