import { invalidField } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { type Permissions, parseMcpRule } from './permissions.ts';

/** The tools of a harness that can turn each on or off only as a whole. */
export interface WholeTools {
  /** The harness, as messages name it. */
  owner: string;
  /** Under the names that rules use. */
  names: string[];
  /** What it does with another tool, such as Write with Edit. The two must be both allowed or both denied. */
  doneWith: Map<string, string>;
}

export function permitsTool({ allow, deny }: Permissions, tool: string): boolean {
  return (allow?.includes(tool) ?? true) && !deny?.includes(tool);
}

export function checkRules(tools: WholeTools, permissions: Permissions): void {
  for (const list of ['allow', 'deny'] as const) {
    for (const rule of permissions[list] ?? []) {
      const problem = problemWith(tools, rule, permissions);
      if (problem) throw invalidField(`permissions.${list}`, `has "${rule}", ${problem}`);
    }
  }
}

function problemWith(
  { owner, names, doneWith }: WholeTools,
  rule: string,
  permissions: Permissions,
): string | undefined {
  if (parseMcpRule(rule) || names.includes(rule)) return undefined;
  if (rule.includes('(')) {
    return `but ${owner} can only allow or deny a tool as a whole. Remove the part in brackets, or use Claude Code.`;
  }
  const tool = doneWith.get(rule);
  if (!tool) {
    return `which is not a tool of ${owner}.${didYouMean(rule, names) || ` It has: ${names.join(', ')}.`}`;
  }
  if (permitsTool(permissions, rule) === permitsTool(permissions, tool)) return undefined;
  return `which ${owner} does with ${tool}. Allow both or deny both.`;
}
