import { stringify } from 'smol-toml';
import { DAY, SECOND } from '../../base/clock.ts';
import { invalidField } from '../../base/errors.ts';
import { PROGRAMS_DIR } from '../../sandbox/driver.ts';
import { CodexReader } from './codex-reader.ts';
import type { Harness, HarnessSettings, NpmPackage } from './harness.ts';
import { launcherOf } from './launcher.ts';
import type { CodexOptions } from './launchers/codex.ts';
import { type McpRule, parseMcpRule } from './permissions.ts';
import { checkRules, permitsTool, type WholeTools } from './whole-tool-rules.ts';

const VERSION = '0.177.3';

/** Not 127.0.0.1, which an environment can send to the proxy by naming it as a host. */
const RELAY = { host: '127.0.0.2', port: 3129 };

const SERVER_DEFAULTS = {
  required: true,
  default_tools_approval_mode: 'approve',
  startup_timeout_sec: 30,
  // The run's own time limit is what ends a slow tool.
  tool_timeout_sec: DAY / SECOND,
};

const RUN_FLAGS = [
  'exec',
  '--json',
  '--skip-git-repo-check',
  '--strict-config',
  '--config=model_provider="relay"',
];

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

  appliesMcpRules: true,
  takesAgentSetup: true,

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
    const { allow, deny = [] } = settings.permissions ?? {};
    const servers = Object.entries(mcpServers).map(([name, server]) => [
      name,
      'url' in server ? { url: server.url, http_headers: server.headers } : server,
    ]);
    const options: CodexOptions = {
      program: `${PROGRAMS_DIR}/codex`,
      conversationId,
      setup: settings.agent_setup ?? {},
      hasShell: permitsTool(settings.permissions ?? {}, 'Bash'),
      relay: RELAY,
      baseUrl: baseUrlOf(settings),
      needsKey: settings.env?.OPENAI_BASE_URL === undefined,
      maxTurns: settings.max_turns,
      mcpServers: Object.fromEntries(servers),
      serverDefaults: SERVER_DEFAULTS,
      mcpRules: { allow: allow && mcpRulesIn(allow), deny: mcpRulesIn(deny) },
    };
    const { command, etcFiles } = launcherOf('codex', options);
    return {
      command: [...command, ...RUN_FLAGS],
      env: {},
      etcFiles: { ...etcFiles, 'codex/config.toml': stringify(configFor(settings)) },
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

function mcpRulesIn(rules: string[]): McpRule[] {
  return rules.flatMap((rule) => parseMcpRule(rule) ?? []);
}

function configFor(settings: HarnessSettings): object {
  const { model, permissions = {}, secrets } = settings;
  const permits = (tool: string): boolean => permitsTool(permissions, tool);
  const provider = { name: 'Tollgate', wire_api: 'responses' };
  return {
    model,
    // A Codex that a person starts has no relay, so it calls the model itself.
    model_provider: 'tollgate',
    model_providers: {
      tollgate: {
        ...provider,
        base_url: baseUrlOf(settings),
        env_key: secrets?.find((name) => name === 'OPENAI_API_KEY'),
      },
      relay: { ...provider, base_url: `http://${RELAY.host}:${RELAY.port}` },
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
      skill_mcp_dependency_install: false,
      // Its interface would start a background server, which needs more of its package than the sandbox has.
      daemon_auto_start: false,
      shell_tool: permits('Bash'),
      // Taking one runs the home's ~/.bashrc.
      shell_snapshot: permits('Bash') ? undefined : false,
      view_image: permits('Bash'),
      multi_agent: permits('Agent'),
    },
    // Codex has no setting that removes its editing tool, so a hook refuses each call.
    hooks: permits('Edit') ? undefined : { PreToolUse: [REFUSE_EDITS] },
  };
}
