import { DAY } from '../../../base/clock.ts';
import { invalidField } from '../../../base/errors.ts';
import { PROGRAMS_DIR, WORKSPACE_DIR } from '../../../sandbox/driver.ts';
import type { Harness, HarnessSettings, McpServers, NpmPackage } from '../harness.ts';
import type { OpencodeOptions } from './inside/opencode-adapter.ts';
import { launchRunner, pathBeside, pathInside } from './launch.ts';
import { AcpReader } from './reader.ts';
import { checkReadyAgent, deniedTools, type OwnTools, toolNamesOf } from './ready-agent.ts';

const NAME = 'opencode';
const VERSION = '1.19.5';
const FOLDER = 'opencode-package';

const TOOLS: OwnTools = {
  Agent: ['task'],
  Bash: ['bash'],
  Edit: ['edit', 'write', 'apply_patch'],
  Glob: ['glob'],
  Grep: ['grep'],
  Read: ['read'],
  Skill: ['skill'],
  WebFetch: ['webfetch'],
  WebSearch: ['websearch'],
};

interface Provider {
  key: string;
  /** The variable that names another endpoint, and what opencode needs after the URL as other programs take it. */
  endpoint?: string;
  suffix?: string;
  /** For a provider that opencode does not know. */
  npm?: string;
}

const PROVIDERS = new Map<string, Provider>([
  ['anthropic', { key: 'ANTHROPIC_API_KEY', endpoint: 'ANTHROPIC_BASE_URL', suffix: '/v1' }],
  ['google', { key: 'GEMINI_API_KEY', endpoint: 'GOOGLE_GEMINI_BASE_URL', suffix: '/v1beta' }],
  ['openai', { key: 'OPENAI_API_KEY', endpoint: 'OPENAI_BASE_URL' }],
  [
    'openai-compatible',
    { key: 'OPENAI_API_KEY', endpoint: 'OPENAI_BASE_URL', npm: '@ai-sdk/openai-compatible' },
  ],
  ['openrouter', { key: 'OPENROUTER_API_KEY' }],
]);

/** It calls an HTTP server of its own. Not on 127.0.0.1, which an environment can send to the proxy by naming it. */
const OWN_HOST = '127.0.0.2';

// Settings, plugins, tools and the list of models can all name code to run, and the agent can write to the places
// where opencode looks for them. So it is sent to look elsewhere. The adapter puts the XDG variables back.
// Without a password, WebFetch could read any file through its server.
const START = `
export TOLLGATE_XDG_CONFIG_HOME="\${XDG_CONFIG_HOME:-$HOME/.config}" TOLLGATE_XDG_CACHE_HOME="\${XDG_CACHE_HOME:-$HOME/.cache}"
export XDG_CONFIG_HOME=${pathBeside('config')} XDG_CACHE_HOME="$(mktemp -d)" OPENCODE_TEST_HOME=/nonexistent
export OPENCODE_DISABLE_PROJECT_CONFIG=1 OPENCODE_AUTH_CONTENT={} OPENCODE_DISABLE_DEFAULT_PLUGINS=1
export OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1
if [ "$1" = acp ]; then
  export OPENCODE_SERVER_PASSWORD="$(cat /proc/sys/kernel/random/uuid)" NO_PROXY="$NO_PROXY,${OWN_HOST}" no_proxy="$no_proxy,${OWN_HOST}"
else
  export OPENCODE_CONFIG=${pathBeside('by-hand.json')}
fi
exec ${PROGRAMS_DIR}/${FOLDER}/bin/opencode "$@"
`;

