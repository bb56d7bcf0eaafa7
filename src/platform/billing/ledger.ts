import type { Database } from '../../base/database/database.ts';
import type { LedgerRow } from '../../base/database/tables.ts';
import { invalidField } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { toMicros } from '../../base/money.ts';

/** Well within the whole numbers that JavaScript adds exactly. */
const MAX_BALANCE_USD = 1_000_000_000;

interface Credit {
  workspaceId: string;
  micros: number;
  description: string;
}

interface Charge {
  workspaceId: string;
  kind: Exclude<LedgerRow['kind'], 'credit'>;
  subjectId: string;
  /** All that the subject has cost so far, and not only what is new. */
  totalMicros: number;
  description: string;
}

/**
 * Charges what the ledger does not yet hold of a running total. Repeating it charges nothing, so a charge settles
 * once however often a crash makes us try. Call it in a transaction that is on disk when it ends: `durably`.
 */
export async function settleCharge(trx: Database, charge: Charge, now: number): Promise<void> {
  const { workspaceId: workspace_id, kind, subjectId: subject_id, totalMicros, description } = charge;
  // This locks the balance, so that two servers cannot both find the same part unsettled.
  await move(trx, workspace_id, 0);
  const { settled } = await trx
    .selectFrom('ledger')
    .select(({ fn }) => fn.sum('amount_micros').as('settled'))
    .where((row) => row.and({ subject_id, kind }))
    .executeTakeFirstOrThrow();
  const owed = totalMicros + Number(settled ?? 0);
  if (owed <= 0) return;
  await append(trx, { workspace_id, kind, subject_id, amount_micros: -owed, description, created_at: now });
}

/** Call it in a transaction, as `settleCharge`. */
export async function addCredit(trx: Database, credit: Credit, now: number): Promise<LedgerRow> {
  const { workspaceId: workspace_id, micros: amount_micros, description } = credit;
  if ((await move(trx, workspace_id, 0)) + amount_micros > toMicros(MAX_BALANCE_USD)) {
    throw invalidField('amount_usd', `would take the balance over $${MAX_BALANCE_USD}. Add less.`);
  }
  return append(trx, {
    workspace_id,
    kind: 'credit',
    subject_id: null,
    amount_micros,
    description,
    created_at: now,
  });
}

async function append(trx: Database, entry: Omit<LedgerRow, 'id' | 'balance_micros'>): Promise<LedgerRow> {
  const balance_micros = await move(trx, entry.workspace_id, entry.amount_micros);
  return trx
    .insertInto('ledger')
    .values({ ...entry, id: newId('txn'), balance_micros })
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function balanceOf(db: Database, workspaceId: string): Promise<number> {
  const row = await db
    .selectFrom('balances')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .executeTakeFirst();
  return row?.balance_micros ?? 0;
}

async function move(trx: Database, workspace_id: string, micros: number): Promise<number> {
  const { balance_micros } = await trx
    .insertInto('balances')
    .values({ workspace_id, balance_micros: micros })
    .onConflict((conflict) =>
      conflict
        .column('workspace_id')
        .doUpdateSet((row) => ({ balance_micros: row('balances.balance_micros', '+', micros) })),
    )
    .returning('balance_micros')
    .executeTakeFirstOrThrow();
  return balance_micros;
}
