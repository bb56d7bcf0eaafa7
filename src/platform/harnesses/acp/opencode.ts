import { DAY } from '../../../base/clock.ts';
import { invalidField } from '../../../base/errors.ts';
import { PROGRAMS_DIR } from '../../../sandbox/driver.ts';
import type { Harness, HarnessSettings, NpmPackage } from '../harness.ts';
import { launcherOf } from '../launcher.ts';
import type { OpencodeOptions } from '../launchers/opencode.ts';
import { acpOptions } from './options.ts';
import { AcpReader } from './reader.ts';
import { checkReadyAgent, deniedTools, namingOf, type OwnTools } from './ready-agent.ts';

const NAME = 'opencode';
const VERSION = '1.19.5';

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

export const opencode: Harness = {
  program: {
    version: VERSION,
    packages: {
      // "baseline" runs on processors without AVX2 too.
      x64: build(
        'x64-baseline',
        'sha512-9kA+st3XXtCXMPx5f3Ld1u19uoHTO2u2Btt8a2cqhJ4GIqVbD1mXLevj3LHFEmtuQoFGk+UstGnl38sCqXj5sQ==',
        { offset: 122_069_641, text: '".opencode",...i.toReversed()' },
      ),
      arm64: build(
        'arm64',
        'sha512-u2HFRI6v1nNMVKiV34An8XrGBxJeZ+RCg2tYu3SqlGODKqKsr5RoEbaX1tnsfGb+rETh9AJVX9kS8dSZXPufsA==',
        { offset: 122_118_795, text: '".opencode",...r.toReversed()' },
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
  },

  takesAgentSetup: true,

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
    const options: OpencodeOptions = {
      ...acpOptions(settings, conversationId, mcpServers),
      program: `${PROGRAMS_DIR}/opencode`,
      naming: namingOf(TOOLS, ''),
      key: { variable: key, isRequired: PROVIDERS.has(id) && !url },
      // It is in the settings too, but opencode would fall back to another, unasked, if it could not use that.
      model: settings.model,
      config: configFor(settings),
      maxTurns: settings.max_turns,
      deniedTools: deniedTools(TOOLS, settings.permissions),
    };
    return { ...launcherOf('opencode', options), env: {} };
  },

  createReader: () => new AcpReader(NAME),
};

/**
 * opencode has two loaders of settings. One ignores OPENCODE_DISABLE_PROJECT_CONFIG, and runs the folder's plugins
 * whatever the permissions. `searchedNames` is the list of what that one looks for in the folder, which is emptied.
 */
function build(
  platform: string,
  integrity: string,
  searchedNames: { offset: number; text: string },
): NpmPackage {
  const path = 'bin/opencode';
  return {
    name: `opencode-linux-${platform}`,
    version: VERSION,
    integrity,
    programs: [path],
    blankOut: { path, ...searchedNames },
  };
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

function configFor(settings: HarnessSettings): OpencodeOptions['config'] {
  const { model = '' } = settings;
  const { id, key, npm, url } = providerOf(settings);
  const options = { baseURL: url, apiKey: PROVIDERS.has(id) ? `{env:${key}}` : undefined };
  return {
    model,
    enabled_providers: [id],
    // Naming the model lets it be one that this version has not heard of.
    provider: { [id]: { npm, options, models: { [model.slice(id.length + 1)]: {} } } },
    // These would run the project's programs, whether or not Bash is permitted.
    formatter: false,
    lsp: false,
    snapshot: false,
    share: 'disabled',
    // The run's own time limit is what ends a slow tool.
    experimental: { mcp_timeout: DAY },
  };
}
