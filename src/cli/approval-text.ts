import { jsonEscape, spellHidden } from '../base/hidden-characters.ts';
import type { Approval } from '../client/index.ts';
import { counted, styled } from './terminal.ts';

/** About what fits on a small terminal. */
const LONG = { characters: 1000, lines: 16 };

/** The tool, the account and all of the arguments, with any invisible characters escaped. */
export function describeApproval(approval: Approval): string {
  const { id, tool_slug, account_id, account_name, session_id, arguments: args } = approval;
  const account = account_id && `as ${account_name ? `${account_name} (${account_id})` : account_id}`;
  const origin = [
    account,
    approval.person_email && `for ${approval.person_email}`,
    session_id && `in ${session_id}`,
    approval.client_name && `from ${approval.client_name}, in the environment ${approval.environment_name}`,
  ]
    .filter(Boolean)
    .join(' ');
  const json = JSON.stringify(args ?? {}, null, 2);
  const lines = json.split('\n').length;
  return [
    styled('bold', `${id}  ${tool_slug}`),
    spellHidden(origin, jsonEscape).replaceAll('\n', '\\n'),
    spellHidden(json, jsonEscape),
    // The start of the arguments may have scrolled away, and the rest could be mistaken for all of them.
    (json.length > LONG.characters || lines > LONG.lines) &&
      styled('yellow', `The arguments of ${tool_slug} above are ${counted(json.length, 'character')} long.`),
  ]
    .filter(Boolean)
    .join('\n');
}

const OUTCOMES = {
  waiting: ['yellow', 'has not run yet'],
  running: ['yellow', 'is running'],
  succeeded: ['green', 'ran, and succeeded'],
  failed: ['red', 'was sent, and failed'],
  not_run: ['red', 'never ran'],
  unknown: ['yellow', 'was sent, with an unknown result'],
} as const;

/** Whether the call ran, and how that went. */
export function describeOutcome({ tool_slug, status, outcome, error }: Approval): string {
  if (!outcome) return styled('yellow', `${tool_slug} is ${status}, and has not run.`);
  const [colour, words] = OUTCOMES[outcome];
  const why = error?.message ?? (outcome === 'waiting' ? 'It runs when the agent repeats the call.' : '');
  return styled(colour, `${tool_slug} ${words}. ${why}`.trim());
}
