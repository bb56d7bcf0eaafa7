// Starts Codex on a new settings folder, which has those parts of the project's set-up that grant nothing. It reads
// skills from the project itself.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  globSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { constants, homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stringify } from 'smol-toml';
import { copyRulesAndSubagents, projectConfig, projectInstructions } from './codex-project.ts';
import { type RelayOptions, report, startRelay } from './codex-relay.ts';
import { type LauncherOptions, PROJECT_DIR, readOptions } from './options.ts';
import {
  announceIgnored,
  ignoreInHome,
  linkState,
  makeReadOnly,
  type Table,
  userInstructions,
  write,
} from './project.ts';
import { avoidProjectPrograms } from './project-programs.ts';

interface McpRule {
  server: string;
  tool?: string | undefined;
}

export interface CodexOptions extends LauncherOptions, RelayOptions {
  /** False for an endpoint other than OpenAI's, which may need no key. */
  needsKey: boolean;
  mcpServers: Record<string, Table>;
  /** What every MCP server's settings have. */
  serverDefaults: Table;
  mcpRules: { allow: McpRule[] | undefined; deny: McpRule[] };
}

const UNTRUSTED = { trust_level: 'untrusted' };

const [mode, ...flags] = process.argv.slice(2);
const options = readOptions<CodexOptions>();
avoidProjectPrograms(options);
const { program, conversationId, setup, relay, mcpServers, mcpRules } = options;
const lasting = join(homedir(), '.codex');
// Codex does not work from /tmp, and remembers a thread by its path, so each run has the same one.
const home = join(homedir(), '.cache/tollgate', mode === 'run' ? 'codex' : `codex-${process.pid}`);
const threadFile = join(lasting, `${conversationId}.thread`);
const env = { ...process.env, CODEX_HOME: home, CODEX_SQLITE_HOME: lasting };
const trustFlags = setup.hooks ? ['--dangerously-bypass-hook-trust'] : [];

/** Codex takes only exact names of tools. For a remote server, the proxy applies every rule too. */
function withRules(name: string, server: Table): Table {
  const toolsIn = (rules: McpRule[]): (string | undefined)[] =>
    rules.filter((rule) => rule.server === name).map(({ tool }) => tool);
  const denied = toolsIn(mcpRules.deny);
  const disabled_tools = [server.disabled_tools, denied].flat().filter(Boolean);
  const settings = { ...options.serverDefaults, ...server, disabled_tools };
  if (server.url) return settings;
  const allowed = denied.includes(undefined) ? [] : toolsIn(mcpRules.allow ?? [{ server: name }]);
  const own = Array.isArray(server.enabled_tools) ? server.enabled_tools : undefined;
  return {
    ...settings,
    enabled_tools: allowed.includes(undefined) ? own : allowed.filter((tool) => own?.includes(tool) ?? true),
    // Codex would pass on only a few, and none of the proxy's.
    env_vars: Object.keys(process.env),
  };
}

function prepareHome(): void {
  rmSync(home, { recursive: true, force: true });
  linkState(home, lasting, ['sessions', 'archived_sessions', 'skills', 'history.jsonl']);
  ignoreInHome(
    homedir(),
    ['.env', 'AGENTS.md', 'config.toml', 'hooks.json', 'agents', 'rules'].map((name) => `.codex/${name}`),
  );

  const copies = mkdtempSync('/tmp/codex-setup-');
  copyRulesAndSubagents(copies);
  makeReadOnly(copies);
  for (const name of readdirSync(copies)) symlinkSync(join(copies, name), join(home, name));

  const { config, servers } = projectConfig(setup, Object.keys(mcpServers));
  const instructions = [userInstructions(setup, 'AGENTS.md') ?? [], projectInstructions(config)].flat();
  write(join(home, 'AGENTS.md'), instructions.join('\n\n'));
  const all = Object.entries({ ...servers, ...mcpServers });
  const settings = {
    ...config,
    mcp_servers: Object.fromEntries(all.map(([name, server]) => [name, withRules(name, server)])),
    // Codex would otherwise load the project's settings whole.
    projects: { [PROJECT_DIR]: UNTRUSTED, [process.cwd()]: UNTRUSTED },
  };
  write(join(home, 'config.toml'), stringify(settings));
}

/** An earlier run may have been stopped before Codex saved its thread. */
function resumeArguments(): string[] {
  const thread = existsSync(threadFile) ? readFileSync(threadFile, 'utf8') : '';
  const isSaved = /^[\w-]+$/.test(thread) && globSync(`sessions/**/*${thread}*`, { cwd: lasting }).length > 0;
  return isSaved ? ['resume', thread] : [];
}

async function run(): Promise<void> {
  if (options.needsKey && !process.env.OPENAI_API_KEY) {
    report('key_rejected');
    process.exit(1);
  }
  await startRelay(options);
  const noProxy = [process.env.no_proxy, relay.host].filter(Boolean).join(',');
  const codex = spawn(program, [...flags, ...trustFlags, ...resumeArguments(), '-'], {
    env: { ...env, NO_PROXY: noProxy, no_proxy: noProxy },
    stdio: ['inherit', 'pipe', 'inherit'],
  });
  createInterface(codex.stdout).on('line', (line) => {
    if (line.startsWith('{"type":"thread.started"')) writeFileSync(threadFile, JSON.parse(line).thread_id);
    console.log(line);
  });
  const [code, signal] = await once(codex, 'close');
  process.stdout.write('', () => process.exit(code ?? 128 + constants.signals[signal as NodeJS.Signals]));
}

prepareHome();
announceIgnored();
if (mode === 'run') await run();
else process.execve?.(program, [program, ...trustFlags, ...flags], env);
