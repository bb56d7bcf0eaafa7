import { invalidField } from '../../base/errors.ts';
import { PROGRAMS_DIR, WORKSPACE_DIR } from '../../sandbox/driver.ts';
import { ClaudeCodeReader } from './claude-code-reader.ts';
import { problemWith, toolOfRule } from './claude-code-rules.ts';
import { type Harness, type HarnessSettings, MCP_CONFIG } from './harness.ts';
import { parseMcpRule } from './permissions.ts';

const VERSION = '2.1.358';

// Claude Code wants --session-id the first time and --resume after. Only its own file shows which applies,
// since an earlier run may have been stopped before it wrote one.
const START_OR_RESUME = `
flag=--session-id
for file in "$HOME"/.claude/projects/*/"$0".jsonl; do [ -s "$file" ] && flag=--resume; done
exec ${PROGRAMS_DIR}/claude "$flag" "$0" "$@"`;

export const claudeCode: Harness = {
  program: {
    version: VERSION,
    packages: {
      x64: {
        name: '@anthropic-ai/claude-code-linux-x64',
        version: VERSION,
        programs: ['claude'],
        integrity:
          'sha512-hJzq7K+oWwLZAe6VlpCAvk2WE3ZQKybzSveBE3a+9VD5ICQHkoc+J5wu1aiabJuTafMImHES9i9CQYI6LfF1KA==',
      },
      arm64: {
        name: '@anthropic-ai/claude-code-linux-arm64',
        version: VERSION,
        programs: ['claude'],
        integrity:
          'sha512-Ygp6cwBQruDgABJMGuNqU9vzBke06TY2XnS6TWr+7LgQfiKSBwqrrTFmKCICdVQRZIw1+Z8OToxAMqvUq+caEg==',
      },
    },
  },

  appliesMcpRules: true,

  check({ command, permissions = {} }) {
    if (command) {
      throw invalidField('command', 'has no effect on Claude Code. Remove it, or set harness = "command".');
    }
    for (const list of ['allow', 'deny'] as const) {
      const rules = permissions[list] ?? [];
      for (const rule of rules) {
        const problem = parseMcpRule(rule) ? undefined : problemWith(rule, rules);
        if (problem) throw invalidField(`permissions.${list}`, problem);
      }
    }
  },

  launch: (settings, conversationId) => ({
    command: ['/bin/sh', '-c', START_OR_RESUME, conversationId, ...flagsFor(settings)],
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1',
      ENABLE_TOOL_SEARCH: 'false',
    },
  }),

  createReader: (_maxOutputLength, tokensBefore) => new ClaudeCodeReader(tokensBefore),

  isOptionalRequest: (host, path) => host === 'api.anthropic.com' && path.startsWith('/api/claude_code/'),
};

function ownToolsIn(rules: string[]): string[] {
  return rules.filter((rule) => !parseMcpRule(rule)).map(toolOfRule);
}

function flagsFor({ model, max_turns, permissions = {} }: HarnessSettings): string[] {
  const ownTools = permissions.allow && ownToolsIn(permissions.allow);
  return [
    ...['--print', '--verbose', '--output-format=stream-json'],
    // Only these say how many tokens each answer took, should the run be stopped before its result.
    '--include-partial-messages',
    ...[`--mcp-config=${MCP_CONFIG.path}`, '--strict-mcp-config'],
    // The agent can write settings files, whose hooks and rules would outrank the environment's. CLAUDE.md still loads.
    ...['--setting-sources=', `--add-dir=${WORKSPACE_DIR}`],
    `--settings=${JSON.stringify({ permissions, skipWebFetchPreflight: true })}`,
    // Without --tools, read-only tools would stay usable even when the allow list leaves them out.
    ...(ownTools
      ? ['--permission-mode=dontAsk', `--tools=${ownTools.join(',')}`]
      : ['--permission-mode=bypassPermissions']),
    ...(model ? [`--model=${model}`] : []),
    ...(max_turns ? [`--max-turns=${max_turns}`] : []),
  ];
}
