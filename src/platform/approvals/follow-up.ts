import type { SelectQueryBuilder } from 'kysely';
import type { Tables } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Chore } from '../../base/work/chores.ts';
import { argumentsOf } from '../../engine/approvals/arguments.ts';
import { noteObstacle } from '../../engine/approvals/outcome.ts';
import type { ApprovalRow } from '../../engine/approvals/rows.ts';
import type { RunRow, SessionRow } from '../sessions/rows.ts';
import { type RunParts, startRun } from '../sessions/runs.ts';
import { requireLive, requireNotHeld } from '../sessions/status.ts';
import type { Change } from '../sessions/store.ts';

export type FollowUpParts = RunParts & Parts<'approvalJournal'>;

/** Longer arguments are left to the agent's own memory of its call. */
const QUOTED_LENGTH = 20_000;

/** A follow-up run that was cut short for one of these reasons is started again, once the session can go on. */
const RESTARTED_AFTER = ['session_paused', 'tool_call_cap', 'server_stopped'];
/** These errors pass in a moment, or end with the approval being closed, so they are not recorded as obstacles. */
const TRANSIENT_CODES = ['run_in_progress', 'wrong_status', 'server_draining', 'session_not_active'];

export const followUpChores: Chore<FollowUpParts>[] = [
  { name: 'approvals', until: 'draining', onlyIfLongRunning: true, run: (parts) => followUp(parts) },
];

/**
 * Starts a run in each resting session whose agent has not heard of a decision, or records why that must wait.
 * With `sessionId`, only in that session.
 */
export async function followUp(parts: FollowUpParts, sessionId?: string): Promise<void> {
  await noteUnrepeated(parts, sessionId);
  const untold = await openDecisions(parts, sessionId)
    .innerJoin('sessions', 'sessions.id', 'owner_id')
    .where('approvals.run_id', 'is not', null)
    .where('follow_up_run_id', 'is', null)
    .where('sessions.run_id', 'is', null)
    .execute();
  // Asked to sort by id, SQLite would read every approval there has ever been.
  untold.sort((a, b) => a.created_at - b.created_at);
  for (const [ownerId, approvals] of Map.groupBy(untold, ({ owner_id }) => owner_id ?? '')) {
    // After a failure, the next round of chores tries again.
    await startFollowUp(parts, ownerId, approvals).catch(async (error) => {
      if (!(error instanceof TollgateError)) throw error;
      if (TRANSIENT_CODES.includes(error.code)) return;
      for (const approval of approvals)
        if (approval.status === 'approved') await noteObstacle(parts, approval, error);
    });
  }
}

function openDecisions(
  { db }: Parts<'db'>,
  sessionId: string | undefined,
): SelectQueryBuilder<Tables, 'approvals', ApprovalRow> {
  const open = db
    .selectFrom('approvals')
    .selectAll('approvals')
    .where('open_for', 'is not', null)
    .where('approvals.status', 'in', ['approved', 'denied']);
  return sessionId === undefined ? open : open.where('owner_id', '=', sessionId);
}

/** Deals with approved calls that the agent has not repeated, although the run that told it has ended. */
async function noteUnrepeated(parts: FollowUpParts, sessionId: string | undefined): Promise<void> {
  const unrepeated = await openDecisions(parts, sessionId)
    .innerJoin('runs', 'runs.id', 'follow_up_run_id')
    .select(['runs.error_code', 'runs.error_message'])
    .where('runs.status', '!=', 'running')
    .where((row) => row('problem', 'is', null).or('runs.error_code', 'in', RESTARTED_AFTER))
    .execute();
  for (const { error_code, error_message, ...approval } of unrepeated) {
    if (RESTARTED_AFTER.includes(error_code ?? '')) {
      await parts.db
        .updateTable('approvals')
        .set({ follow_up_run_id: null })
        .where((row) => row.and({ id: approval.id, follow_up_run_id: approval.follow_up_run_id }))
        .execute();
      continue;
    }
    const how = error_message
      ? `its run ended first. ${error_message}`
      : 'finished without repeating the call.';
    await noteObstacle(parts, approval, {
      code: 'not_repeated',
      message: `The agent was told, but ${how} To have it run, prompt the agent to repeat it.`,
    });
  }
}

/** Throws what keeps the agent from being told, if the session itself shows it. */
function requireReady(session: SessionRow): void {
  requireLive(session);
  requireNotHeld(session);
  if (session.failure_code === null) return;
  const isAtCap = session.failure_code === 'tool_call_cap';
  throw new TollgateError(
    isAtCap ? 'tool_call_cap' : 'session_paused',
    isAtCap
      ? `The session is at its cap of ${session.tool_call_cap} tool calls. Have an operator raise the cap, and resume the session.`
      : `The session is paused (${session.failure_code}). Resume it with: tollgate sessions resume ${session.id}`,
  );
}

async function startFollowUp(parts: FollowUpParts, ownerId: string, approvals: ApprovalRow[]): Promise<void> {
  const session = await parts.sessions.get(approvals[0]?.workspace_id ?? '', ownerId);
  requireReady(session);
  const prompt = approvals.map((approval) => describeDecision(parts, approval)).join('\n\n');
  async function claim({ trx }: Change, run: RunRow): Promise<void> {
    const ids = approvals.map(({ id }) => id);
    const claiming = trx.updateTable('approvals').where('id', 'in', ids).where('open_for', 'is not', null);
    const { numUpdatedRows } = await claiming
      .set({ follow_up_run_id: run.id, problem: null })
      .where('follow_up_run_id', 'is', null)
      .where('run_id', 'is not', null)
      .executeTakeFirst();
    if (Number(numUpdatedRows) < approvals.length)
      throw new TollgateError('wrong_status', 'The agent has been told already.');
    await claiming.set({ open_for: null }).where('status', '=', 'denied').execute();
  }
  // The run finishes the work of whoever the call was made for.
  await startRun(parts, session, prompt, { personId: approvals.at(-1)?.person_id ?? null, claim });
}

function describeDecision({ cipher }: Parts<'cipher'>, approval: ApprovalRow): string {
  const { id, status, tool, account_id, reason } = approval;
  const said = reason ? ` They said: ${JSON.stringify(reason)}` : '';
  if (status === 'denied') {
    return `A person has denied your call to ${tool} (${id}). Do not repeat it, or get the same done another way.${said}`;
  }
  const call = JSON.stringify({
    tool_slug: tool,
    arguments: argumentsOf(cipher, approval),
    account: account_id ?? undefined,
  });
  return (
    `A person has approved your call to ${tool} (${id}).${said} It has not run yet. ` +
    `Repeat it once, with exactly the same arguments, and then finish the task.${call.length <= QUOTED_LENGTH ? `\n${call}` : ''}`
  );
}
