import { daysAgo } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import { findRow } from '../../base/database/queries.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import { noteLostCalls, noteNeverRan } from './outcome.ts';
import type { ApprovalRow } from './rows.ts';

const EXPIRED = { code: 'approval_expired', message: 'The approval expired before the call was repeated.' };
const SESSION_ENDED = { code: 'session_ended', message: 'Its session ended before the call was repeated.' };

export const approvalTopic = (id: string): string => `approvals/${id}`;

export interface Decision {
  status: 'approved' | 'denied';
  decided_by: string;
  decided_by_person_id: string | null;
  reason: string | null;
  /** Keeps the decision from starting a run. */
  run_id?: null;
}

export async function getApproval(parts: Parts<'db'>, workspaceId: string, id: string): Promise<ApprovalRow> {
  const approval = await findRow(parts.db, 'approvals', { id });
  if (approval?.workspace_id !== workspaceId) throw notFound('approval', id);
  return approval;
}

/** The first decision stands. Repeating it changes nothing, and is no error. */
export async function decide(
  parts: Parts<'db' | 'approvalJournal' | 'clock' | 'notifier'>,
  approval: ApprovalRow,
  decision: Decision,
): Promise<void> {
  const now = parts.clock.now();
  await parts.approvalJournal.record(approval, 'approval.decided', (trx) =>
    trx
      .updateTable('approvals')
      .set({ ...decision, decided_at: now, outcome: decision.status === 'approved' ? 'waiting' : null })
      .where((row) => row.and({ id: approval.id, status: 'pending' }))
      .where('expires_at', '>', now)
      .returningAll()
      .executeTakeFirst(),
  );
  parts.notifier.notify(approvalTopic(approval.id));
  const { status } = await getApproval(parts, approval.workspace_id, approval.id);
  if (status === decision.status) return;
  const state = status === 'pending' ? 'expired' : status;
  throw new TollgateError(
    'wrong_status',
    `This approval is ${state} already. The agent can ask again by repeating its call.`,
  );
}

type ChoreParts = Parts<'db' | 'approvalJournal' | 'clock' | 'retention'>;

export const approvalChores: Chore<ChoreParts>[] = [
  { name: 'engine', until: 'stopping', run: expireApprovals },
  { ...PRUNING, run: pruneApprovals },
];

/** Closes the approvals that have expired or whose tool session is gone, even if approved and never used. */
export async function expireApprovals(parts: Parts<'db' | 'approvalJournal' | 'clock'>): Promise<void> {
  const { db, clock } = parts;
  await noteLostCalls(parts);
  const due = await db
    .selectFrom('approvals')
    .leftJoin('tool_sessions', 'tool_sessions.id', 'tool_session_id')
    .select(['approvals.id', 'approvals.workspace_id', 'approvals.owner_id', 'tool_sessions.id as existing'])
    .where('open_for', 'is not', null)
    .where((row) => row('expires_at', '<=', clock.now()).or('tool_sessions.id', 'is', null))
    .execute();
  for (const { existing, ...approval } of due) {
    await parts.approvalJournal.record(approval, 'approval.decided', (trx) =>
      trx
        .updateTable('approvals')
        .set({ status: 'expired', open_for: null })
        .where((row) => row.and({ id: approval.id, status: 'pending' }))
        .returningAll()
        .executeTakeFirst(),
    );
    await noteNeverRan(parts, approval, existing ? EXPIRED : SESSION_ENDED);
    await db.updateTable('approvals').set({ open_for: null }).where('id', '=', approval.id).execute();
  }
}

async function pruneApprovals({ db, clock, retention }: ChoreParts, until: AbortSignal): Promise<void> {
  if (retention.approval_days === undefined) return;
  // Counted from the expiry, since an approval whose call was refused may be used again until then.
  const cutoff = daysAgo(clock, retention.approval_days);
  await sweep(
    db,
    'approvals',
    (rows) => rows.where('open_for', 'is', null).where('expires_at', '<=', cutoff),
    { until },
  );
}
