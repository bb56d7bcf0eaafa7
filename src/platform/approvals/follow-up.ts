import type { ApprovalRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import { argumentsOf } from '../../engine/approvals/arguments.ts';
import type { Platform } from '../platform.ts';
import { startRun } from '../sessions/runs.ts';

/** Longer arguments are left to the agent's own memory of its call. */
const QUOTED_LENGTH = 20_000;

/** Starts a run in each resting session whose agent has not heard of a decision. With `only`, in that session alone. */
export async function followUp(platform: Platform, only?: string): Promise<void> {
  const untold = await platform.db
    .selectFrom('approvals')
    .innerJoin('sessions', 'sessions.id', 'owner_id')
    .selectAll('approvals')
    .where('open_for', 'is not', null)
    .where('approvals.status', 'in', ['approved', 'denied'])
    .where('approvals.run_id', 'is not', null)
    .where('follow_up_run_id', 'is', null)
    .where('sessions.status', 'in', ['idle', 'paused'])
    // At its cap the session could not make the call. It is told once someone resumes it.
    .where('failure_code', 'is', null)
    .$if(only !== undefined, (query) => query.where('owner_id', '=', only ?? ''))

    .execute();
  // Asked to sort by id, SQLite would read every approval there has ever been.
  untold.sort((a, b) => a.created_at - b.created_at);
  for (const [sessionId, approvals] of Map.groupBy(untold, ({ owner_id }) => owner_id ?? '')) {
    // A session that is busy, or out of budget, is tried again by the next round of chores.
    await tell(platform, sessionId, approvals).catch((error) => {
      if (!(error instanceof TollgateError)) throw error;
    });
  }
}

async function tell(platform: Platform, sessionId: string, approvals: ApprovalRow[]): Promise<void> {
  const session = await platform.sessions.get(approvals[0]?.workspace_id ?? '', sessionId);
  const prompt = approvals.map((approval) => news(platform, approval)).join('\n\n');
  await startRun(platform, session, prompt, async ({ trx }, run) => {
    const claiming = trx
      .updateTable('approvals')
      .where(
        'id',
        'in',
        approvals.map(({ id }) => id),
      )
      .where('open_for', 'is not', null);
    const { numUpdatedRows } = await claiming
      .set({ follow_up_run_id: run.id })
      .where('follow_up_run_id', 'is', null)
      .executeTakeFirst();
    if (Number(numUpdatedRows) < approvals.length)
      throw new TollgateError('wrong_status', 'The agent has been told already.');
    await claiming.set({ open_for: null }).where('status', '=', 'denied').execute();
  });
}

function news({ vault }: Platform, approval: ApprovalRow): string {
  const { id, status, tool, account_id, reason } = approval;
  const said = reason ? ` They said: ${JSON.stringify(reason)}` : '';
  if (status === 'denied') {
    return `A person has denied your call to ${tool} (${id}). Do not repeat it, or get the same done another way.${said}`;
  }
  const call = JSON.stringify({
    tool_slug: tool,
    arguments: argumentsOf(vault, approval),
    account: account_id ?? undefined,
  });
  return (
    `A person has approved your call to ${tool} (${id}).${said} It has not run yet. ` +
    `Repeat it once, with exactly the same arguments, and then finish the task.${call.length <= QUOTED_LENGTH ? `\n${call}` : ''}`
  );
}
