import type { Database } from '../../../base/database/database.ts';
import { newId } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import type { Receipt } from './wire.ts';

/** Older receipts are deleted. A client then merges from the baseline again. */
const MAX_RECEIPTS = 50;

/** Where a session's files came from, and where its work has been taken. Newest first. */
export async function receiptsOf(
  db: Database,
  sessionId: string,
): Promise<(Receipt & { person_id: string | null })[]> {
  const rows = await db
    .selectFrom('receipts')
    .select(['kind', 'place', 'snapshot', 'is_partial', 'commits', 'writing_times', 'selection', 'person_id'])
    .where('session_id', '=', sessionId)
    .orderBy('id', 'desc')
    .execute();
  return rows.map((row) => ({
    ...row,
    is_partial: row.is_partial === 1,
    commits: readJson(row.commits),
    writing_times: readJson(row.writing_times),
    selection: row.selection === null ? undefined : readJson(row.selection),
  }));
}

/**
 * A client reads and writes the folders that receipts name, so it gets only those of its own person. Of another's, it
 * learns only which commit the session began at.
 */
export async function receiptsFor(
  db: Database,
  sessionId: string,
  personId: string | null,
): Promise<Receipt[]> {
  return (await receiptsOf(db, sessionId)).flatMap(({ person_id, ...receipt }) => {
    if (person_id === personId) return receipt;
    if (receipt.kind !== 'origin') return [];
    const selection = receipt.selection && { ...receipt.selection, include: [] };
    return { ...receipt, place: "someone else's folder", selection };
  });
}

/** Replaces any receipt of the same kind and place. */
export async function saveReceipt(
  trx: Database,
  session_id: string,
  person_id: string | null,
  receipt: Receipt,
): Promise<void> {
  const row = {
    ...receipt,
    session_id,
    person_id,
    is_partial: receipt.is_partial ? (1 as const) : (0 as const),
    commits: JSON.stringify(receipt.commits),
    writing_times: JSON.stringify(receipt.writing_times),
    selection: receipt.selection ? JSON.stringify(receipt.selection) : null,
    id: newId('rcpt'),
  };
  await trx
    .insertInto('receipts')
    .values(row)
    .onConflict((conflict) => conflict.columns(['session_id', 'kind', 'place']).doUpdateSet(row))
    .execute();
  for (const { kind, place } of (await receiptsOf(trx, session_id)).slice(MAX_RECEIPTS)) {
    await trx
      .deleteFrom('receipts')
      .where((old) => old.and({ session_id, kind, place }))
      .execute();
  }
}
