import { DAY } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import { TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { isHeld } from '../../base/work/claims.ts';

// A cell may take longer than its caller can wait. Its reply is then kept for a day, where any server can read it.

const topicOf = (id: string): string => `late_cells/${id}`;

export async function noteLateCell(
  { db, clock }: Parts<'db' | 'clock'>,
  cell: { id: string; tool_session_id: string; instance_id: string },
): Promise<void> {
  await db
    .insertInto('late_cells')
    .values({ ...cell, created_at: clock.now() })
    .execute();
}

export async function keepLateReply(
  { db, cipher, notifier }: Parts<'db' | 'cipher' | 'notifier'>,
  id: string,
  reply: unknown,
): Promise<void> {
  const sealed_reply = cipher.seal(JSON.stringify(reply), `late_cells/${id}`);
  await db.updateTable('late_cells').set({ sealed_reply }).where('id', '=', id).execute();
  notifier.notify(topicOf(id));
}

/** Undefined if it is still running when `patience` aborts. */
export async function awaitLateReply<Reply>(
  { db, cipher, notifier }: Parts<'db' | 'cipher' | 'notifier'>,
  toolSessionId: string,
  id: string,
  patience: AbortSignal,
): Promise<Reply | undefined> {
  for await (const _ of notifier.watch(topicOf(id), patience)) {
    const cell = await db
      .selectFrom('late_cells')
      .select(['sealed_reply', isHeld('late_cells.instance_id').as('is_held')])
      .where((row) => row.and({ id, tool_session_id: toolSessionId }))
      .executeTakeFirst();
    if (!cell) {
      throw new TollgateError(
        'not_found',
        'This session has no such cell: each is kept for a day. To run new code, leave out cell_id.',
      );
    }
    if (cell.sealed_reply) return readJson(cipher.open(cell.sealed_reply, `late_cells/${id}`));
    if (!cell.is_held) {
      throw new TollgateError(
        'sandbox_unavailable',
        'Its server stopped before the cell finished. Check what it did before repeating it.',
      );
    }
  }
  return undefined;
}

export async function forgetLateCells({ db, clock }: Parts<'db' | 'clock'>): Promise<void> {
  await sweep(db, 'late_cells', (rows) => rows.where('created_at', '<=', clock.now() - DAY));
}
