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

/** Deny always wins, and in any case of the tool's name, which some servers ignore. */
export function permitsMcpTool({ allow, deny = [] }: Permissions, server: string, tool: string): boolean {
  // In a rule, as for a model, "_" stands for each character that a tool's name may not have.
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
