import { durably } from '../../base/database/database.ts';
import { enqueue } from '../../webhooks/outbox.ts';
import type { Engine } from '../engine.ts';
import { NOT_REFRESHING } from './accounts.ts';
import type { AccountRow } from './rows.ts';

/** Marks an account as expired and tells its webhooks, unless it has got another credential meanwhile. */
export async function expire(engine: Engine, account: AccountRow, status_reason: string): Promise<void> {
  const { id, credential_version } = account;
  const now = engine.clock.now();
  const changes = { status: 'EXPIRED', status_reason, ...NOT_REFRESHING, updated_at: now } as const;
  const message = await engine.expiryMessageOf({ ...account, ...changes });
  await durably(engine.db, async (trx) => {
    const { numUpdatedRows } = await trx
      .updateTable('accounts')
      .set(changes)
      .where((row) => row.and({ id, credential_version, status: 'ACTIVE' }))
      .executeTakeFirst();
    if (numUpdatedRows > 0) await enqueue(trx, message, now);
  });
}
