import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import { timestamp } from '../../base/wire.ts';
import { emailsOf } from '../../tenancy/people/people.ts';
import { emailField, personFields, presentPersonId } from '../../tenancy/people/wire.ts';
import { nameInApp } from '../accounts/accounts.ts';
import { argumentsOf } from './arguments.ts';
import type { ToolCallRow } from './rows.ts';
import { targetsOf } from './targets.ts';

const outcome = z.enum(['succeeded', 'failed', 'refused', 'unknown']);
const name = z.string().trim().min(1).optional();
const flag = z.stringbool().optional();
const time = z.iso
  .datetime({ offset: true, error: 'must be a time such as "2027-01-31T09:30:00Z".' })
  .optional();

export const callFilters = z.strictObject({
  person_id: name,
  person_email: emailField.optional().describe('Also finds someone who was removed'),
  toolkit: name,
  tool: name,
  session_id: name,
  account_id: name,
  user_id: z.string().min(1).optional(),
  target: name.describe('A whole name, such as acme/shop, in any case. Only writes have targets'),
  outcome: outcome.optional(),
  is_write: flag,
  has_unknown_target: flag,
  since: time.describe('At or after this time'),
  until: time.describe('Before this time'),
});

export type CallFilters = z.output<typeof callFilters>;

export const toolCallSchema = z
  .object({
    id: z.string().describe("Composio's API gives it as log_id"),
    object: z.literal('tool_call'),
    created_at: timestamp,
    tool: z.string(),
    toolkit: z.string().nullable().describe('Null if no toolkit has such a tool'),
    is_write: z.boolean().describe('False only if the tool is known to do nothing but read'),
    via: z.enum(['sandbox', 'workbench', 'mcp', 'api', 'hosted', 'mcp_server', 'git']),
    account_id: z.string().nullable(),
    account_name: z
      .string()
      .nullable()
      .describe('Its alias, or whose it is in the app. Null once it is deleted'),
    ...personFields,
    user_id: z.string().nullable(),
    key_id: z.string().nullable(),
    session_id: z.string().nullable(),
    run_id: z.string().nullable(),
    approval_id: z.string().nullable(),
    targets: z.array(z.object({ kind: z.string(), name: z.string() })).describe('Where a write went'),
    has_unknown_target: z.boolean().describe('It may have gone somewhere that its targets do not name'),
    arguments: z.unknown().describe('With no secret in them. Null once they have passed their retention'),
    arguments_cut: z.boolean().describe('They were too long to keep whole'),
    outcome: outcome.describe('Unknown while it is under way, or if it was sent and no answer came'),
    code: z.string().nullable().describe('Of the error'),
    duration_ms: z.int().nullable().describe('Null if it was never sent, or has not ended'),
    later_refusals: z.int().describe('How many more of this caller had this code, and were too many to keep'),
  })
  .meta({ id: 'ToolCallRecord' });

export type ToolCallRecord = z.infer<typeof toolCallSchema>;

export async function presentCalls(
  { db, cipher }: Parts<'db' | 'cipher'>,
  rows: ToolCallRow[],
): Promise<ToolCallRecord[]> {
  const emails = await emailsOf(
    db,
    rows.map(({ person_id }) => person_id),
  );
  const accountNames = await accountNamesOf({ db }, rows);
  return rows.map((row) => {
    const kept = argumentsOf(cipher, row);
    return {
      id: row.id,
      object: 'tool_call',
      created_at: isoTime(row.created_at),
      tool: row.tool,
      toolkit: row.toolkit,
      is_write: row.is_write === 1,
      via: row.via,
      account_id: row.account_id,
      account_name: accountNames.get(row.account_id) ?? null,
      ...presentPersonId(row.person_id, emails),
      user_id: row.user_id,
      key_id: row.key_id,
      session_id: row.session_id,
      run_id: row.run_id,
      approval_id: row.approval_id,
      targets: targetsOf(cipher, row),
      has_unknown_target: row.has_unknown_target === 1,
      arguments: kept?.arguments ?? null,
      arguments_cut: kept?.isCut ?? false,
      outcome: row.outcome,
      code: row.code,
      duration_ms: row.duration_ms,
      later_refusals: row.later_refusals,
    };
  });
}

async function accountNamesOf(
  { db }: Parts<'db'>,
  rows: ToolCallRow[],
): Promise<Map<string | null, string | undefined>> {
  const ids = [...new Set(rows.flatMap(({ account_id }) => account_id ?? []))];
  if (ids.length === 0) return new Map();
  const accounts = await db
    .selectFrom('accounts')
    .select(['id', 'alias', 'user_info'])
    .where('id', 'in', ids)
    .execute();
  return new Map(accounts.map((account) => [account.id, account.alias ?? nameInApp(account)]));
}
