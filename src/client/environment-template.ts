import { stringify } from 'smol-toml';

const APPROVALS = `
# These calls wait until a person agrees.
[tools.composio.require_approval]
tags = ["createHint", "updateHint"]
`;

/** What `tollgate init` found in a project. */
export interface ProjectSettings {
  image?: string | undefined;
  toolchains?: string[];
  setup?: string[];
  env?: Record<string, string>;
  registries?: string[];
  mirrors?: Record<string, string>;
  repository?: string | undefined;
}

interface Options extends ProjectSettings {
  guardsWrites?: boolean;
  /** The secret with which Claude Code reaches its model. */
  secret?: string;
}

type Value = string | string[] | Record<string, string>;

/** A first environment.toml. With `guardsWrites`, destructive tools are off and other writes wait for approval. */
export function environmentTemplate(name: string, options: Options = {}): string {
  const { guardsWrites = false, secret = 'ANTHROPIC_API_KEY', repository } = options;
  return `${stringify({ name }).trim()}

# The agent program: "claude-code", "codex", "gemini" or "opencode".
# Or "acp" or "command", with: command = ["node", "agent.mjs"]
harness = "claude-code"
# model = "sonnet"
# max_turns = 50
# run_timeout_minutes = 30
# Keeps processes, such as a dev server, running between runs until the session has been idle this long.
# keep_alive_minutes = 30

# The project's instructions, skills and deny rules are used. These parts of a set-up are used only if you turn them on.
# agent_setup = { hooks = true, mcp_servers = true, user_instructions = true }

# Toolchains that are installed on this machine, read-only. Or else an image, as the whole system.
${setting('toolchains', options.toolchains, ['node@22', 'python@3.12'])}
${setting('image', options.image, 'node:22')}

# These run once, and later sessions start from their result.
${setting('setup', options.setup, ['npm ci'])}

# Each becomes a variable that holds a placeholder. The gate swaps in the real value,
# and only on the hosts that the secret is bound to. Add one with: tollgate secrets set NAME
# Claude Code takes ANTHROPIC_API_KEY, or for a subscription CLAUDE_CODE_OAUTH_TOKEN from: claude setup-token
secrets = ${literal([secret])}

# Plain variables. The agent can read these, so put no secret here.
${setting('env', options.env, { LOG_LEVEL: 'info' })}

[network]
# Hosts that the agent may reach besides those of its secrets and tools. "*" is any public host.
allow = []
# Package registries, for downloads only: names such as "npm", "pypi" and "maven", or the URLs of your own.
${setting('registries', options.registries, ['npm', 'pypi'])}
# Your own registries, to use in place of the public ones: npm, pypi, maven or go.
${setting('mirrors', options.mirrors, { npm: 'https://packages.example.com/npm/' })}
# Allowed hosts whose connections pass unopened, for ssh, databases, gRPC and pinned certificates.
# tunnel = []

# Cloned when no folder is copied in, as for a trigger. With a connected GitHub or GitLab account,
# the agent can fetch it, and push to new branches of its own session.
${repository ? '' : '# '}[[repositories]]
${setting('url', repository, 'https://github.com/acme/shop')}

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

# Or one that runs in the sandbox.
# [[mcp_servers]]
# name = "notes"
# command = "node"
# args = ["notes-server.mjs"]
`;
}

/** With nothing to set, the line is a comment that shows the example. */
function setting(key: string, value: Value | undefined, example: Value): string {
  return value && Object.keys(value).length > 0
    ? `${key} = ${literal(value)}`
    : `# ${key} = ${literal(example)}`;
}

function literal(value: Value): string {
  if (typeof value === 'string') return stringify({ v: value }).slice('v = '.length).trim();
  if (!Array.isArray(value)) {
    return `{ ${Object.entries(value)
      .map(([key, text]) => `${key} = ${literal(text)}`)
      .join(', ')} }`;
  }
  const items = value.map(literal);
  return items.join().length < 80
    ? `[${items.join(', ')}]`
    : `[\n${items.map((item) => `  ${item},\n`).join('')}]`;
}
