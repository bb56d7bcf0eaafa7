import { parse, stringify } from 'smol-toml';
import type { Parts } from '../../../base/parts.ts';
import { PROGRAMS_DIR, type SandboxSpec } from '../../../sandbox/driver.ts';
import type { EnvironmentConfig } from '../../environments/config.ts';
import { MCP_CONFIG, type McpServers } from '../../harnesses/harness.ts';
import { HARNESSES, type HarnessName } from '../../harnesses/index.ts';
import { environmentOf, mcpConfigOf } from '../placeholders.ts';
import type { SessionRow } from '../rows.ts';
import { agentSandbox, type SessionSandboxParts } from '../sandbox.ts';

export type ManualSandboxParts = SessionSandboxParts & Parts<'installer'>;

type Files = Record<string, string>;
type FilesOf = (config: EnvironmentConfig, servers: McpServers, runFiles: Files) => Files;

const CODEX_CONFIG = 'codex/config.toml';

// Claude Code's first-run screens look for a sign-in on hosts that the gate refuses, and ask whether to use the key.
// It refuses a run's flags beside a managed-mcp.json, so in a kept sandbox it gets its servers here.
const setUpClaude = (isKept: boolean): string => `
const file = process.env.HOME + '/.claude.json';
const state = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
const approved = [process.env.ANTHROPIC_API_KEY?.slice(-20) ?? ''];
if (${isKept}) state.mcpServers = { ...state.mcpServers, ...require('${MCP_CONFIG.path}').mcpServers };
fs.writeFileSync(file, JSON.stringify({ ...state, hasCompletedOnboarding: true, customApiKeyResponses: { approved } }));`;

/** A run configures its harness with flags. A harness that a person starts reads these files in /etc, which a run in a kept sandbox sees too. */
const SYSTEM_FILES: Record<HarnessName, FilesOf> = {
  'claude-code': ({ model, permissions, keep_alive_minutes }, mcpServers) => ({
    ...(!keep_alive_minutes && { 'claude-code/managed-mcp.json': JSON.stringify({ mcpServers }) }),
    'claude-code/managed-settings.json': JSON.stringify({ model, permissions, skipWebFetchPreflight: true }),
  }),

  // Codex has no runner here to relay its requests, so it calls the model itself.
  codex({ env, secrets }, _servers, runFiles) {
    const provider = {
      name: 'Tollgate',
      base_url: env.OPENAI_BASE_URL ?? 'https://api.openai.com/v1',
      wire_api: 'responses',
      env_key: secrets.find((name) => name === 'OPENAI_API_KEY'),
    };
    const config = parse(runFiles[CODEX_CONFIG] ?? '');
    // Its interface would start a background server, which needs more of its package than the sandbox has.
    const features = { ...Object(config.features), daemon_auto_start: false };
    const model_providers = { ...Object(config.model_providers), direct: provider };
    return { [CODEX_CONFIG]: stringify({ ...config, features, model_provider: 'direct', model_providers }) };
  },

  gemini: (_config, _servers, runFiles) => runFiles,
  opencode: (_config, _servers, runFiles) => runFiles,
  acp: () => ({}),
  command: () => ({}),
};

/** The harness, ready for a run or to be typed. Its programs are missing if the server does not have them. */
export function harnessAddition(
  { installer }: Parts<'installer'>,
  session: SessionRow,
): Record<'env' | 'etcFiles' | 'programs', Files> {
  const config = environmentOf(session);
  const { harness } = config;
  const { mcpServers } = mcpConfigOf(session);
  const { env, etcFiles = {} } = HARNESSES[harness].launch(config, session.conversation_id, mcpServers);
  return {
    env,
    etcFiles: {
      ...etcFiles,
      ...SYSTEM_FILES[harness](config, mcpServers, etcFiles),
      'bash.bashrc': String.raw`PS1='\u@\h:\w\$ '`,
    },
    programs: installer.isInstalled(harness) ? installer.programsOf(harness) : {},
  };
}

/** The agent's sandbox for a person's own command, with the harness ready to be typed if the server has it. */
export async function manualSandbox(
  parts: ManualSandboxParts,
  session: SessionRow,
  command: string[],
  terminal: (SandboxSpec['terminal'] & { type: string }) | undefined,
): Promise<SandboxSpec> {
  const { harness, keep_alive_minutes } = environmentOf(session);
  const { env, etcFiles, programs } = harnessAddition(parts, session);
  const first = `${PROGRAMS_DIR}/node -e "$0" 2>/dev/null; exec "$@"`;
  const mayStartClaude = harness === 'claude-code' && (terminal || command[0] === 'claude');
  const sandbox = await agentSandbox(parts, session, {
    command: mayStartClaude
      ? ['/bin/sh', '-c', first, setUpClaude(keep_alive_minutes !== undefined), ...command]
      : command,
    env: { ...env, ...(terminal && { TERM: terminal.type }) },
    programs,
  });
  return { ...sandbox, etcFiles: { ...sandbox.etcFiles, ...etcFiles }, terminal };
}
