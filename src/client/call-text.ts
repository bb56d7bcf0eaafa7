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
  'outcome',
  'code',
  'duration_ms',
  'via',
  'account_name',
  'account_id',
  'person_id',
  'user_id',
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
    is_write: String(call.is_write),
    targets: targetsOf(call),
    arguments: call.arguments === null ? null : visibleJson(call.arguments),
  };
  return CSV_COLUMNS.map((column) => cells[column]).map((cell) =>
    typeof cell === 'string' ? spellOutHidden(cell) : cell,
  );
}
