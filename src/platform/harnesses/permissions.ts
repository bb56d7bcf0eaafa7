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

/** Deny always wins. */
export function permitsMcpTool({ allow, deny }: Permissions, server: string, tool: string): boolean {
  const covers = (text: string): boolean => {
    const rule = parseMcpRule(text);
    return rule?.server === server && (rule.tool ?? tool) === tool;
  };
  return (allow?.some(covers) ?? true) && !deny?.some(covers);
}
