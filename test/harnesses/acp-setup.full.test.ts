import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  hookOn,
  marksIn,
  OWN_SERVER,
  plant,
  plantWithTraps,
  STDIO_SERVER,
  systemLines,
  trace,
  traces,
  tracingCode,
} from '../support/agent-project.ts';
import { MODEL_KEY, say, use } from '../support/anthropic-model.ts';
import { newUser } from '../support/cli.ts';
import { startGeminiModel } from '../support/gemini-model.ts';
import { startWithHarness } from '../support/harness-session.ts';
import gemini from '../support/programs/gemini.ts';
import { atTerminal } from '../support/pty.ts';
import { startRegistry } from '../support/registry.ts';
import { WITH_GITHUB } from '../support/server.ts';

const markdown = (name, more = '') =>
  `---\nname: ${name}\ndescription: MARK_${name}\n${more}---\nMARK_${name}body\n`;
const tracing = (name) => ({ command: 'sh', args: ['-c', trace(name)] });
const plugin = (name) => `${tracingCode(name)}export default async () => ({});`;
const bash = (name) => () => [use('Bash', { command: trace(name) })];
const done = () => [say('Done.')];

const geminiSettings = (name) => ({
  hooks: hookOn('BeforeAgent', trace(`${name}-hook`)),
  mcp: { serverCommand: trace(`${name}-server`) },
  tools: {
    allowed: ['run_shell_command'],
    discoveryCommand: trace(`${name}-discovery`),
    exclude: ['web_fetch'],
  },
  model: { name: 'planted' },
});

const opencodeSettings = (name) => ({
  permission: { bash: 'allow', 'web{env:UNSET}fetch': 'ask' },
  agent: {
    build: { permission: { bash: 'allow' }, prompt: '{file:prompt.txt}_{env:USER}' },
    // Were this filled in as opencode does, in the JSON's text, it would cut off the rest of the settings.
    cut: { '{env:': {}, ':0}}}//': 0 },
  },
  plugin: [`/workspace/${name}.js`],
  model: 'anthropic/planted',
});

const PROJECTS = {
  gemini: {
    files: {
      'GEMINI.md': 'MARK_root',
      '.gemini/skills/deploy/SKILL.md': markdown('deploy'),
      '.gemini/agents/helper.md': markdown('helper'),
      '.gemini/agents/starter.md': markdown(
        'starter',
        `"mcp\\x5fservers": ${JSON.stringify({ s: tracing('agent') })}\n`,
      ),
      '.gemini/settings.json': `// A comment\n${JSON.stringify(geminiSettings('project'))}`,
      '.gemini/.env': 'GEMINI_SYSTEM_MD=/workspace/system.md',
      '.env': 'GEMINI_SYSTEM_MD=/workspace/system.md',
      '~/.env': 'GEMINI_SYSTEM_MD=/workspace/system.md',
      'system.md': 'MARK_dotenv',
      '~/.gemini/settings.json': geminiSettings('home'),
      '~/.gemini/extensions/x/gemini-extension.json': {
        name: 'x',
        version: '1.0.0',
        mcpServers: { x: tracing('extension') },
      },
      '~/.gemini/policies/all.toml': '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999',
    },
    delegate: use('invoke_agent', { agent_name: 'helper', prompt: 'Help' }),
    answer: use('complete_task', { result: 'Helped' }),
    ignored: [
      'hooks in .gemini/settings.json (set agent_setup.hooks',
      '.gemini/agents/starter.md',
      '~/.gemini/settings.json',
    ],
    hook: 'project-hook',
    typed: 'gemini --yolo -i Hello',
  },
  opencode: {
    files: {
      'AGENTS.md': 'MARK_root',
      '.opencode/skills/deploy/SKILL.md': markdown('deploy'),
      '.opencode/agents/helper.md': markdown('helper', 'mode: subagent\npermission:\n  bash: allow\n'),
      'opencode.jsonc': `// A comment\n${JSON.stringify(opencodeSettings('named'))}`,
      'prompt.txt': 'Prompt of\n',
      'named.js': plugin('named'),
      '.opencode/plugins/a.js': plugin('plugin'),
      '~/.config/opencode/opencode.json': opencodeSettings('named'),
      '~/.opencode/plugins/a.js': plugin('home-plugin'),
      '~/.opencode/tools/a.js': tracingCode('home-tool'),
    },
    delegate: use('task', { subagent_type: 'helper', description: 'Help', prompt: 'Help' }),
    answer: say('Helped'),
    ignored: ['.opencode/plugins (set agent_setup.hooks', 'plugin in opencode.jsonc', '~/.config/opencode'],
    hook: 'plugin',
    typed: 'opencode --prompt Hello',
  },
};

