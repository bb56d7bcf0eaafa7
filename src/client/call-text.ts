// How the CLI and the dashboard write out tool calls.
import { jsonEscape, spellHidden, spellOutHidden } from '../base/hidden-characters.ts';
import type { ToolCallRecord } from '../engine/calls/wire.ts';

export const WAYS: Record<ToolCallRecord['via'], string> = {
  sandbox: 'a sandbox',
  workbench: 'the workbench',
  mcp: 'an MCP client',
  api: 'the API',
  hosted: 'hosted Composio',
  mcp_server: "an environment's own MCP server",
  git: 'git',
};

export function targetsOf({ targets }: ToolCallRecord): string {
  return targets.map(({ name }) => name).join(', ');
}

/** What the record of a call leaves out. */
export function gapsIn(call: ToolCallRecord): string[] {
  return [
    call.has_unknown_target && 'It may have reached something that its targets do not name.',
    call.arguments === null && 'Its arguments are no longer kept.',
    call.arguments_cut && 'Its arguments were too long to keep whole.',
    call.later_refusals > 0 &&
      `Later refusals like it, which have no record of their own: ${call.later_refusals.toLocaleString('en')}.`,
  ].filter((gap) => gap !== false);
}

/** JSON of the same value, in which no character is hidden or can drive a terminal. */
export function visibleJson(value: unknown, indent?: number): string {
  return spellHidden(JSON.stringify(value, null, indent), jsonEscape);
}

const CSV_COLUMNS = [
  'id',
  'created_at',
  'person_email',
  'toolkit',
  'tool',
  'is_write',
  'targets',
  'has_unknown_target',
  'outcome',
  'code',
  'later_refusals',
  'duration_ms',
  'via',
  'account_name',
  'account_id',
  'person_id',
  'user_id',
  'key_id',
  'session_id',
  'run_id',
  'approval_id',
  'arguments',
] as const satisfies (keyof ToolCallRecord)[];

/** For csv-stringify. A spreadsheet would run a cell that begins as a formula does. */
export const CSV_OPTIONS = { escape_formulas: true, quoted_string: true };

export const CSV_HEADINGS: string[] = [...CSV_COLUMNS];

export function csvCells(call: ToolCallRecord): (string | number | null)[] {
  const cells = {
    ...call,
    targets: targetsOf(call),
    arguments: call.arguments === null ? null : visibleJson(call.arguments),
  };
  return CSV_COLUMNS.map((column) => cells[column]).map((cell) =>
    cell === null || typeof cell === 'number' ? cell : spellOutHidden(String(cell)),
  );
}
