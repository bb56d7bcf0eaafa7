import type { Parts } from '../../base/parts.ts';
import type { ApprovalJournal } from '../../engine/approvals/journal.ts';
import { presentApproval } from '../../engine/approvals/wire.ts';
import { publish } from '../../webhooks/outbox.ts';
import type { SessionStore } from '../sessions/store.ts';

/** A session's approvals go in its transcript, and from there to webhooks. The others go straight to webhooks. */
export function approvalJournal(
  { db, cipher, clock }: Parts<'db' | 'cipher' | 'clock'>,
  sessions: SessionStore,
): ApprovalJournal {
  return {
    record({ workspace_id: workspaceId, owner_id }, type, write) {
      if (owner_id) {
        return sessions.change(owner_id, async (change) => {
          const row = await write(change.trx, change.session.run_id);
          if (row) change.emit({ type, data: presentApproval(cipher, row) });
          return row;
        });
      }
      return db.transaction().execute(async (trx) => {
        const row = await write(trx, null);
        if (row)
          await publish(trx, { workspaceId, type, data: presentApproval(cipher, row) }, clock.now(), cipher);
        return row;
      });
    },
  };
}
