import { spellOutHidden } from '../base/hidden-characters.ts';
import { gapsIn, targetsOf, visibleJson, WAYS } from '../client/call-text.ts';
import type { ToolCallRecord } from '../client/index.ts';
import { type Columns, clipped, printFacts, printList } from './commands/output.ts';
import { print } from './terminal.ts';

const CELL_WIDTH = 60;

const cell = (text: string | null): string => clipped(spellOutHidden(text ?? ''), CELL_WIDTH);

const COLUMNS = {
  // Swedish writes a local time as 2027-01-31 09:30:00.
  TIME: ({ created_at }) => new Date(created_at).toLocaleString('sv'),
  PERSON: ({ person_email }) => cell(person_email),
  TOOL: ({ tool }) => cell(tool),
  TARGET: (call) => cell(targetsOf(call)),
  OUTCOME: outcomeOf,
  ACCOUNT: ({ account_name }) => cell(account_name),
  ID: ({ id }) => id,
} satisfies Columns<ToolCallRecord>;

function outcomeOf({ outcome, code }: ToolCallRecord): string {
  return code ? `${outcome} (${cell(code)})` : outcome;
}

/** A column that is empty in every row is left out. */
export function printCalls(calls: ToolCallRecord[]): void {
  const filled = Object.entries(COLUMNS).filter(([, cellOf]) => calls.some(cellOf));
  printList(calls, Object.fromEntries(filled), 'No such calls are on record.');
}

/** For calls that come one by one. Each column is as wide as its widest cell so far. */
export function callLines(): (call: ToolCallRecord) => string {
  const columns = Object.values(COLUMNS).map((cellOf) => ({ cellOf, width: 0 }));
  return (call) =>
    columns
      .map((column) => {
        const text = column.cellOf(call);
        column.width = Math.max(column.width, text.length);
        return text.padEnd(column.width);
      })
      .filter(Boolean)
      .join('  ');
}

/** One row for each person, with how their calls ended. Prints nothing if no person made any. */
export function printCallers(calls: Pick<ToolCallRecord, 'person_email' | 'outcome'>[]): void {
  if (!calls.some(({ person_email }) => person_email)) return;
  const byPerson = Map.groupBy(calls, ({ person_email }) => person_email ?? '(no person)');
  print();
  printList(
    [...byPerson].sort(([, a], [, b]) => b.length - a.length),
    {
      WHO: ([email]) => email,
      CALLS: ([, own]) =>
        Array.from(
          Map.groupBy(own, ({ outcome }) => outcome),
          ([outcome, { length }]) => `${length.toLocaleString('en')} ${outcome}`,
        ).join(', '),
    },
    '',
  );
}

export function printCall(call: ToolCallRecord): void {
  const { account_id, account_name, duration_ms } = call;
  printFacts({
    Call: call.id,
    Time: COLUMNS.TIME(call),
    Tool: spellOutHidden(call.tool),
    Targets: call.targets.map(({ kind, name }) => `${spellOutHidden(name)} (${kind})`),
    Outcome: outcomeOf(call),
    Took: duration_ms !== null && `${duration_ms.toLocaleString('en')} ms`,
    Person: call.person_email,
    Account: account_name ? `${spellOutHidden(account_name)} (${account_id})` : account_id,
    User: call.user_id !== call.person_id && call.user_id && spellOutHidden(call.user_id),
    Through: WAYS[call.via],
    Session: call.session_id,
    Run: call.run_id,
    Approval: call.approval_id,
    Key: call.key_id,
    Arguments: call.arguments !== null && visibleJson(call.arguments, 2),
    Note: gapsIn(call),
  });
}
