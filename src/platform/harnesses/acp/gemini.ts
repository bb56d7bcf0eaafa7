import { stringify } from 'smol-toml';
import { PROGRAMS_DIR } from '../../../sandbox/driver.ts';
import type { Harness, HarnessSettings, McpServers, NpmPackage } from '../harness.ts';
import type { GeminiOptions } from './inside/gemini-adapter.ts';
import { launchRunner, pathBeside, pathInside } from './launch.ts';
import { AcpReader } from './reader.ts';
import { checkReadyAgent, deniedTools, type OwnTools, toolNamesOf } from './ready-agent.ts';

const NAME = 'Gemini CLI';
const VERSION = '0.72.0';
const ENDPOINT = 'GOOGLE_GEMINI_BASE_URL';

const PACKAGE: NpmPackage = {
  name: '@google/gemini-cli',
  version: VERSION,
  integrity:
    'sha512-xPmxRGr5Aur4/Kru8qdLNYxpXgc68UcHeQiu4Kt96HqH+5SMU32ND66tZCtgTkYeCC2uKrGP6MzIepOk/yl5ww==',
  programs: [],
  folder: 'gemini-package',
};
const BUNDLE = `${PROGRAMS_DIR}/${PACKAGE.folder}/bundle`;
/** The name changes with the version. gemini.js imports it. */
const CORE = `${BUNDLE}/dist-NZCOV57F.js`;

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

/** A subagent has no way to ask. */
const ALLOW_THE_REST = {
  toolName: '*',
  decision: 'allow',
  priority: 1,
  allowRedirection: true,
  allowCommandSubstitution: true,
};

export const gemini: Harness = {
  program: {
    version: VERSION,
    packages: { x64: PACKAGE, arm64: PACKAGE },
    launcher: { name: 'gemini', script: pathBeside('gemini.sh') },
  },

  check: (settings) => checkReadyAgent(NAME, TOOLS, settings, ENDPOINT),

  launch(settings, conversationId, mcpServers) {
    const denials = deniedTools(TOOLS, settings.permissions).map((toolName) => ({
      toolName,
      decision: 'deny',
      priority: 999,
    }));
    const agent = {
      command: [`${PROGRAMS_DIR}/gemini`, '--acp'],
      mcpServers,
      toolNames: toolNamesOf(TOOLS, mcpServers, 'mcp_'),
      key: { variable: 'GEMINI_API_KEY', isRequired: settings.env?.[ENDPOINT] === undefined },
    };
    return launchRunner(settings, conversationId, agent, {
      'gemini.sh': `exec ${PROGRAMS_DIR}/node --no-warnings ${pathInside('gemini-adapter')} "$@"\n`,
      'gemini.json': JSON.stringify(optionsFor(settings, mcpServers)),
      'run.toml': stringify({ rule: [...denials, ALLOW_THE_REST] }),
      'by-hand.toml': stringify({ rule: denials }),
    });
  },

  createReader: () => new AcpReader(NAME),
};

function optionsFor({ model, max_turns, env }: HarnessSettings, mcpServers: McpServers): GeminiOptions {
  const general = { enableAutoUpdate: false, enableAutoUpdateNotification: false };
  return {
    core: CORE,
    main: `${BUNDLE}/gemini.js`,
    settings: {
      security: {
        auth: { selectedType: env?.[ENDPOINT] ? 'gateway' : 'gemini-api-key' },
        folderTrust: { enabled: false },
      },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      // The package has no ripgrep, and its own search would be used after a warning.
      tools: { useRipgrep: false },
      context: { fileName: ['GEMINI.md', 'AGENTS.md'] },
    },
    forRun: {
      // It would delete a conversation after some weeks, and a plan would wait for a person to agree.
      general: { ...general, sessionRetention: { enabled: false }, plan: { enabled: false } },
      model: { name: model, maxSessionTurns: max_turns },
      adminPolicyPaths: [pathBeside('run.toml')],
    },
    byHand: { general, model: { name: model }, adminPolicyPaths: [pathBeside('by-hand.toml')], mcpServers },
  };
}
