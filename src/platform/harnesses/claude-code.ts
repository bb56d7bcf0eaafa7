import { invalidField } from '../../base/errors.ts';
import { PROGRAMS_DIR } from '../../sandbox/driver.ts';
import { ClaudeCodeReader } from './claude-code-reader.ts';
import { problemWith, toolOfRule } from './claude-code-rules.ts';
import type { Harness, HarnessSettings } from './harness.ts';
import { launcherOf } from './launcher.ts';
import type { ClaudeCodeOptions } from './launchers/claude-code.ts';
import { parseMcpRule } from './permissions.ts';
import { permitsTool } from './whole-tool-rules.ts';

const VERSION = '2.1.358';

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
  takesAgentSetup: true,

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

  launch(settings, conversationId, mcpServers) {
    const { model, permissions = {}, agent_setup: setup = {} } = settings;
    const { allow, deny = [] } = permissions;
    const hasShell = !deny.includes('Bash') && (!allow || ownToolsIn(allow).includes('Bash'));
    const options: ClaudeCodeOptions = {
      program: `${PROGRAMS_DIR}/claude`,
      conversationId,
      setup,
      mcpServers,
      hasShell,
      hasUnlimitedShell: permitsTool(permissions, 'Bash') && !ownToolsIn(deny).includes('Bash'),
    };
    const { command, etcFiles } = launcherOf('claude-code', options);
    const fixed = JSON.stringify({
      model,
      permissions,
      skipWebFetchPreflight: true,
      // A skill's inline shell is held to the rules on Bash, but those never refuse a command that only reads.
      disableSkillShellExecution: !hasShell,
    });
    return {
      // An organization's remote settings would take the place of the file, so a run gets them as a flag too.
      command: [...command, `--settings=${fixed}`, ...flagsFor(settings)],
      env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', ENABLE_TOOL_SEARCH: 'false' },
      etcFiles: { ...etcFiles, 'claude-code/managed-settings.json': fixed },
    };
  },

  createReader: (_maxOutputLength, tokensBefore) => new ClaudeCodeReader(tokensBefore),

  isOptionalRequest: (host, path) =>
    (host === 'api.anthropic.com' && path.startsWith('/api/claude_code/')) ||
    (host.startsWith('bedrock.') && path === '/inference-profiles'),
};

function ownToolsIn(rules: string[]): string[] {
  return rules.filter((rule) => !parseMcpRule(rule)).map(toolOfRule);
}

function backgroundNote(isSandboxKept: boolean): string {
  const fate = isSandboxKept ? 'keeps running after' : 'is stopped at';
  return `A shell command that you run in the background, such as a dev server, ${fate} your final answer. You are not woken when it ends, so wait for any whose result you need.`;
}

function flagsFor({ model, max_turns, keep_alive_minutes, permissions = {} }: HarnessSettings): string[] {
  const ownTools = permissions.allow && ownToolsIn(permissions.allow);
  return [
    ...['--print', '--verbose', '--output-format=stream-json'],
    // Only these say how many tokens each answer took, should the run be stopped before its result.
    '--include-partial-messages',
    // Without --tools, read-only tools would stay usable even when the allow list leaves them out.
    ...(ownTools
      ? ['--permission-mode=dontAsk', `--tools=${ownTools.join(',')}`]
      : ['--permission-mode=bypassPermissions']),
    `--append-system-prompt=${backgroundNote(keep_alive_minutes !== undefined)}`,
    ...(model ? [`--model=${model}`] : []),
    ...(max_turns ? [`--max-turns=${max_turns}`] : []),
  ];
}
