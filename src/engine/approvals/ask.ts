import { HOUR, SECOND } from '../../base/clock.ts';
import { lock } from '../../base/database/database.ts';
import { findRow, updateRows } from '../../base/database/queries.ts';
import { TollgateError } from '../../base/errors.ts';
import { digest, newId } from '../../base/ids.ts';
import { canonical } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { nameInApp } from '../accounts/accounts.ts';
import type { AccountRow } from '../accounts/rows.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { approvalTopic, getApproval } from './approvals.ts';
import { sealArguments } from './arguments.ts';
import { noteNeverRan, noteObstacle } from './outcome.ts';
import type { ApprovalRow } from './rows.ts';

export type AskParts = Parts<
  'db' | 'approvalJournal' | 'cipher' | 'clock' | 'limits' | 'notifier' | 'publicUrl'
>;

/** An agent in a loop must not hide an important request among hundreds of others. */
const MAX_OPEN = 200;
/** An endpoint's user learns of an approval only from the reply. So the first call waits briefly, and a repeat in full. */
const FIRST_WAIT_AT_ENDPOINT_SECONDS = 3;

interface Call {
  tool: string;
  account: AccountRow | undefined;
  arguments: unknown;
  /** Told which approval holds the call, whatever comes of it. */
  onHeld(approvalId: string): void;
}

/** Returns the approval for exactly this call once a person has given it. Throws if they deny it, or take too long. */
export async function awaitApproval(parts: AskParts, session: ToolSession, call: Call): Promise<ApprovalRow> {
  let { approval, isNew } = await findOrAsk(parts, session, call);
  call.onHeld(approval.id);
  const mostSeconds = isNew && session.endpoint ? FIRST_WAIT_AT_ENDPOINT_SECONDS : Number.POSITIVE_INFINITY;
  const timeout = AbortSignal.timeout(
    Math.ceil(Math.min(parts.limits.approval_wait_seconds, mostSeconds) * SECOND),
  );
  const until = AbortSignal.any([timeout, session.request?.signal ?? timeout]);
  for await (const _ of parts.notifier.watch(approvalTopic(approval.id), until)) {
    approval = await getApproval(parts, session.workspaceId, approval.id);
    if (approval.status !== 'pending') break;
  }

  const { id, status, reason, tool } = approval;
  if (status === 'approved') return approval;
  if (status === 'pending') {
    throw new TollgateError(
      'approval_pending',
      `${tool} has not run: it waits for a person's approval (${id}). ${whatToDo(parts, session, approval)}`,
    );
  }
  await parts.db.updateTable('approvals').set({ open_for: null }).where('id', '=', id).execute();
  const why =
    status === 'expired'
      ? 'Nobody decided on it in time.'
      : `A person denied it${reason ? `: ${reason}` : '.'}`;
  throw new TollgateError(
    'approval_denied',
    `${tool} has not run. ${why} Do not try to get the same done another way.`,
  );
}

function whatToDo(
  { publicUrl }: Parts<'publicUrl'>,
  session: ToolSession,
  { id, run_id }: ApprovalRow,
): string {
  // An application's own users cannot sign in here, so they get no link.
  if (session.endpoint || (session.mcpClient && !session.ownerId && session.userId === session.workspaceId)) {
    return `Give the user this link: ${publicUrl}/approval/${id} Once they have approved, repeat exactly this call.`;
  }
  const later = run_id ? ' If you finish first, you will be told the decision.' : '';
  return `Go on with other work, and repeat exactly this call later.${later}`;
}

/** An approval covers one call, which is about to be sent. */
export async function markUsed({ db, clock }: Parts<'db' | 'clock'>, approval: ApprovalRow): Promise<void> {
  const { id, tool } = approval;
  const { numUpdatedRows } = await db
    .updateTable('approvals')
    .set({ open_for: null, used_at: clock.now(), outcome: 'running', problem: null })
    .where('id', '=', id)
    .where('open_for', 'is not', null)
    .where('expires_at', '>', clock.now())
    .executeTakeFirst();
  if (numUpdatedRows === 0n) {
    throw new TollgateError(
      'approval_denied',
      `The approval for ${tool} was used by an identical call, or has expired. This one has not run.`,
    );
  }
}

/** Undoes `markUsed`, for a call that was refused before it was sent. */
export async function markUnused(
  parts: Parts<'db' | 'approvalJournal' | 'clock'>,
  approval: ApprovalRow,
  refusal: TollgateError,
): Promise<void> {
  const { id, open_for, tool_session_id } = approval;
  const isAskedAgain = await parts.db.transaction().execute(async (trx) => {
    await lock(trx, `approvals/${tool_session_id}`);
    const newer = await trx
      .selectFrom('approvals')
      .select('id')
      .where('open_for', '=', open_for)
      .executeTakeFirst();
    const reopened = { open_for: newer ? null : open_for, used_at: null, outcome: 'waiting' } as const;
    await updateRows(trx, 'approvals', { id }, reopened);
    return newer !== undefined;
  });
  await (isAskedAgain ? noteNeverRan : noteObstacle)(parts, { ...approval, problem: null }, refusal);
}

async function findOrAsk(
  parts: AskParts,
  session: ToolSession,
  call: Call,
): Promise<{ approval: ApprovalRow; isNew: boolean }> {
  const { db, cipher, clock, limits } = parts;
  const { tool, account, arguments: args } = call;
  const open_for = digest(canonical([session.id, tool, account?.id, account?.connected_at, args]));
  const subject = { workspace_id: session.workspaceId, owner_id: session.ownerId };
  for (;;) {
    const known = await findRow(db, 'approvals', { open_for });
    if (known) return { approval: known, isNew: false };
    const id = newId('apr');
    const client_name = (await session.endpoint?.clientName(session.request?.headers)) ?? null;
    const asked = await parts.approvalJournal.record(subject, 'approval.requested', async (trx, owner) => {
      await lock(trx, `approvals/${session.id}`);
      const open = await trx
        .selectFrom('approvals')
        .select('id')
        .where('tool_session_id', '=', session.id)
        .where('open_for', 'is not', null)
        .execute();
      if (open.length >= MAX_OPEN) {
        throw new TollgateError(
          'approval_denied',
          `${tool} has not run: ${MAX_OPEN} calls of this session wait for approval already. Stop, and tell the user.`,
        );
      }
      return trx
        .insertInto('approvals')
        .values({
          ...{ id, ...subject, open_for, tool },
          run_id: owner?.run_id ?? null,
          person_id: owner ? owner.acting_person_id : session.personId,
          environment_name: session.endpoint?.environmentName ?? null,
          client_name,
          tool_session_id: session.id,
          account_id: account?.id ?? null,
          account_name: account?.alias ?? (account && nameInApp(account)) ?? null,
          sealed_arguments: sealArguments(cipher, id, args),
          status: 'pending',
          created_at: clock.now(),
          expires_at: clock.now() + limits.approval_hours * HOUR,
        })
        .onConflict((conflict) => conflict.doNothing())
        .returningAll()
        .executeTakeFirst();
    });
    if (asked) return { approval: asked, isNew: true };
  }
}
