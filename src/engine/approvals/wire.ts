import { z } from 'zod';
import type { Cipher } from '../../base/cipher.ts';
import { isoTime } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { problemIn, problemSchema } from '../../base/problem.ts';
import { timestamp } from '../../base/wire.ts';
import { emailsOf } from '../../tenancy/people/people.ts';
import { type Emails, personFields, presentPersonId } from '../../tenancy/people/wire.ts';
import { argumentsOf } from './arguments.ts';
import type { ApprovalRow } from './rows.ts';

export const approvalStatus = z.enum(['pending', 'approved', 'denied', 'expired']);

export const approvalSchema = z.object({
  id: z.string(),
  object: z.literal('approval'),
  status: approvalStatus,
  session_id: z.string().nullable(),
  ...personFields,
  environment_name: z.string().nullable().describe("Set if the call came to that environment's MCP URL"),
  client_name: z.string().nullable().describe('The MCP client that called that URL'),
  tool_session_id: z.string(),
  tool_slug: z.string(),
  account_id: z.string().nullable(),
  account_name: z.string().nullable().describe('Its alias, or whose it is in the app'),
  arguments: z.unknown().describe('Exactly as the agent sent them'),
  outcome: z
    .enum(['waiting', 'running', 'succeeded', 'failed', 'not_run', 'unknown'])
    .nullable()
    .describe('What has become of the call. Null unless it is approved'),
  error: problemSchema.nullable().describe('Why it waits, failed or never ran'),
  reason: z.string().nullable(),
  decided_by: z.string().nullable().describe('The name of the key'),
  decided_by_person_id: z.string().nullable(),
  decided_by_email: z.string().nullable(),
  follow_up_run_id: z.string().nullable().describe('The run that told the agent, if its own had finished'),
  created_at: timestamp,
  decided_at: timestamp.nullable(),
  used_at: timestamp.nullable(),
  expires_at: timestamp,
});

export type Approval = z.infer<typeof approvalSchema>;

export function emailsOnApprovals(db: Database, rows: ApprovalRow[]): Promise<Emails> {
  return emailsOf(
    db,
    rows.flatMap((row) => [row.person_id, row.decided_by_person_id]),
  );
}

export function presentApproval(cipher: Cipher, row: ApprovalRow, emails: Emails): Approval {
  const { id, status, tool_session_id, account_id, account_name, reason, decided_by, follow_up_run_id } = row;
  return {
    id,
    object: 'approval',
    status,
    session_id: row.owner_id,
    ...presentPersonId(row.person_id, emails),
    environment_name: row.environment_name,
    client_name: row.client_name,
    tool_session_id,
    tool_slug: row.tool,
    account_id,
    account_name,
    arguments: argumentsOf(cipher, row),
    reason,
    decided_by,
    decided_by_person_id: row.decided_by_person_id,
    decided_by_email: emails.get(row.decided_by_person_id) ?? null,
    follow_up_run_id,
    outcome: row.outcome,
    error: problemIn(row.problem),
    created_at: isoTime(row.created_at),
    decided_at: isoTime(row.decided_at),
    used_at: isoTime(row.used_at),
    expires_at: isoTime(row.expires_at),
  };
}
