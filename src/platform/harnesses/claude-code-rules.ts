import { didYouMean } from '../../base/nearest.ts';

/** The tools that the tested version of Claude Code has. It silently ignores a rule for any other. */
export const CLAUDE_CODE_TOOLS = `
  Agent Bash CronCreate CronDelete CronList Edit EnterWorktree ExitWorktree Glob Grep ListAgents Monitor
  NotebookEdit Read ReportFindings ScheduleWakeup SendMessage Skill TaskCreate TaskGet TaskList TaskStop
  TaskUpdate WebFetch WebSearch Workflow Write`
  .trim()
  .split(/\s+/);

/** The rule patterns that Claude Code is known to apply. It accepts others too, but they never match. */
const SUPPORTED_PATTERN = /^((Agent|Bash|Edit|Read|Skill)\(|WebFetch\(domain:)/;

/** The paths that these tools touch are checked against the rules of another. */
const USES_PATH_RULES_OF = new Map([
  ['Glob', 'Read'],
  ['Grep', 'Read'],
  ['NotebookEdit', 'Edit'],
  ['Write', 'Edit'],
]);

export function toolOfRule(rule: string): string {
  return rule.replace(/\(.*/, '');
}

/** Why Claude Code would not honour a rule on one of its own tools. `list` is the list that has it. */
export function problemWith(rule: string, list: string[]): string | undefined {
  const tool = toolOfRule(rule);
  if (!CLAUDE_CODE_TOOLS.includes(tool)) {
    return `has "${tool}", which is not a tool of Claude Code.${didYouMean(tool, CLAUDE_CODE_TOOLS)}`;
  }
  if (rule === tool || SUPPORTED_PATTERN.test(rule)) return undefined;
  const ignored = `has "${rule}", which Claude Code would ignore.`;
  if (tool === 'WebFetch') return `${ignored} Name a host, as in "WebFetch(domain:example.com)".`;
  const ruleTool = USES_PATH_RULES_OF.get(tool);
  if (!ruleTool) return `${ignored} Remove the part in brackets.`;
  const supported = rule.replace(tool, ruleTool);
  return list.includes(supported) ? undefined : `${ignored} Add "${supported}", which covers ${tool} too.`;
}
