import { didYouMean } from '../../base/nearest.ts';

/** The tools that the tested version can offer. It would pass over a rule for any other without a word. */
export const CLAUDE_CODE_TOOLS = `
  Agent Bash CronCreate CronDelete CronList Edit EnterWorktree ExitWorktree Glob Grep ListAgents Monitor
  NotebookEdit Read ReportFindings ScheduleWakeup SendMessage Skill TaskCreate TaskGet TaskList TaskStop
  TaskUpdate WebFetch WebSearch Workflow Write`
  .trim()
  .split(/\s+/);

/** The patterns that it is known to heed. It takes others too, and never matches them. */
const HEEDED_PATTERN = /^((Agent|Bash|Edit|Read|Skill)\(|WebFetch\(domain:)/;

/** The paths that these tools touch are checked against the rules of another. */
const PATHS_RULED_BY = new Map([
  ['Glob', 'Read'],
  ['Grep', 'Read'],
  ['NotebookEdit', 'Edit'],
  ['Write', 'Edit'],
]);

export function toolOf(rule: string): string {
  return rule.replace(/\(.*/, '');
}

/** Why Claude Code would not honour a rule on one of its own tools. `list` is the list that has it. */
export function problemWith(rule: string, list: string[]): string | undefined {
  const tool = toolOf(rule);
  if (!CLAUDE_CODE_TOOLS.includes(tool)) {
    return `has "${tool}", which is not a tool of Claude Code.${didYouMean(tool, CLAUDE_CODE_TOOLS)}`;
  }
  if (rule === tool || HEEDED_PATTERN.test(rule)) return undefined;
  const ignored = `has "${rule}", which Claude Code would ignore.`;
  if (tool === 'WebFetch') return `${ignored} Name a host, as in "WebFetch(domain:example.com)".`;
  const ruler = PATHS_RULED_BY.get(tool);
  if (!ruler) return `${ignored} Remove the part in brackets.`;
  const heeded = rule.replace(tool, ruler);
  return list.includes(heeded) ? undefined : `${ignored} Add "${heeded}", which covers ${tool} too.`;
}
