import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { durably } from '../../base/database/database.ts';
import { toMicros, toUsd, usdAmount } from '../../base/money.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { displayName, timestamp } from '../../base/wire.ts';
import { ADMINS, OPERATORS, route } from '../../tenancy/route.ts';
import { resolveWorkspaceId, workspaceIdField as workspace_id } from '../../tenancy/workspaces.ts';
import { addCredit, balanceOf, correctEntry } from '../ledger/ledger.ts';
import type { LedgerRow } from '../ledger/rows.ts';
import { usageRoutes } from './daily-usage.ts';

const balanceSchema = z
  .object({
    object: z.literal('balance'),
    workspace_id: z.string(),
    balance_usd: z.number().describe('Credits less charges. It can be below zero'),
    require_credit: z.boolean().describe('New work needs a balance above zero'),
  })
  .meta({ id: 'Balance' });

const transactionSchema = z
  .object({
    id: z.string(),
    object: z.literal('transaction'),
    workspace_id: z.string(),
    kind: z.enum(['credit', 'sandbox', 'tool_calls', 'training_job', 'deployment', 'correction']),
    subject_id: z
      .string()
      .nullable()
      .describe(
        'The session, job or deployment that was charged for. For a correction, the transaction that it corrects',
      ),
    amount_usd: z.number().describe('Above zero for a credit, below for a charge'),
    balance_usd: z.number().describe('After this transaction'),
    description: z.string(),
    created_at: timestamp,
  })
  .meta({ id: 'Transaction' });

export type Balance = z.infer<typeof balanceSchema>;
export type Transaction = z.infer<typeof transactionSchema>;

export function billingRoutes(parts: Parts<'db' | 'catalogs' | 'clock' | 'pricing'>) {
  const { db, clock, pricing } = parts;
  return [
    route({
      method: 'GET',
      path: '/v1/billing/balance',
      name: 'getBalance',
      summary: "Show a workspace's balance",
      keys: ADMINS,
      query: z.strictObject({ workspace_id }),
      reply: balanceSchema,
      async handle({ caller, query }) {
        const id = await resolveWorkspaceId(db, caller, query.workspace_id);
        return {
          object: 'balance' as const,
          workspace_id: id,
          balance_usd: toUsd(await balanceOf(db, id)),
          require_credit: pricing.require_credit,
        };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/billing/transactions',
      name: 'listTransactions',
      summary: "List a workspace's credits and charges, newest first",
      keys: ADMINS,
      query: pageQuery.extend({ workspace_id, subject_id: z.string().optional() }),
      reply: listOf(transactionSchema),
      async handle({ caller, query }) {
        const { subject_id } = query;
        const id = await resolveWorkspaceId(db, caller, query.workspace_id);
        const all = db.selectFrom('ledger').selectAll().where('workspace_id', '=', id);
        const wanted = subject_id === undefined ? all : all.where('subject_id', '=', subject_id);
        return mapList(await newestFirst(wanted, query), present);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/billing/credits',
      name: 'addCredit',
      summary: 'Add credit to a workspace',
      keys: OPERATORS,
      body: z.strictObject({
        amount_usd: usdAmount.min(toUsd(1)),
        workspace_id,
        description: displayName.default('Credit'),
      }),
      status: 201,
      reply: transactionSchema,
      idempotency: 'by the handler',
      async handle({ caller, body, request }) {
        const credit = {
          workspaceId: await resolveWorkspaceId(db, caller, body.workspace_id),
          micros: toMicros(body.amount_usd),
          description: body.description,
          idempotencyKey: request.headers.get('idempotency-key'),
        };
        return present(await durably(db, (trx) => addCredit(trx, credit, clock.now())));
      },
    }),
    route({
      method: 'POST',
      path: '/v1/billing/transactions/{id}/corrections',
      name: 'correctTransaction',
      summary: 'Correct a credit or a charge with a further entry. Repeating it changes nothing',
      keys: OPERATORS,
      body: z.strictObject({
        amount_usd: usdAmount.describe('What it should have been, without a sign. 0 cancels it'),
        workspace_id,
        description: displayName.optional(),
      }),
      status: 201,
      reply: transactionSchema,
      async handle({ caller, params, body }) {
        const correction = {
          workspaceId: await resolveWorkspaceId(db, caller, body.workspace_id),
          entryId: params.id,
          micros: toMicros(body.amount_usd),
          description: body.description,
        };
        return present(await durably(db, (trx) => correctEntry(trx, correction, clock.now())));
      },
    }),
    ...usageRoutes(parts),
  ];
}

function present({ id, workspace_id, kind, subject_id, description, ...row }: LedgerRow): Transaction {
  return {
    id,
    object: 'transaction',
    workspace_id,
    kind,
    subject_id,
    amount_usd: toUsd(row.amount_micros),
    balance_usd: toUsd(row.balance_micros),
    description,
    created_at: isoTime(row.created_at),
  };
}
