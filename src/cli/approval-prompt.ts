import { setTimeout as sleep } from 'node:timers/promises';
import { select } from '@clack/prompts';
import type { Tollgate } from '../client/index.ts';
import { describeApproval } from './approval-text.ts';
import { abortOnCtrlD } from './prompts.ts';
import { note } from './terminal.ts';

const POLL_MS = 1000;
/** How long the keyboard must be quiet before the prompt appears. */
const QUIET_MS = 700;
const CTRL_C = '\u0003';

export type Choice = 'approve' | 'deny';

/** Asks the user to approve or deny. Undefined if they put it off, or if someone else decides first. */
export async function askForDecision(client: Tollgate, id: string): Promise<Choice | undefined> {
  // The transcript truncates long arguments, so fetch the approval itself.
  const approval = await client.approvals.get(id);
  if (approval.status !== 'pending' || !approval.rights.includes('approve')) return undefined;
  process.stderr.write(`\n${describeApproval(approval)}\n`);
  if ((await dropTypedKeys()) === 'interrupted') {
    process.kill(process.pid, 'SIGINT');
    return undefined;
  }
  const closed = new AbortController();
  void untilDecided(client, id, closed.signal)
    .then(() => closed.abort())
    .catch(() => {});
  // The prompt swallows Ctrl-C, so send the signal again to stop the run too.
  const onKey = (key: string | undefined): unknown => key === CTRL_C && process.kill(process.pid, 'SIGINT');
  process.stdin.on('keypress', onKey);
  const choice = await abortOnCtrlD((ended) =>
    select<Choice | 'later'>({
      message: 'Let it run?',
      // A stray Enter must not approve.
      options: [
        { value: 'later', label: 'Decide later' },
        { value: 'approve', label: 'Approve' },
        { value: 'deny', label: 'Deny' },
      ],
      output: process.stderr,
      signal: AbortSignal.any([closed.signal, ended]),
    }),
  );
  process.stdin.off('keypress', onKey);
  const isOpen = !closed.signal.aborted;
  closed.abort();
  if (choice === 'approve' || choice === 'deny') return choice;
  if (isOpen) note(`Later: tollgate approvals approve ${id}`);
  return undefined;
}

/** Keys that were typed ahead, or meant for an earlier prompt, must not answer this prompt. */
async function dropTypedKeys(): Promise<'quiet' | 'interrupted'> {
  const { promise, resolve } = Promise.withResolvers<'quiet' | 'interrupted'>();
  const timer = setTimeout(resolve, QUIET_MS, 'quiet');
  const onKeys = (keys: Buffer | string): unknown =>
    keys.includes(CTRL_C) ? resolve('interrupted') : timer.refresh();
  process.stdin.setRawMode(true).on('data', onKeys).resume();
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    process.stdin.off('data', onKeys).setRawMode(false).pause();
  }
}

async function untilDecided(client: Tollgate, id: string, signal: AbortSignal): Promise<void> {
  do await sleep(POLL_MS, undefined, { signal });
  while ((await client.approvals.get(id)).status === 'pending');
}