export const opencode: Harness = {
  program: {
    version: VERSION,
    packages: {
      // "baseline" runs on processors without AVX2 too.
      x64: build(
        'x64-baseline',
        'sha512-9kA+st3XXtCXMPx5f3Ld1u19uoHTO2u2Btt8a2cqhJ4GIqVbD1mXLevj3LHFEmtuQoFGk+UstGnl38sCqXj5sQ==',
      ),
      arm64: build(
        'arm64',
        'sha512-u2HFRI6v1nNMVKiV34An8XrGBxJeZ+RCg2tYu3SqlGODKqKsr5RoEbaX1tnsfGb+rETh9AJVX9kS8dSZXPufsA==',
      ),
    },
    // It would otherwise download ripgrep from GitHub for its first search.
    companions: {
      x64: ripgrep(
        'x64',
        'sha512-mQ3bVrUpnD2vs7QT0vX90Lt0cnUq467uFtEktIdsJJmW296RoSULRGqWgzG1AKxyBpNDD6l4ZO4qKf6SgyC23Q==',
      ),
      arm64: ripgrep(
        'arm64',
        'sha512-lQ/5zTG++U0E3IhVgS4EPTTn/U4okncaRMM5GOFfOYZywS4nuD31GhkHbNYlDk5CuDC68+hYJ0/eQeyCKJDA+g==',
      ),
    },
    launcher: { name: 'opencode', script: pathBeside('opencode.sh') },
  },

  check(settings) {
    if (!/^[\w.-]+\/./.test(settings.model ?? '')) {
      throw invalidField(
        'model',
        'must name a provider and its model for opencode, such as "anthropic/claude-sonnet-5-5".',
      );
    }
    const { id, endpoint, npm, url } = providerOf(settings);
    if (npm && !url) throw invalidField(`env.${endpoint}`, `is missing. The provider "${id}" needs its URL.`);
    checkReadyAgent(NAME, TOOLS, settings, endpoint);
  },

  launch(settings, conversationId, mcpServers) {
    const { id, key, url } = providerOf(settings);
    const agent = {
      command: [`${PROGRAMS_DIR}/opencode`, 'acp', `--hostname=${OWN_HOST}`],
      dropsUnknownCommands: true,
      mcpServers,
      toolNames: toolNamesOf(TOOLS, mcpServers, ''),
      key: { variable: key, isRequired: PROVIDERS.has(id) && !url },
      // Else it would fall back to some other model, unasked, if it lacked this one.
      model: settings.model,
    };
    return launchRunner(settings, conversationId, agent, {
      'opencode.sh': START,
      'config/opencode/opencode.json': JSON.stringify(configFor(settings)),
      // It fails if it can neither find this file nor write it.
      'config/opencode/.gitignore': '',
      'by-hand.json': JSON.stringify({ $schema: SCHEMA, mcp: serversFor(mcpServers) }),
    });
  },

  createReader: () => new AcpReader(NAME),
};

/** Without it, opencode tries to add it to the file. */
const SCHEMA = 'https://opencode.ai/config.json';

function build(platform: string, integrity: string): NpmPackage {
  return { name: `opencode-linux-${platform}`, version: VERSION, integrity, programs: [], folder: FOLDER };
}

function ripgrep(arch: string, integrity: string): NpmPackage {
  return { name: `@vscode/ripgrep-linux-${arch}`, version: '1.18.0', integrity, programs: ['bin/rg'] };
}

function providerOf({
  model = '',
  env = {},
}: HarnessSettings): Provider & { id: string; url: string | undefined } {
  const [id = ''] = model.split('/');
  const provider = PROVIDERS.get(id) ?? { key: `${id.toUpperCase().replace(/\W/g, '_')}_API_KEY` };
  const base = provider.endpoint && env[provider.endpoint];
  return {
    ...provider,
    id,
    url: base ? String(base).replace(/\/+$/, '') + (provider.suffix ?? '') : undefined,
  };
}

function configFor(settings: HarnessSettings): object {
  const { model = '', max_turns, permissions } = settings;
  const { id, key, npm, url } = providerOf(settings);
  const adapter: OpencodeOptions = {
    instructions: ['AGENTS.md', 'CLAUDE.md'].map((name) => `${WORKSPACE_DIR}/${name}`),
    maxTurns: max_turns,
    keyVariable: key,
  };
  const options = { baseURL: url, apiKey: PROVIDERS.has(id) ? `{env:${key}}` : undefined };
  const denials = Object.fromEntries(deniedTools(TOOLS, permissions).map((tool) => [tool, 'deny']));
  return {
    $schema: SCHEMA,
    model,
    enabled_providers: [id],
    // Naming the model lets it be one that this version has not heard of.
    provider: { [id]: { npm, options, models: { [model.slice(id.length + 1)]: {} } } },
    plugin: [[`file://${pathInside('opencode-adapter')}`, adapter]],
    // A subagent has no way to ask, and these are what opencode would ask about.
    permission: { external_directory: 'allow', doom_loop: 'allow', read: 'allow', ...denials },
    skills: { paths: ['.opencode/skill', '.opencode/skills'] },
    agent: { title: { disable: true } },
    // These would run the project's programs, whether or not Bash is permitted.
    formatter: false,
    lsp: false,
    snapshot: false,
    share: 'disabled',
    autoupdate: false,
    // The run's own time limit is what ends a slow tool.
    experimental: { mcp_timeout: DAY },
  };
}

function serversFor(servers: McpServers): object {
  const entries = Object.entries(servers).map(([name, server]) => [
    name,
    'url' in server
      ? { type: 'remote', url: server.url, headers: server.headers, oauth: false }
      : { type: 'local', command: [server.command, ...server.args], environment: server.env },
  ]);
  return Object.fromEntries(entries);
}