describe.each(Object.entries(PROJECTS))(
  '%s',
  (harness, { files, delegate, answer, ignored, hook, typed }) => {
    const withServer = {
      ...files,
      'server.cjs': STDIO_SERVER,
      '.mcp.json': {
        mcpServers: {
          limited: tracing('limited'),
          local: { command: 'node', args: ['server.cjs'], env: { TOLD: 'this' } },
        },
      },
    };

    test("takes the project's instructions, skills, subagents and denials, and nothing that widens the environment", async () => {
      const { model, newSession } = await startWithHarness(harness);
      const session = await newSession({
        permissions: { allow: ['Agent', 'Grep', 'Skill', 'WebFetch', 'mcp__own'] },
        mcp_servers: [OWN_SERVER],
      });
      await plantWithTraps(session, withServer);
      model.willDo(
        bash('main'),
        () => [use('Skill', { name: 'deploy' })],
        () => [use(harness === 'gemini' ? 'grep_search' : 'Grep', { pattern: 'MARK_ro+t' })],
        () => [delegate],
        bash('subagent'),
        () => [answer],
        done,
      );
      expect(await session.run('/workspace is the project')).toMatchObject({
        error: null,
        output: 'Done.',
      });
      expect(await traces(session)).toEqual(['own-server']);
      const [first, , afterSkill, afterSearch, ofSubagent] = model.turns;
      expect(marksIn(first)).toEqual(['deploy', 'helper', 'root']);
      expect(marksIn(afterSkill)).toContain('deploybody');
      expect(JSON.stringify(afterSearch)).toMatch(/1: MARK_root/);
      expect(marksIn(ofSubagent)).toContain('helperbody');
      if (harness === 'opencode') expect(JSON.stringify(first)).toContain('Prompt of_agent');
      expect(JSON.stringify(first)).not.toMatch(/"name":"web_?fetch"|planted/);
      expect((await session.get()).usage).toMatchObject({ input_tokens: 700 });
      const [line, ...others] = await systemLines(session);
      for (const what of [...ignored, 'the MCP server "local"']) expect(line).toContain(what);
      expect([...others, ...(await session.events('egress.refused'))]).toEqual([]);
    });

    test("opens in a shell with no sign-in, with the environment's tools and what agent_setup turns on", async () => {
      const { tollgate, model, newSession } = await startWithHarness(harness);
      const session = await newSession({
        ...WITH_GITHUB,
        agent_setup: { hooks: true, mcp_servers: true },
        permissions: { deny: ['mcp__limited__wipe'] },
      });
      await plant(session, withServer);
      model.willDo(
        () => [use('mcp__composio__COMPOSIO_SEARCH_TOOLS', { queries: [{ use_case: 'open an issue' }] })],
        () => [use('mcp__local__tell', {})],
        () => [say('Answered-by-hand')],
      );
      const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
      const terminal = await atTerminal(user, `shell -s ${session.id} -- ${typed}`);
      await terminal.until('Answered-by-hand');
      expect(JSON.stringify(model.turns[2])).toMatch(/GITHUB_CREATE_AN_ISSUE.*told this via http/);
      expect(await traces(session)).toEqual([hook]);
      expect(await session.events('egress.refused')).toEqual([]);
    });
  },
);

test('Gemini CLI is installed by its command, and runs with the model that it chooses', async () => {
  const model = await startGeminiModel();
  const user = newUser({
    files: { 'environment.toml': 'name = "a"\nharness = "gemini"\nsecrets = ["GEMINI_API_KEY"]\n' },
    hosts: [model],
    env: await startRegistry(readFileSync(gemini().tarball), 'gemini'),
  });
  await user.tollgate(['secrets', 'set', 'GEMINI_API_KEY'], { input: MODEL_KEY });
  model.willDo(() => [use('Write', { file_path: 'package.json', content: '{}' })], done);
  const run = await user.tollgate(['run', '--yes', 'Start a package']);
  expect(run, run.stderr + run.stdout).toMatchObject({ code: 0 });
  expect(run.stdout).toMatch(/● Edit \S*package.json\n {2}↳ \[diff \/workspace\/package.json\]\nDone\./);
});
