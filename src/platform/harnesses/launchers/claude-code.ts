// Starts Claude Code on a copy of the project's set-up that grants nothing, and on a new settings folder. It reads
// instructions and rules from the project itself.
import { globSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { copyExtensions } from './claude-code-extensions.ts';
import { programInProject, projectSettings } from './claude-code-settings.ts';
import { type LauncherOptions, PROJECT_DIR, readOptions } from './options.ts';
import { announceIgnored, ignoreInHome, linkState, userInstructions, write } from './project.ts';
import { avoidProjectPrograms } from './project-programs.ts';
import { admitServers, mcpJsonServers } from './project-servers.ts';

export interface ClaudeCodeOptions extends LauncherOptions {
  /** Whether every command may run. */
  hasUnlimitedShell: boolean;
}

/** What Claude Code would obey in its settings folder. */
const OBEYED = [
  '*.*',
  'agents',
  'commands',
  'output-styles',
  'plugins',
  'session-env',
  'shell-snapshots',
  'skills',
  'workflows',
];
/** Bash runs these before the agent's commands. */
const SHELL_FILES = ['.bashrc', '.bash_profile', '.bash_login', '.profile'];

const [mode, ...flags] = process.argv.slice(2);
const options = readOptions<ClaudeCodeOptions>();
const { program, conversationId, setup, mcpServers } = options;
const lasting = join(homedir(), '.claude');
const folder = mkdtempSync('/tmp/claude-setup-');
const project = join(folder, 'project');
const user = join(folder, 'user');

function prepareProject(): void {
  const { permissions, others, disabledServers } = projectSettings(setup);
  const guarded = [
    `/${project}/**`,
    ...OBEYED.map((name) => `/${user}/${name}${name.includes('.') ? '' : '/**'}`),
    ...(options.hasUnlimitedShell ? [] : SHELL_FILES.map((name) => `~/${name}`)),
  ];
  // In a list of their own, these are out of reach of a project's rule that starts with "!".
  const own = { deny: guarded.map((path) => `Edit(${path})`) };
  const autoMemoryDirectory = join(lasting, 'projects/-workspace/memory');
  write(join(user, 'settings.json'), JSON.stringify({ permissions: own, autoMemoryDirectory }));
  write(join(project, '.claude/settings.json'), JSON.stringify({ permissions }));
  write(join(project, '.claude/settings.local.json'), JSON.stringify(others));
  copyExtensions(project, options);

  const wanted = Object.entries(mcpJsonServers()).filter(([name]) => !disabledServers.includes(name));
  const admitted = admitServers(Object.fromEntries(wanted), setup, Object.keys(mcpServers));
  const servers = Object.entries({ ...admitted, ...mcpServers }).map(([name, server]) => [
    name,
    'command' in server ? programInProject({ ...server }) : server,
  ]);
  write(join(project, 'mcp.json'), JSON.stringify({ mcpServers: Object.fromEntries(servers) }));
}

function prepareUser(): void {
  linkState(user, lasting, ['projects', 'plans', 'tasks', 'file-history', 'history.jsonl']);
  const instructions = userInstructions(setup, 'CLAUDE.md');
  if (instructions) write(join(user, 'CLAUDE.md'), instructions);
  ignoreInHome(
    homedir(),
    ['CLAUDE.md', 'settings.json', 'agents', 'commands', 'skills'].map((name) => `.claude/${name}`),
  );
  // The first-run screens look for a sign-in on hosts that the gate refuses, and ask about the key and the folder.
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [process.env.ANTHROPIC_API_KEY?.slice(-20) ?? ''] },
    projects: Object.fromEntries(
      [PROJECT_DIR, project].map((path) => [path, { hasTrustDialogAccepted: true }]),
    ),
  };
  writeFileSync(join(user, '.claude.json'), JSON.stringify(state));
}

/** Only Claude Code's own file shows which applies, since an earlier run may have been stopped before it wrote one. */
function startOrResume(): string {
  const saved = globSync(join(lasting, `projects/*/${conversationId}.jsonl`));
  return `${saved.some((path) => statSync(path).size > 0) ? '--resume' : '--session-id'}=${conversationId}`;
}

avoidProjectPrograms(options);
prepareUser();
prepareProject();
announceIgnored();
process.execve?.(
  program,
  [
    program,
    `--project-config-root=${project}`,
    `--mcp-config=${join(project, 'mcp.json')}`,
    '--strict-mcp-config',
    ...(mode === 'run' ? [startOrResume()] : []),
    ...flags,
  ],
  { ...process.env, CLAUDE_CONFIG_DIR: user },
);
