import { expect, test } from 'vitest';
import { CLAUDE_CODE_TOOLS } from '../../src/platform/harnesses/claude-code-rules.ts';
import { say, startModel, use } from '../support/anthropic-model.ts';
import { harnessSession } from '../support/harness-session.ts';
import { WITH_GITHUB } from '../support/server.ts';

const claudeSession = (environment) => harnessSession('claude-code', environment);
const toolsOffered = (turn) => turn.tools.map(({ name }) => name).sort();

test('offers the model only what the allow list has and the deny list has not', async () => {
  const permissions = {
    allow: ['Bash(echo:*)', 'mcp__composio__*'],
    deny: ['mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL'],
  };
  const { model, session } = await claudeSession({ ...WITH_GITHUB, permissions });
  model.willDo(
    () => [use('Bash', { command: 'touch made' })],
    () => [say('Done.')],
  );
  await session.run('Go');
  expect(toolsOffered(model.turns[0])).toEqual([
    'Bash',
    'mcp__composio__COMPOSIO_GET_TOOL_SCHEMAS',
    'mcp__composio__COMPOSIO_MANAGE_CONNECTIONS',
    'mcp__composio__COMPOSIO_SEARCH_TOOLS',
  ]);
  expect((await session.sh('ls')).stdout).toBe('');
});

test('offers only tools that a rule may name, and none that is denied', async () => {
  const { model, session } = await claudeSession({ permissions: { deny: ['Bash'] } });
  model.willDo(() => [say('Done.')]);
  await session.run('Go');
  expect(toolsOffered(model.turns[0])).toContain('Read');
  expect(CLAUDE_CODE_TOOLS).toEqual(expect.arrayContaining(toolsOffered(model.turns[0])));
  expect(toolsOffered(model.turns[0])).not.toContain('Bash');
});

test('has every tool that a permission rule may name', async () => {
  const { model, session } = await claudeSession({ permissions: { allow: CLAUDE_CODE_TOOLS } });
  model.willDo(() => [say('Done.')]);
  await session.run('Go');
  expect(toolsOffered(model.turns[0])).toEqual(CLAUDE_CODE_TOOLS);
});

test('holds Write, Glob and Grep to the paths in rules on Edit and Read', async () => {
  const permissions = { allow: ['Write', 'Glob', 'Grep'], deny: ['Edit(private/**)', 'Read(private/**)'] };
  const { model, session } = await claudeSession({ permissions });
  await session.sh('mkdir private; echo text > private/notes');
  model.willDo(
    () => [
      use('Write', { file_path: '/workspace/private/new', content: 'text' }),
      use('Glob', { pattern: '*', path: '/workspace/private' }),
      use('Grep', { pattern: 'text', path: '/workspace/private' }),
    ],
    () => [say('Done.')],
  );
  await session.run('Go');
  expect((await session.events('tool_result')).map(({ data }) => data.content)).toEqual(
    Array(3).fill(expect.stringMatching(/denied|deny rule/)),
  );
});

test("counts a subagent's tokens too", async () => {
  const { model, session } = await claudeSession();
  model.willDo(
    () => [use('Agent', { description: 'Look', prompt: 'Look around', run_in_background: false })],
    () => [use('Bash', { command: 'true' })],
    () => [say('Nothing here.')],
    () => [say('Done.')],
    () => [say('Done again.')],
  );
  expect(await session.run('Go')).toMatchObject({ output: 'Done.' });
  await session.run('Again');
  expect((await session.events('usage')).map(({ data }) => data)).toMatchObject([
    { input_tokens: 400, output_tokens: 40 },
    { input_tokens: 100, output_tokens: 10 },
  ]);
});

test("works with a subscription's token, which needs no binding of its own", async () => {
  const [name, value] = ['CLAUDE_CODE_OAUTH_TOKEN', 'sk-ant-oat01-theRealSubscriptionToken0123456789'];
  const model = await startModel(undefined, undefined, ['authorization', `Bearer ${value}`]);
  const { session } = await harnessSession(
    'claude-code',
    { secrets: [name] },
    { model, secret: { name, value } },
  );
  model.willDo(() => [say('Done.')]);
  expect(await session.run('Go')).toMatchObject({ output: 'Done.' });
  expect((await session.sh(`echo $${name}`)).stdout).toMatch(/^sk-ant-oat01-tgph_/);
  expect((await session.events('egress.refused')).filter(({ data }) => !data.expected)).toEqual([]);
});
