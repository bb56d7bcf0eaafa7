/** Rules in Claude Code's syntax: `Bash`, `Bash(git log:*)`, `mcp__server`, `mcp__server__*`, `mcp__server__tool`. */
export interface Permissions {
  /** Without a list, all that is not denied is allowed. */
  allow?: string[] | undefined;
  deny?: string[] | undefined;
}

export interface McpRule {
  server: string;
  /** Undefined if the rule covers the whole server. */
  tool: string | undefined;
}

export function parseMcpRule(rule: string): McpRule | undefined {
  const [, server, tool] = /^mcp__(.*?)(?:__(.*))?$/.exec(rule) ?? [];
  return server === undefined ? undefined : { server, tool: tool === '*' ? undefined : tool };
}

/** Deny always wins. A deny rule matches in any letter case, since some servers ignore the case of a tool's name. */
export function permitsMcpTool({ allow, deny = [] }: Permissions, server: string, tool: string): boolean {
  // Rules use the name that a model sees, in which "_" replaces each character that tool names may not have.
  const name = tool.trim().replace(/[^\w-]/g, '_');
  const isAllowed = !allow || rulesFor(allow, server).some((rule) => (rule.tool ?? name) === name);
  return (
    isAllowed &&
    !rulesFor(deny, server).some((rule) => (rule.tool ?? name).toLowerCase() === name.toLowerCase())
  );
}

/** Whether some tool of the server could be forbidden. */
export function limitsMcpServer({ allow, deny = [] }: Permissions, server: string): boolean {
  const allowsAll = !allow || rulesFor(allow, server).some(({ tool }) => tool === undefined);
  return !allowsAll || rulesFor(deny, server).length > 0;
}

function rulesFor(rules: string[], server: string): McpRule[] {
  return rules.flatMap((text) => parseMcpRule(text) ?? []).filter((rule) => rule.server === server);
}
