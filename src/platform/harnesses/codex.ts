import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { DAY, SECOND } from '../../base/clock.ts';
import { invalidField } from '../../base/errors.ts';
import { PROGRAMS_DIR } from '../../sandbox/driver.ts';
import { CodexReader } from './codex-reader.ts';
import type { RunnerOptions } from './codex-runner.ts';
import type { Harness, HarnessSettings, McpServers, NpmPackage } from './harness.ts';
import { parseMcpRule } from './permissions.ts';
import { checkRules, permitsTool, type WholeTools } from './whole-tool-rules.ts';

const VERSION = '0.177.3';

/** TypeScript in a checkout, and JavaScript once built. */
const EXTENSION = extname(import.meta.filename);
const RUNNER_UNDER_ETC = `tollgate/codex-runner.m${EXTENSION.slice(1)}`;

/** Not 127.0.0.1, which an environment can send to the proxy by naming it as a host. */
const RELAY = { host: '127.0.0.2', port: 3129 };
const MCP_START_SECONDS = 30;

const TOOLS: WholeTools = {
  owner: 'Codex',
  names: ['Agent', 'Bash', 'Edit', 'WebSearch'],
  doneWith: new Map(Object.entries({ Glob: 'Bash', Grep: 'Bash', Read: 'Bash', Write: 'Edit' })),
};

const REFUSE_EDITS = {
  matcher: '^apply_patch$',
  hooks: [{ type: 'command', command: 'echo "The permissions of this environment deny Edit." >&2; exit 2' }],
};

export const codex: Harness = {
  program: {
    version: VERSION,
    packages: {
      x64: build(
        'x64',
        'x86_64',
        'sha512-l6avzBA53njl5CfebGNa2PN/sYb7QrNMgb598P9SRgpGmemNGVrt3IeW8Ov4ZCsZdMzkoZvl897mBzR+RjzRmg==',
      ),
      arm64: build(
        'arm64',
        'aarch64',
        'sha512-UKpOueFYuSQzb9g004tLHgrGbTTBSQ9NVU5AOLxI+urQkaXayKKrEUj5SJtnmdmm8ADSboSICNIT3EUplwoXPA==',
      ),
    },
  },

  check(settings) {
    if (settings.command) {
      throw invalidField('command', 'has no effect on Codex. Remove it, or set harness = "command".');
    }
    if (!/^https?:$/.test(URL.parse(baseUrlOf(settings))?.protocol ?? '')) {
      throw invalidField('env.OPENAI_BASE_URL', 'must be a URL such as "https://models.example.com/v1".');
    }
    checkRules(TOOLS, settings.permissions ?? {});
  },

  launch(settings, conversationId, mcpServers) {
    const options: RunnerOptions = {
      // The agent can write the user's settings and rules, which would outrank the environment's.
      command: [
        `${PROGRAMS_DIR}/codex`,
        'exec',
        '--json',
        '--skip-git-repo-check',
        '--ignore-user-config',
        '--ignore-rules',
        '--strict-config',
        // In a kept sandbox, the settings file names the provider that a person's own Codex uses.
        '--config=model_provider="tollgate"',
      ],
      conversationId,
      relay: RELAY,
      baseUrl: baseUrlOf(settings),
      needsKey: settings.env?.OPENAI_BASE_URL === undefined,
      maxTurns: settings.max_turns,
    };
    return {
      command: [`${PROGRAMS_DIR}/node`, '--no-warnings', `/etc/${RUNNER_UNDER_ETC}`, JSON.stringify(options)],
      env: {},
      etcFiles: {
        'codex/config.toml': stringify(configFor(settings, mcpServers)),
        [RUNNER_UNDER_ETC]: readFileSync(join(import.meta.dirname, `codex-runner${EXTENSION}`), 'utf8'),
      },
    };
  },

  createReader: () => new CodexReader(),
};

function build(arch: string, processor: string, integrity: string): NpmPackage {
  const folder = `vendor/${processor}-unknown-linux-musl`;
  return {
    name: '@openai/codex',
    version: `${VERSION}-linux-${arch}`,
    integrity,
    programs: [`${folder}/bin/codex`, `${folder}/bin/codex-code-mode-host`, `${folder}/codex-path/rg`],
  };
}

function baseUrlOf({ env }: HarnessSettings): string {
  return String(env?.OPENAI_BASE_URL ?? 'https://api.openai.com/v1');
}

function configFor({ model, permissions = {} }: HarnessSettings, mcpServers: McpServers): object {
  const permits = (tool: string): boolean => permitsTool(permissions, tool);
  const denied = (permissions.deny ?? []).flatMap((rule) => parseMcpRule(rule) ?? []);
  const servers = Object.entries(mcpServers).map(([name, server]) => [
    name,
    {
      ...('url' in server
        ? { url: server.url, http_headers: server.headers }
        : { command: server.command, args: server.args, env: server.env }),
      required: true,
      default_tools_approval_mode: 'approve',
      startup_timeout_sec: MCP_START_SECONDS,
      // The run's own time limit is what ends a slow tool.
      tool_timeout_sec: DAY / SECOND,
      // Codex takes only exact names. The proxy applies every rule.
      disabled_tools: denied.flatMap(({ server, tool }) => (server === name && tool) || []),
    },
  ]);
  return {
    model,
    model_provider: 'tollgate',
    model_providers: {
      tollgate: { name: 'Tollgate', base_url: `http://${RELAY.host}:${RELAY.port}`, wire_api: 'responses' },
    },
    approval_policy: 'never',
    // Codex's own sandbox would need a nested user namespace, and it is already in ours.
    sandbox_mode: 'danger-full-access',
    shell_environment_policy: { inherit: 'all', ignore_default_excludes: true },
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    web_search: permits('WebSearch') ? undefined : 'disabled',
    agents: { enabled: permits('Agent') },
    features: {
      plugins: false,
      apps: false,
      goals: false,
      image_generation: false,
      shell_tool: permits('Bash'),
      view_image: permits('Bash'),
      multi_agent: permits('Agent'),
    },
    // Codex has no setting that removes its editing tool, so a hook refuses each call.
    hooks: permits('Edit') ? undefined : { PreToolUse: [REFUSE_EDITS] },
    mcp_servers: Object.fromEntries(servers),
  };
}
