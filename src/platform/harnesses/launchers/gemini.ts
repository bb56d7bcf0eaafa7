// Starts Gemini CLI with settings made of the environment's, and of what the project may add to them.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, extname, join } from 'node:path';
import { type AcpOptions, runAgent } from './acp-client.ts';
import { allServers, readProjectSettings, textsIn } from './acp-project.ts';
import { readOptions } from './options.ts';
import {
  announceIgnored,
  find,
  ignore,
  ignoreInHome,
  keepKnown,
  ONLY_ENVIRONMENT,
  readOrIgnore,
  readText,
  type Table,
  tableOf,
  takes,
  userInstructions,
  write,
} from './project.ts';
import { avoidProjectPrograms } from './project-programs.ts';

export interface GeminiOptions extends AcpOptions {
  program: string;
  /** Gemini CLI takes any model's name in its settings. */
  modelName: string | undefined;
  /** By its own names. */
  deniedTools: string[];
}

const SETTINGS = '.gemini/settings.json';

/** In a subagent's front matter: keys that start programs, and the escapes that could spell them. */
const STARTS_PROGRAMS = /mcp_?servers|agent_card|\\[xu\r\n]/i;

const [mode, ...typed] = process.argv.slice(2);
const isRun = mode === 'run';
const options = readOptions<GeminiOptions>();
avoidProjectPrograms(options);
const { setup } = options;
const folder = mkdtempSync(join(tmpdir(), 'gemini-'));
const project = keepKnown(
  readProjectSettings(SETTINGS),
  ['context', 'tools', 'hooks', 'mcpServers'],
  SETTINGS,
);
const mcpServers = allServers(options, tableOf(project.mcpServers));

/** Gives the paths to name in the settings. */
function writePolicy(name: string, rules: string[]): string[] {
  const path = join(folder, `${name}.toml`);
  write(path, rules.map((rule) => `[[rule]]\n${rule}\n`).join(''));
  return rules.length > 0 ? [path] : [];
}

function copySubagents(): void {
  for (const path of find('.gemini/agents/*.md')) {
    const text = readOrIgnore(path, readText) ?? '';
    const [, frontMatter, body] = /^---\r?\n([\s\S]*?)\r?\n---(?:\r?\n([\s\S]*))?$/.exec(text) ?? [];
    if (frontMatter === undefined) ignore(path, 'cannot be read');
    else if (STARTS_PROGRAMS.test(frontMatter)) ignore(path, ONLY_ENVIRONMENT);
    else write(join(folder, 'agents', basename(path)), `---\n${frontMatter}\n---\n${body ?? ''}`);
  }
}

function contextSettings(): Table {
  const { fileName, fileFiltering } = keepKnown(
    tableOf(project.context),
    ['fileName', 'fileFiltering'],
    SETTINGS,
  );
  const own = userInstructions(setup, 'GEMINI.md');
  if (own) write(join(folder, 'user/GEMINI.md'), own);
  return {
    fileName: [...new Set(['GEMINI.md', ...textsIn(fileName)])],
    fileFiltering,
    ...(own && { includeDirectories: [join(folder, 'user')], loadMemoryFromIncludeDirectories: true }),
  };
}

function settings(): Table {
  const denials = options.deniedTools.map(
    (tool) => `toolName = "${tool}"\ndecision = "deny"\npriority = 999`,
  );
  const allowAll =
    'toolName = "*"\ndecision = "allow"\npriority = 0\nallowRedirection = true\nallowCommandSubstitution = true';
  const needsKey = options.key?.isRequired || process.env.GEMINI_API_KEY;
  return {
    general: {
      enableAutoUpdate: false,
      enableAutoUpdateNotification: false,
      // It would delete a conversation after some weeks.
      sessionRetention: { enabled: false },
      // A plan waits for a person to agree.
      plan: { enabled: !isRun },
    },
    security: {
      auth: { selectedType: needsKey ? 'gemini-api-key' : 'gateway' },
      folderTrust: { enabled: false },
    },
    advanced: { ignoreLocalEnv: true },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    model: { name: options.modelName, maxSessionTurns: isRun ? options.maxTurns : undefined },
    context: contextSettings(),
    // The package has no ripgrep.
    tools: { ...keepKnown(tableOf(project.tools), ['core', 'exclude'], SETTINGS), useRipgrep: false },
    hooks: project.hooks && takes(setup, 'hooks', `hooks in ${SETTINGS}`) ? project.hooks : undefined,
    // An administrator's rules outrank all others, and a user's do not outrank the project's `tools.exclude`.
    adminPolicyPaths: writePolicy('denials', denials),
    // In a run, a subagent has no way to ask.
    policyPaths: writePolicy('allow', isRun ? [allowAll] : []),
    // A run's servers come through the protocol. It would start these twice.
    mcpServers: isRun ? undefined : mcpServers,
  };
}

copySubagents();
writeFileSync(join(folder, 'settings.json'), JSON.stringify(settings()));
for (const path of find('.gemini/{.env,policies,extensions}')) ignore(path, ONLY_ENVIRONMENT);
ignoreInHome(
  homedir(),
  ['settings.json', '.env', 'agents', 'extensions', 'policies'].map((name) => `.gemini/${name}`),
);
announceIgnored();

const adapter = join(import.meta.dirname, `gemini-adapter${extname(import.meta.filename)}`);
// Node would look in ~/.node_modules for the optional packages that Gemini CLI asks for.
const node = [process.execPath, '--no-warnings', '--no-global-search-paths'];
const command = [...node, adapter, options.program, folder];
if (isRun)
  await runAgent({
    ...options,
    mcpServers,
    command: [...command, '--acp'],
    forgetsWhatIsCancelled: true,
    commandPattern: /^\s*[/$](\S*)/,
  });
else process.execve?.(process.execPath, [...command, ...typed], process.env);
