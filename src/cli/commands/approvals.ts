import { describeApproval } from '../approval-prompt.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { followRun, printEvent } from '../follow-run.ts';
import { interruptibly } from '../interrupts.ts';
import { note, print, printTable } from '../terminal.ts';

export async function list({
  all,
  json,
  ...options
}: GlobalOptions & { all?: boolean; json?: boolean }): Promise<void> {
  const approvals = await withClient(options, (client) => client.listApprovals(all ? undefined : 'pending'));
  if (json) return print(JSON.stringify(approvals, null, 2));
  if (all || approvals.length === 0) {
    const rows = approvals.map(({ id, status, tool_slug, decided_by, created_at }) => [
      id,
      status,
      tool_slug,
      decided_by ?? '',
      created_at,
    ]);
    return printTable(['ID', 'STATUS', 'TOOL', 'DECIDED BY', 'ASKED'], rows, 'Nothing waits for approval.');
  }
  print(approvals.toReversed().map(describeApproval).join('\n\n'));
  note('\nDecide with: tollgate approvals approve ID, or: tollgate approvals deny ID');
}

export function decide(
  action: 'approve' | 'deny',
  id: string,
  { reason, ...options }: GlobalOptions & { reason?: string },
): Promise<void> {
  return withClient(options, async (client, isOwnServer) => {
    const { tool_slug, session_id, follow_up_run_id: runId } = await client.decide(id, action, reason);
    print(`${action === 'approve' ? 'Approved' : 'Denied'} ${tool_slug}.`);
    if (!session_id || !runId) return;
    if (!isOwnServer)
      return note(
        `A new run tells the agent. Watch it with: tollgate sessions events ${session_id} --follow`,
      );
    // The run lives in this command's own server, which must stay until it is over.
    await interruptibly((signal) =>
      followRun(client, { id: session_id, last_event_seq: 0 }, runId, signal, printEvent),
    );
  });
}
