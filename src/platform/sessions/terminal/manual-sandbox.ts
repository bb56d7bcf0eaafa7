import { parse, stringify } from 'smol-toml';
import type { Parts } from '../../../base/parts.ts';
import { PROGRAMS_DIR, type SandboxSpec } from '../../../sandbox/driver.ts';
import type { EnvironmentConfig } from '../../environments/config.ts';
import type { McpServers } from '../../harnesses/harness.ts';
import { HARNESSES, type HarnessName } from '../../harnesses/index.ts';
import { environmentOf, mcpConfigOf } from '../placeholders.ts';
import type { SessionRow } from '../rows.ts';
import { agentSandbox, type SessionSandboxParts } from '../sandbox.ts';

export type ManualSandboxParts = SessionSandboxParts & Parts<'installer'>;

type Files = Record<string, string>;
type FilesOf = (config: EnvironmentConfig, servers: McpServers, runFiles: Files) => Files;

const CODEX_CONFIG = 'codex/config.toml';

// Claude Code's first-run screens look for a sign-in on hosts that the gate refuses, and ask whether to use the key.
const SKIP_CLAUDE_SIGN_IN = `
const file = process.env.HOME + '/.claude.json';
const state = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
const approved = [process.env.ANTHROPIC_API_KEY?.slice(-20) ?? ''];
fs.writeFileSync(file, JSON.stringify({ ...state, hasCompletedOnboarding: true, customApiKeyResponses: { approved } }));`;

/** A run configures its harness with flags. A harness that a person starts reads these files in /etc. */
const SYSTEM_FILES: Record<HarnessName, FilesOf> = {
  'claude-code': ({ model, permissions }, mcpServers) => ({
    'claude-code/managed-mcp.json': JSON.stringify({ mcpServers }),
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
    return { [CODEX_CONFIG]: stringify({ ...config, features, model_providers: { tollgate: provider } }) };
  },

  gemini: (_config, _servers, runFiles) => runFiles,
  opencode: (_config, _servers, runFiles) => runFiles,
  acp: () => ({}),
  command: () => ({}),
};

/** The agent's sandbox for a person's own command, with the harness ready to be typed if the server has it. */
export async function manualSandbox(
  parts: ManualSandboxParts,
  session: SessionRow,
  command: string[],
  terminal: (SandboxSpec['terminal'] & { type: string }) | undefined,
): Promise<SandboxSpec> {
  const { installer } = parts;
  const config = environmentOf(session);
  const { harness } = config;
  const { mcpServers } = mcpConfigOf(session);
  const runLaunch = HARNESSES[harness].launch(config, session.conversation_id, mcpServers);
  const first = `${PROGRAMS_DIR}/node -e "$0" 2>/dev/null; exec "$@"`;
  const sandbox = await agentSandbox(parts, session, {
    command:
      terminal && harness === 'claude-code'
        ? ['/bin/sh', '-c', first, SKIP_CLAUDE_SIGN_IN, ...command]
        : command,
    env: { ...runLaunch.env, ...(terminal && { TERM: terminal.type }) },
    programs: installer.isInstalled(harness) ? installer.programsOf(harness) : {},
  });
  const etcFiles = {
    ...sandbox.etcFiles,
    ...SYSTEM_FILES[harness](config, mcpServers, runLaunch.etcFiles ?? {}),
    'bash.bashrc': String.raw`PS1='\u@\h:\w\$ '`,
  };
  return { ...sandbox, etcFiles, terminal };
}
