import { PROGRAMS_DIR } from '../../../sandbox/driver.ts';
import type { Harness, NpmPackage } from '../harness.ts';
import { launcherOf } from '../launcher.ts';
import type { GeminiOptions } from '../launchers/gemini.ts';
import { acpOptions } from './options.ts';
import { AcpReader } from './reader.ts';
import { checkReadyAgent, deniedTools, namingOf, type OwnTools } from './ready-agent.ts';

const NAME = 'Gemini CLI';
/** launchers/gemini-adapter.ts depends on the insides of this version. */
const VERSION = '0.72.0';
const ENDPOINT = 'GOOGLE_GEMINI_BASE_URL';

const PACKAGE: NpmPackage = {
  name: '@google/gemini-cli',
  version: VERSION,
  integrity:
    'sha512-xPmxRGr5Aur4/Kru8qdLNYxpXgc68UcHeQiu4Kt96HqH+5SMU32ND66tZCtgTkYeCC2uKrGP6MzIepOk/yl5ww==',
  programs: [],
  folder: 'gemini',
};

const TOOLS: OwnTools = {
  Agent: ['invoke_agent'],
  Bash: ['run_shell_command', 'list_background_processes', 'read_background_output'],
  Edit: ['replace', 'write_file'],
  Glob: ['glob', 'list_directory'],
  Grep: ['grep_search'],
  Read: ['read_file', 'read_many_files'],
  Skill: ['activate_skill'],
  WebFetch: ['web_fetch'],
  WebSearch: ['google_web_search'],
};

export const gemini: Harness = {
  program: { version: VERSION, packages: { x64: PACKAGE, arm64: PACKAGE } },

  takesAgentSetup: true,

  check: (settings) => checkReadyAgent(NAME, TOOLS, settings, ENDPOINT),

  launch(settings, conversationId, mcpServers) {
    const options: GeminiOptions = {
      ...acpOptions(settings, conversationId, mcpServers),
      program: `${PROGRAMS_DIR}/${PACKAGE.folder}`,
      naming: namingOf(TOOLS, 'mcp_'),
      key: { variable: 'GEMINI_API_KEY', isRequired: settings.env?.[ENDPOINT] === undefined },
      modelName: settings.model,
      maxTurns: settings.max_turns,
      deniedTools: deniedTools(TOOLS, settings.permissions),
    };
    return { ...launcherOf('gemini', options), env: {} };
  },

  createReader: () => new AcpReader(NAME),
};
