import { setTimeout as sleep } from 'node:timers/promises';
import type { Approval, Tollgate } from '../../client/index.ts';
import { describeApproval, describeOutcome } from '../approval-text.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { followRun, printEvent } from '../follow-run.ts';
import { interruptibly } from '../interrupts.ts';
import { note, print } from '../terminal.ts';
import { type OutputOptions, printList, report } from './output.ts';

/** How many times `approve` checks for the result of the approved call. */
const MAX_POLLS = 10;
const POLL_MS = 200;

export function list({ all, ...options }: OutputOptions & { all?: boolean }): Promise<void> {
  return report(
    options,
    (client) => client.approvals.list({ status: all ? undefined : 'pending' }),
    (approvals) => {
      if (all || approvals.length === 0)
        return printList(
          approvals,
          {
            ID: ({ id }) => id,
            STATUS: ({ status }) => status,
            OUTCOME: ({ outcome, error }) => (error ? `${outcome} (${error.code})` : outcome),
            TOOL: ({ tool_slug }) => tool_slug,
            PERSON: ({ person_email }) => person_email,
            'DECIDED BY': ({ decided_by, decided_by_email }) => decided_by_email ?? decided_by,
            ASKED: ({ created_at }) => created_at,
          },
          'Nothing waits for approval.',
        );
      print(approvals.toReversed().map(describeApproval).join('\n\n'));
      note('\nDecide with: tollgate approvals approve ID, or: tollgate approvals deny ID');
    },
  );
}

export function show(id: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.approvals.get(id),
    (approval) => {
      print(`${describeApproval(approval)}\n${describeOutcome(approval)}`);
      return approval.decided_by_email && `Decided by ${approval.decided_by_email}.`;
    },
  );
}

export function decide(
  action: 'approve' | 'deny',
  id: string,
  { reason, ...options }: GlobalOptions & { reason?: string },
): Promise<void> {
  return withClient(options, async (client, isOwnServer) => {
    let approval: Approval = await client.approvals[action](id, { reason });
    const { tool_slug, session_id, follow_up_run_id: runId } = approval;
    print(`${action === 'approve' ? 'Approved' : 'Denied'} ${tool_slug}.`);
    const hasFollowUp = session_id && runId && (action === 'deny' || isUnderWay(approval));
    if (hasFollowUp && isOwnServer) {
      // The run lives in this command's own server, which must stay until it is over.
      await interruptibly((signal) =>
        followRun(client, { id: session_id, last_event_seq: 0 }, runId, signal, printEvent),
      );
      // Repeating the decision makes the server check what that run did.
      approval = await client.approvals[action](id);
    } else if (hasFollowUp) {
      note(`A new run tells the agent. Watch it with: tollgate sessions events ${session_id} --follow`);
    } else {
      approval = await waitForOutcome(client, approval);
    }
    if (action === 'deny') return;
    print(describeOutcome(approval));
    if (isUnderWay(approval)) note(`See how it went with: tollgate approvals show ${id}`);
    else if (approval.outcome === 'waiting' && isOwnServer && !runId)
      note('No server is running, so repeat this command afterwards.');
  });
}

function isUnderWay({ outcome, error }: Approval): boolean {
  return outcome === 'running' || (outcome === 'waiting' && !error);
}

async function waitForOutcome(client: Tollgate, approval: Approval): Promise<Approval> {
  let latest = approval;
  for (let poll = 0; poll < MAX_POLLS && isUnderWay(latest); poll++) {
    await sleep(POLL_MS);
    latest = await client.approvals.get(approval.id);
  }
  return latest;
}
