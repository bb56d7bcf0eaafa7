import { stringify } from 'smol-toml';

const APPROVALS = `
# These calls wait until a person agrees.
[tools.composio.require_approval]
tags = ["createHint", "updateHint"]
`;

/** A first environment.toml. With `guardsWrites`, destructive tools are off and other writes wait for approval. */
export function environmentTemplate(name: string, { guardsWrites = false } = {}): string {
  return `${stringify({ name }).trim()}

# The agent program: "claude-code", "codex", or "command" with: command = ["node", "agent.mjs"]
harness = "claude-code"
# model = "sonnet"
# max_turns = 50
# run_timeout_minutes = 30

# Each becomes a variable that holds a placeholder. The gate swaps in the real value,
# and only on the hosts that the secret is bound to. Add one with: tollgate secrets set NAME
secrets = ["ANTHROPIC_API_KEY"]

# Plain variables. The agent can read these, so put no secret here.
# env = { LOG_LEVEL = "info" }

[network]
# Hosts that the agent may reach besides those of its secrets and tools. "*" is any public host.
allow = []
# Allowed hosts whose connections pass unopened, for gRPC and pinned certificates.
# tunnel = []

[permissions]
# With no allow list, all that is not denied is allowed. Deny always wins.
# allow = ["Bash", "Read", "Grep", "mcp__composio__*"]
# deny = ["WebFetch"]

[tools.composio]
# The apps that the agent can use, as the accounts that you connect with: tollgate connect APP
toolkits = ["github"]
${guardsWrites ? '' : '# '}tags = { disable = ["destructiveHint"] }
# tools = { github = { enable = ["GITHUB_CREATE_AN_ISSUE", "GITHUB_LIST_REPOSITORY_ISSUES"] } }
${guardsWrites ? APPROVALS : ''}
# Any MCP server that speaks streamable HTTP. Its secret is sent as a Bearer token, to this URL alone.
# [[mcp_servers]]
# name = "docs"
# url = "https://mcp.example.com/mcp"
# secret = "DOCS_KEY"
`;
}
