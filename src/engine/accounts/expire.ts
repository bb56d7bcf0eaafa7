import { durably } from '../../base/database/database.ts';
import type { Parts } from '../../base/parts.ts';
import { enqueue } from '../../webhooks/outbox.ts';
import { NOT_REFRESHING } from './accounts.ts';
import type { AccountRow } from './rows.ts';

/** Marks an account as expired and tells its webhooks, unless it has got another credential meanwhile. */
export async function expire(
  parts: Parts<'db' | 'clock' | 'expiryMessageOf'>,
  account: AccountRow,
  status_reason: string,
): Promise<void> {
  const { id, credential_version } = account;
  const now = parts.clock.now();
  const changes = { status: 'EXPIRED', status_reason, ...NOT_REFRESHING, updated_at: now } as const;
  const message = await parts.expiryMessageOf({ ...account, ...changes });
  await durably(parts.db, async (trx) => {
    const { numUpdatedRows } = await trx
      .updateTable('accounts')
      .set(changes)
      .where((row) => row.and({ id, credential_version, status: 'ACTIVE' }))
      .executeTakeFirst();
    if (numUpdatedRows > 0) await enqueue(trx, message, now);
  });
}
