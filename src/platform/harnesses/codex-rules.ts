import { invalidField } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { type Permissions, parseMcpRule } from './permissions.ts';

/** Codex's own tools, under the names that rules use. Each is on or off as a whole. */
const TOOLS = ['Agent', 'Bash', 'Edit', 'WebSearch'];

/** Codex does these with another tool, such as Read with Bash. So the two must be both allowed or both denied. */
const DONE_WITH = new Map([
  ['Glob', 'Bash'],
  ['Grep', 'Bash'],
  ['Read', 'Bash'],
  ['Write', 'Edit'],
]);

export function permitsTool({ allow, deny }: Permissions, tool: string): boolean {
  return (allow?.includes(tool) ?? true) && !deny?.includes(tool);
}

export function checkRules(permissions: Permissions): void {
  for (const list of ['allow', 'deny'] as const) {
    for (const rule of permissions[list] ?? []) {
      const problem = problemWith(rule, permissions);
      if (problem) throw invalidField(`permissions.${list}`, `has "${rule}", ${problem}`);
    }
  }
}

function problemWith(rule: string, permissions: Permissions): string | undefined {
  if (parseMcpRule(rule) || TOOLS.includes(rule)) return undefined;
  if (rule.includes('(')) {
    return 'but Codex can only allow or deny a tool as a whole. Remove the part in brackets, or use Claude Code.';
  }
  const tool = DONE_WITH.get(rule);
  if (!tool) {
    return `which is not a tool of Codex.${didYouMean(rule, TOOLS) || ` It has: ${TOOLS.join(', ')}.`}`;
  }
  if (permitsTool(permissions, rule) === permitsTool(permissions, tool)) return undefined;
  return `which Codex does with ${tool}. Allow both or deny both.`;
}
