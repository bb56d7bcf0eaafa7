import { sql } from 'kysely';
import { MINUTE } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { problemIn, storedProblem } from '../../base/problem.ts';
import type { ApprovalRow } from './rows.ts';

// An approval only permits a call. These functions record what then happened to the call.

type OutcomeParts = Parts<'approvalJournal' | 'clock'>;

/** An app's error can quote a whole reply. */
const MESSAGE_LENGTH = 1000;
/** Longer than any app is waited for. Should an answer come after all, it is still recorded. */
const LOST_AFTER_MS = 10 * MINUTE;

interface Cause {
  code: string;
  message: string;
}

/** Records why an approved call has not run yet. The call may still run, so the approval stays open. */
export async function noteObstacle(parts: OutcomeParts, approval: ApprovalRow, cause: Cause): Promise<void> {
  if (problemIn(approval.problem)?.code === cause.code) return;
  await announce(parts, approval, 'waiting', { outcome: 'waiting', cause });
}

/** Records how a call that was sent went. */
export async function noteResult(
  parts: OutcomeParts & Parts<'log'>,
  approval: ApprovalRow,
  result: unknown,
): Promise<void> {
  const change: Change =
    result instanceof TollgateError ? { outcome: 'failed', cause: result } : { outcome: 'succeeded' };
  // The app has acted, so the caller must hear its answer even if this cannot be stored.
  await announce(parts, approval, undefined, change).catch((err) =>
    parts.log.error({ err, approval: approval.id }, "could not record an approved call's outcome"),
  );
}

/** Closes an approval that was given and never used. */
export function noteNeverRan(parts: OutcomeParts, approval: Subject, cause: Cause): Promise<void> {
  return announce(parts, approval, 'waiting', { outcome: 'not_run', cause });
}

/** Marks the outcome as unknown for calls whose server died while waiting for the app. */
export async function noteLostCalls(parts: OutcomeParts & Parts<'db'>): Promise<void> {
  const lost = await parts.db
    .selectFrom('approvals')
    .select(['id', 'workspace_id', 'owner_id'])
    .where('outcome', '=', sql.lit('running' as const))
    .where('used_at', '<=', parts.clock.now() - LOST_AFTER_MS)
    .execute();
  const cause = {
    code: 'server_stopped',
    message: 'It was sent, but its answer was never recorded. Check in the app whether it took effect.',
  };
  for (const approval of lost) await announce(parts, approval, 'running', { outcome: 'unknown', cause });
}

type Subject = Pick<ApprovalRow, 'id' | 'workspace_id' | 'owner_id'>;

interface Change {
  outcome: ApprovalRow['outcome'];
  cause?: Cause;
}

async function announce(
  { approvalJournal, clock }: OutcomeParts,
  approval: Subject,
  onlyFrom: ApprovalRow['outcome'] | undefined,
  { outcome, cause }: Change,
): Promise<void> {
  const message = cause?.message.slice(0, MESSAGE_LENGTH).toWellFormed() ?? '';
  const problem = cause ? storedProblem({ code: cause.code, message }, clock.now()) : null;
  await approvalJournal.record(approval, 'approval.outcome', (trx) =>
    trx
      .updateTable('approvals')
      .set({ outcome, problem, ...(outcome === 'not_run' && { open_for: null }) })
      .where((row) => row.and({ id: approval.id, ...(onlyFrom && { outcome: onlyFrom }) }))
      .returningAll()
      .executeTakeFirst(),
  );
}
