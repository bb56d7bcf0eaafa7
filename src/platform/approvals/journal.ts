import type { Database } from '../../base/database/database.ts';
import type { Parts } from '../../base/parts.ts';
import type { ApprovalJournal } from '../../engine/approvals/journal.ts';
import type { ApprovalRow } from '../../engine/approvals/rows.ts';
import { type Approval, emailsOnApprovals, presentApproval } from '../../engine/approvals/wire.ts';
import { publish } from '../../webhooks/outbox.ts';
import type { SessionStore } from '../sessions/store.ts';

/** A session's approvals go in its transcript, and from there to webhooks. The others go straight to webhooks. */
export function approvalJournal(
  { db, cipher, clock }: Parts<'db' | 'cipher' | 'clock'>,
  sessions: SessionStore,
): ApprovalJournal {
  const present = async (trx: Database, row: ApprovalRow): Promise<Approval> =>
    presentApproval(cipher, row, await emailsOnApprovals(trx, [row]));
  return {
    record({ workspace_id: workspaceId, owner_id }, type, write) {
      if (owner_id) {
        return sessions.change(owner_id, async (change) => {
          const row = await write(change.trx, change.session);
          if (row) change.emit({ type, data: await present(change.trx, row) });
          return row;
        });
      }
      return db.transaction().execute(async (trx) => {
        const row = await write(trx);
        if (row)
          await publish(trx, { workspaceId, type, data: await present(trx, row) }, clock.now(), cipher);
        return row;
      });
    },
  };
}
