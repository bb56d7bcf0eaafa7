import { setTimeout as sleep } from 'node:timers/promises';
import { select } from '@clack/prompts';
import type { Approval, Tollgate } from '../client/index.ts';
import { untilCtrlD } from './prompts.ts';
import { note, plain, styled } from './terminal.ts';

const POLL_MS = 1000;
const CTRL_C = '\u0003';

export type Choice = 'approve' | 'deny';

/** The tool, the account and every character of the arguments, those that a terminal would hide included. */
export function describeApproval({
  id,
  tool_slug,
  account_id,
  account_name,
  session_id,
  arguments: args,
}: Approval): string {
  const escaped = JSON.stringify(args, null, 2).replace(/[^\P{C}\n]|[\u2028\u2029]/gu, (hidden) =>
    hidden
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
  const account = account_id && `as ${account_name ? `${account_name} (${account_id})` : account_id}`;
  return [
    styled('bold', `${id}  ${tool_slug}`),
    plain([account, session_id && `in ${session_id}`].filter(Boolean).join(' ')),
    escaped,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Asks at the terminal, until someone decides elsewhere. Undefined if there is no decision to send. */
export async function askAbout(client: Tollgate, id: string): Promise<Choice | undefined> {
  // The transcript's copy of long arguments is cut.
  const approval = await client.approvals.get(id);
  if (approval.status !== 'pending') return undefined;
  process.stderr.write(`\n${describeApproval(approval)}\n`);
  const over = new AbortController();
  void untilDecided(client, id, over.signal)
    .then(() => over.abort())
    .catch(() => {});
  // The prompt takes Ctrl-C for itself, and the run should stop too.
  const onKey = (key: string | undefined): unknown => key === CTRL_C && process.kill(process.pid, 'SIGINT');
  process.stdin.on('keypress', onKey);
  const choice = await untilCtrlD((ended) =>
    select<Choice | 'later'>({
      message: 'Let it run?',
      // A stray Enter must not approve.
      options: [
        { value: 'later', label: 'Decide later' },
        { value: 'approve', label: 'Approve' },
        { value: 'deny', label: 'Deny' },
      ],
      output: process.stderr,
      signal: AbortSignal.any([over.signal, ended]),
    }),
  );
  process.stdin.off('keypress', onKey);
  const isOpen = !over.signal.aborted;
  over.abort();
  if (choice === 'approve' || choice === 'deny') return choice;
  if (isOpen) note(`Later: tollgate approvals approve ${id}`);
  return undefined;
}

async function untilDecided(client: Tollgate, id: string, signal: AbortSignal): Promise<void> {
  do await sleep(POLL_MS, undefined, { signal });
  while ((await client.approvals.get(id)).status === 'pending');
}
