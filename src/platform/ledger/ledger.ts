import type { Insertable } from 'kysely';
import type { Database } from '../../base/database/database.ts';
import { invalidField, notFound, TollgateError } from '../../base/errors.ts';
import { digest, newId } from '../../base/ids.ts';
import { toMicros } from '../../base/money.ts';
import type { Parts } from '../../base/parts.ts';
import type { LedgerRow } from './rows.ts';

/** Well within the whole numbers that JavaScript adds exactly. */
const MAX_BALANCE_USD = 1_000_000_000;

type NewEntry = Omit<Insertable<LedgerRow>, 'id' | 'balance_micros' | 'created_at'>;

interface Credit {
  workspaceId: string;
  micros: number;
  description: string;
  idempotencyKey: string | null;
}

interface Correction {
  workspaceId: string;
  entryId: string;
  /** What the entry should have been, without its sign. */
  micros: number;
  description: string | undefined;
}

interface Charge {
  workspaceId: string;
  kind: Exclude<LedgerRow['kind'], 'credit' | 'correction'>;
  subjectId: string;
  /** All that the subject has cost so far, and not only what is new. */
  totalMicros: number;
  /** The total is the latest, so if it is below what was charged, the difference is given back. */
  mayFall?: boolean;
  description: string;
}

/**
 * Charges what the ledger does not yet hold of a running total. Repeating it charges nothing, so a charge settles
 * once however often a crash makes us try. Call it in a transaction that is on disk when it ends: `durably`.
 */
export async function settleCharge(trx: Database, charge: Charge, now: number): Promise<void> {
  const { workspaceId: workspace_id, kind, subjectId: subject_id, totalMicros, description } = charge;
  // This locks the balance, so that two servers cannot both find the same part unsettled.
  await addToBalance(trx, workspace_id, 0);
  const { settled } = await trx
    .selectFrom('ledger')
    .select(({ fn }) => fn.sum('amount_micros').as('settled'))
    .where((row) => row.and({ subject_id, kind }))
    .executeTakeFirstOrThrow();
  const owed = totalMicros + Number(settled ?? 0);
  if (owed === 0 || (owed < 0 && !charge.mayFall)) return;
  // A total goes down when a tool call that was already charged turns out not to have been sent.
  const said = owed > 0 ? description : `${description}, taken back`;
  await append(trx, { workspace_id, kind, subject_id, amount_micros: -owed, description: said }, now);
}

/**
 * Call it in a transaction, like `settleCharge`. The idempotency key is stored in the entry itself, so a repeat finds
 * that entry however much later it comes, even after a crash.
 */
export async function addCredit(trx: Database, credit: Credit, now: number): Promise<LedgerRow> {
  const { workspaceId: workspace_id, micros: amount_micros, description, idempotencyKey } = credit;
  const hash = idempotencyKey ? digest(`${workspace_id} ${idempotencyKey}`) : null;
  await addToBalance(trx, workspace_id, 0);
  const first =
    hash &&
    (await trx.selectFrom('ledger').selectAll().where('idempotency_hash', '=', hash).executeTakeFirst());
  if (!first) {
    return append(
      trx,
      { workspace_id, kind: 'credit', amount_micros, description, idempotency_hash: hash },
      now,
    );
  }
  if (first.amount_micros === amount_micros && first.description === description) return first;
  throw new TollgateError(
    'idempotency_key_reused',
    `This Idempotency-Key was used for another credit, ${first.id}. Use a new key for each.`,
  );
}

/**
 * Adds the entry that brings an earlier one, with its corrections so far, to what it should have been. So repeating
 * it adds nothing, and returns the last correction. Call it in a transaction, as `settleCharge`.
 */
export async function correctEntry(trx: Database, correction: Correction, now: number): Promise<LedgerRow> {
  const { workspaceId: workspace_id, entryId: id, micros, description = `Correction of ${id}` } = correction;
  await addToBalance(trx, workspace_id, 0);
  const entries = trx.selectFrom('ledger').selectAll().where('workspace_id', '=', workspace_id);
  const entry = await entries.where('id', '=', id).executeTakeFirst();
  if (!entry) throw notFound('transaction', id);
  if (entry.kind === 'correction') {
    throw new TollgateError(
      'wrong_status',
      `${id} is itself a correction. Correct ${entry.subject_id} again instead.`,
    );
  }
  const earlier = await entries.where('subject_id', '=', id).orderBy('id').execute();
  const standing = earlier.reduce((sum, { amount_micros }) => sum + amount_micros, entry.amount_micros);
  const amount_micros = Math.sign(entry.amount_micros) * micros - standing;
  if (amount_micros !== 0) {
    return append(trx, { workspace_id, kind: 'correction', subject_id: id, amount_micros, description }, now);
  }
  const last = earlier.at(-1);
  if (last) return last;
  throw invalidField(
    'amount_usd',
    'is what that entry already has. Give the amount that it should have had.',
  );
}

async function append(trx: Database, entry: NewEntry, created_at: number): Promise<LedgerRow> {
  const balance_micros = await addToBalance(trx, entry.workspace_id, entry.amount_micros);
  if (entry.amount_micros > 0 && balance_micros > toMicros(MAX_BALANCE_USD)) {
    throw invalidField('amount_usd', `would take the balance over $${MAX_BALANCE_USD}. Add less.`);
  }
  return trx
    .insertInto('ledger')
    .values({ ...entry, id: newId('txn'), balance_micros, created_at })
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

/** Returns the new balance. Adding 0 only locks the balance. */
async function addToBalance(trx: Database, workspace_id: string, micros: number): Promise<number> {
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

/** For new work, and for a running deployment, which never finishes. Other running work may finish. */
export async function requireCredit(parts: Parts<'db' | 'pricing'>, workspaceId: string): Promise<void> {
  const refusal = await creditRefusal(parts, workspaceId);
  if (refusal) throw refusal;
}

export async function creditRefusal(
  parts: Parts<'db' | 'pricing'>,
  workspaceId: string,
): Promise<TollgateError | undefined> {
  if (!parts.pricing.require_credit || (await balanceOf(parts.db, workspaceId)) > 0) return undefined;
  return new TollgateError(
    'insufficient_credits',
    'This workspace has no credit left. The operator adds some with: tollgate billing credit USD',
  );
}
